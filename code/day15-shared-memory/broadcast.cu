#include "../include/course.cuh"

constexpr int terms = 256, entries = terms + 32;
__constant__ float c_table[entries];

// In each load, the lanes of a warp ask for `addresses` different entries.
// With `fixed`, the compiler knows in advance which entry each load wants.
template <bool constant, bool fixed = false>
__global__ void sumTable(const float *d_table, float *d_out, int addresses) {
  int first = fixed ? 0 : threadIdx.x % addresses;
  float sum = 0;
#pragma unroll
  for (int k = 0; k < terms; k++)
    sum += constant ? c_table[first + k] : d_table[first + k];
  d_out[blockIdx.x * (size_t)blockDim.x + threadIdx.x] = sum;
}

int main() {
  // Enough blocks that even the fastest kernel outlasts its own launch.
  const size_t blocks = checkOnly() ? 3 : 32768, n = blocks * 256;
  std::vector<float> h_table = randomFloats(entries, 1);
  CHECK(cudaMemcpyToSymbol(c_table, h_table.data(), sizeof c_table));
  float *d_table = toDevice(h_table), *d_out = deviceAlloc<float>(n);

  auto time = [&](auto kernel, int addresses) {
    std::vector<double> h_want(addresses);
    for (int first = 0; first < addresses; first++)
      for (int k = 0; k < terms; k++) h_want[first] += h_table[first + k];
    auto run = [&] { kernel<<<blocks, 256>>>(d_table, d_out, addresses); };
    poison(d_out, n);
    run();
    auto want = [&](size_t i) { return h_want[i % addresses]; };
    verify("the sum", toHost(d_out, n), want, 1e-5);
    return timeGpu(run) * 1000;
  };

  report("constant memory",
         deviceAttribute(cudaDevAttrTotalConstantMemory) / 1024, "KiB");
  report("fixed index constant", time(sumTable<true, true>, 1), "us");
  report("fixed index global", time(sumTable<false, true>, 1), "us");
  Table table("reads", {"addresses", "constant (us)", "global memory (us)"});
  for (int addresses : {1, 2, 8, 32})
    table.row(addresses, time(sumTable<true>, addresses),
              time(sumTable<false>, addresses));
  table.print();
  CHECK(cudaFree(d_table));
  CHECK(cudaFree(d_out));
  return 0;
}
