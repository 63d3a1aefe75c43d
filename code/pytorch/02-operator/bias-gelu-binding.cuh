// The C++ side of a PyTorch extension: check, allocate, launch, register.
#pragma once
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/macros.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>
#include "bias-gelu.cuh"

using torch::headeronly::ScalarType;
using torch::stable::Tensor;

constexpr int threads = 128, packBytes = 16;

template <class T>
void launch(const Tensor &x, const Tensor &bias, Tensor &y) {
  cudaStream_t stream;
  TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(
      x.get_device_index(), (void **)&stream));
  const T *d_in = x.const_data_ptr<T>(), *d_bias = bias.const_data_ptr<T>();
  size_t count = x.numel(), cols = bias.numel();

  bool packed =
      (size_t)d_in % packBytes == 0 && (size_t)d_bias % packBytes == 0;
  auto kernel = packed ? biasGeluPacked<T, packBytes> : biasGelu<T>;
  size_t perBlock = packed ? threads * packBytes / sizeof(T) : threads;
  kernel<<<(count + perBlock - 1) / perBlock, threads, 0, stream>>>(
      d_in, d_bias, y.mutable_data_ptr<T>(), count, cols);
  STD_CUDA_KERNEL_LAUNCH_CHECK();
}

Tensor biasGeluCuda(Tensor x, Tensor bias) {
  ScalarType type = x.scalar_type();
  STD_TORCH_CHECK(bias.dim() == 1 && bias.size(0) == x.size(x.dim() - 1),
                  "bias must have one element for each column of x");
  STD_TORCH_CHECK(bias.scalar_type() == type && bias.device() == x.device(),
                  "x and bias must have the same dtype and device");
  torch::stable::accelerator::DeviceGuard onItsGpu(x.get_device_index());
  x = torch::stable::contiguous(x);
  bias = torch::stable::contiguous(bias);
  Tensor y = torch::stable::empty_like(x);
  if (x.numel() == 0) return y;

  if (type == ScalarType::Float)
    launch<float>(x, bias, y);
  else if (type == ScalarType::Half)
    launch<torch::headeronly::Half>(x, bias, y);
  else if (type == ScalarType::BFloat16)
    launch<torch::headeronly::BFloat16>(x, bias, y);
  else
    STD_TORCH_CHECK(false, "x must be float32, float16 or bfloat16");
  return y;
}

STABLE_TORCH_LIBRARY(extension, library) {
  library.def("bias_gelu(Tensor x, Tensor bias) -> Tensor");
}

STABLE_TORCH_LIBRARY_IMPL(extension, CUDA, library) {
  library.impl("bias_gelu", TORCH_BOX(&biasGeluCuda));
}
