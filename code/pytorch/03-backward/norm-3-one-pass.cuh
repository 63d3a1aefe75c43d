// Rung 3: all three gradients from one reading of x and dy. A block works
// through many rows, and each thread keeps to the same few columns.
#pragma once
#include "norm-2-registers.cuh"

template <class T, class Real, class Bits, int Loads, bool Centre>
__global__ void __launch_bounds__(1024)
    backwardOnePass(const T *d_dy, const T *d_x, const T *d_weight,
                    const Real *d_mean, const Real *d_rstd, T *d_dx,
                    Real *d_shares, int rows, int cols) {
  constexpr int size = sizeof(Bits) / sizeof(T);
  int packs = cols / size;
  Real perCol = Real(1) / cols;

  // These stay as bits until they are used, so that nothing waits for them.
  // Beyond the row's end they stay zeros, which add nothing to any sum.
  Bits nextX[Loads] = {}, nextDy[Loads] = {}, weights[Loads] = {};
  Real nextMean = 0, nextRstd = 0;
  auto fetch = [&](size_t row) {
    if (row >= rows) return;
    for (int p = 0; p < Loads; p++)
      if (int i = p * blockDim.x + threadIdx.x; i < packs) {
        nextX[p] = ((const Bits *)d_x)[row * packs + i];
        nextDy[p] = ((const Bits *)d_dy)[row * packs + i];
      }
    // Without this test, the compiler may move these two to registers that a
    // whole warp shares, and that move waits for the loads at once.
    if (threadIdx.x < packs) nextMean = d_mean[row], nextRstd = d_rstd[row];
  };
  fetch(blockIdx.x);
  for (int p = 0; p < Loads; p++)
    if (int i = p * blockDim.x + threadIdx.x; i < packs)
      weights[p] = ((const Bits *)d_weight)[i];

  Pack<Real, size> dWeight[Loads] = {}, dBias[Loads] = {};
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    Real n[Loads][size], g[Loads][size], rstd = nextRstd, sumG = 0, sumGN = 0;
    for (int p = 0; p < Loads; p++)
      for (int j = 0; j < size; j++) {
        Real x = unpack<T>(nextX[p]).item[j], dy = unpack<T>(nextDy[p]).item[j];
        n[p][j] = (x - nextMean) * rstd;
        g[p][j] = dy * (Real)unpack<T>(weights[p]).item[j];
        sumG += g[p][j], sumGN += g[p][j] * n[p][j];
        dWeight[p].item[j] += dy * n[p][j], dBias[p].item[j] += dy;
      }
    fetch(row + gridDim.x); // It travels while the block waits at barriers.
    Real meanG = Centre ? sumOverBlock(sumG) * perCol : 0;
    Real meanGN = sumOverBlock(sumGN) * perCol;

    for (int p = 0; p < Loads; p++) {
      Pack<T, size> dx;
      for (int j = 0; j < size; j++)
        dx.item[j] = rstd * (g[p][j] - meanG - n[p][j] * meanGN);
      if (int i = p * blockDim.x + threadIdx.x; i < packs)
        ((Pack<T, size> *)d_dx)[(size_t)row * packs + i] = dx;
    }
  }

  auto *d_mine =
      (Pack<Real, size> *)d_shares + blockIdx.x * (1 + Centre) * packs;
  for (int p = 0; p < Loads; p++)
    if (int i = p * blockDim.x + threadIdx.x; i < packs) {
      d_mine[i] = dWeight[p];
      if (Centre) d_mine[packs + i] = dBias[p];
    }
}
