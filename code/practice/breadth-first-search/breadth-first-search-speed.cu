// %%cuda -c "-O2" --timeout 180
#include "breadth-first-search-solution.cu"
#include "../../include/practice-speed.cuh"

void checker::measure() {
  int n = timedSize(1 << 20, 1000);
  testing("the timed input");
  Graph graph = randomGraph(n, 32, 16);
  test(graph, 0);
  Device<int> d_starts(graph.h_starts), d_targets(graph.h_targets),
      d_distances(n);
  timeBesideCopy(
      toText(n) + " vertices with up to 32 random edges each",
      [&] { findDistances(d_starts, d_targets, d_distances, n, 0); },
      n * 16 * sizeof(int)); // The edges' bytes, on average.
}
