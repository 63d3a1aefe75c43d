// Attention with wgmma. From rung 2 on, the warpgroups take turns at the tensor
// cores. From rung 3 on, their softmax is lazy. Rung 4 only has fewer blocks.
#pragma once
#include "attention-feed.cuh"
#include "attention-rows.cuh"

template <int Width, int Groups>
__device__ void attend(Tiles<Width, Groups> &t, const Maps &maps,
                       Problem problem, int rung) {
  // A shuffle tells the compiler that a value is the same in every lane.
  auto same = [](int value) { return __shfl_sync(~0u, value, 0); };
  int warp = same(threadIdx.x / 32), group = warp / 4, lane = threadIdx.x % 32;
  TwoRows<Width> rows;

  auto awaitJob = [&](unsigned done) {
    t.fullQ[done % 2].wait(done / 2 % 2);
    Job job = t.job[done % 2];
    return Job{same(job.head), same(job.top), same(job.steps)};
  };
  auto await = [&](unsigned tile) {
    t.full[tile % SLOTS].wait(tile / SLOTS % 2);
  };
  auto release = [&](unsigned tile) {
    if (lane == 0) t.empty[tile % SLOTS].arrive();
  };
  auto startScores = [&](unsigned done, unsigned tile) {
    Operand q = describe(t.q[done % 2][0][64 * group]);
    Operand k = describe(t.ring[tile % SLOTS][0][0]);
    beginProducts();
#pragma unroll
    for (int box = 0; box < Width / 64; box++)
#pragma unroll
      for (int x = 0; x < 64; x += 16)
        wgmmaScores(rows.score, q + (box * sizeof t.q[0][0] + 2 * x) / 16,
                    k + (box * sizeof t.ring[0][0] + 2 * x) / 16, box || x);
    commitProducts();
  };
  auto startValues = [&](unsigned tile, bool keep) {
    Operand v = describe(t.ring[tile % SLOTS][0][0]);
    beginProducts();
#pragma unroll
    for (int y = 0; y < KEYS; y += 16)
      wgmmaValues(rows.sum, &rows.weights[y / 4], v + y * 128 / 16, keep || y);
    commitProducts();
  };
  auto lastKeyOf = [&](int query) {
    return problem.causal ? min(query, problem.length - 1) : problem.length - 1;
  };

  if (rung >= 2 && group == Groups - 1) giveTurnTo(0);
  Job job = awaitJob(0), next = job;
  await(0);
  startScores(0, 0);
  waitForAllBut<0>();
  pin(rows.score);
  release(0);
  for (unsigned done = 0, tile = 0; job.steps; done++, job = next) {
    int top = job.top + 16 * warp, row = top + lane / 4;
    for (int step = 0; step < job.steps; step++, tile += 2) {
      int first = KEYS * step;
      if (first + KEYS - 1 > lastKeyOf(top)) // Most tiles need no mask.
        rows.mask(lastKeyOf(row) - first, lastKeyOf(row + 8) - first);
      rows.softmax(step == 0, rung >= 3);
      pin(rows.weights), pin(rows.sum), pin(rows.score);

      bool last = step == job.steps - 1;
      // Every lane has read the job, so every lane must say that it is done.
      if (last) t.emptyQ[done % 2].arrive();
      if (last) next = awaitJob(done + 1);
      await(tile + 1);
      if (rung >= 2) awaitTurn(group);
      startValues(tile + 1, step > 0);
      // With no job left, the next scores are of old tiles, and go unused.
      if (next.steps) await(tile + 2);
      startScores(done + last, tile + 2);
      if (rung >= 2) giveTurnTo((group + 1) % Groups);
      waitForAllBut<1>();
      release(tile + 1);
      waitForAllBut<0>();
      pin(rows.sum), pin(rows.score);
      release(tile + 2);
    }
    if (top < 0 || top >= problem.length) continue;
    waitForStores<0>();
    __syncwarp(); // The last job's results have left.
    rows.finish(t.out[warp]);
    publishToTma();
    __syncwarp(); // This job's are all there.
    for (int x = 0; x < Width && lane == 0; x += 64)
      storeToHead(t.out[warp][x / 64], maps.out, job.head, top, x);
  }
  if (rung >= 2 && group == 0) awaitTurn(0); // Leaves no barrier half full.
  waitForStores<0>();
}

// Groups is 2, or 3 at a width of 64. The grid has no more blocks than jobs.
template <int Width, int Groups>
__global__ void __launch_bounds__(128 * (Groups + 1), 1)
    attention(const __grid_constant__ Maps maps, Problem problem,
              unsigned *d_taken, int rung) {
  extern __shared__ __align__(1024) char swizzled[];
  auto &t = *(Tiles<Width, Groups> *)swizzled;
  if (threadIdx.x == 0) {
    for (int s = 0; s < SLOTS; s++)
      t.full[s].init(1), t.empty[s].init(4 * Groups);
    for (int b = 0; b < 2; b++)
      t.fullQ[b].init(1), t.emptyQ[b].init(128 * Groups);
    publishToTma();
  }
  __syncthreads(); // The barriers exist.
  if (threadIdx.x >= 128 * Groups) {
    shrinkTo<Groups == 2 ? 40 : 32>();
    if (threadIdx.x == 128 * Groups) feed(t, maps, problem, d_taken);
  } else {
    growTo<Groups == 2 ? 232 : 160>();
    attend(t, maps, problem, rung);
  }
}
