// out = gelu(in + bias), where one row of `cols` biases serves every row.
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include "tensor-pack.cuh"

// x (1 + tanh(u)) / 2, where u = sqrt(2 / pi) (x + 0.044715 x^3). That equals
// x / (1 + exp(-2u)), and the GPU's own exponential is a power of 2.
__device__ inline float gelu(float x) {
  constexpr float rootOf2OverPi = 0.7978845608f, log2OfE = 1.442695041f;
  constexpr float a = -2 * rootOf2OverPi * log2OfE, b = 0.044715f * a;
  return __fdividef(x, 1 + exp2f(x * (a + b * x * x)));
}

// Rung 1: an element for each thread. Any width, any address.
template <class T>
__global__ void biasGelu(const T *d_in, const T *d_bias, T *d_out, size_t count,
                         int cols) {
  size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  if (i < count) d_out[i] = gelu((float)d_in[i] + (float)d_bias[i % cols]);
}

// Rung 2: a pack for each thread. Any width, but each of the three arrays must
// start at a multiple of Bytes.
template <class T, int Bytes>
__global__ void biasGeluPacked(const T *d_in, const T *d_bias, T *d_out,
                               size_t count, int cols) {
  constexpr int size = Bytes / sizeof(T);
  size_t first = (blockIdx.x * (size_t)blockDim.x + threadIdx.x) * size;
  if (first + size > count) { // Less than a pack is left.
    for (size_t i = first; i < count; i++)
      d_out[i] = gelu((float)d_in[i] + (float)d_bias[i % cols]);
    return;
  }

  Pack<T, size> x = *(const Pack<T, size> *)(d_in + first), bias, y;
  int col = first % cols;
  if (cols % size == 0) {
    bias = *(const Pack<T, size> *)(d_bias + col);
  } else { // The pack may run on into the next row.
    for (int j = 0; j < size; j++) {
      bias.item[j] = d_bias[col];
      if (++col == cols) col = 0;
    }
  }
  for (int j = 0; j < size; j++)
    y.item[j] = gelu((float)x.item[j] + (float)bias.item[j]);
  *(Pack<T, size> *)(d_out + first) = y;
}
