// The sizes that both programs run, and how they are timed.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <vector>

struct Problem {
  const char *name;
  int n;
  unsigned blocks[2], threads[2];
};

const size_t count = 1 << 22, bytes = count * sizeof(float);
const Problem problems[] = {
    {"saxpy", count, {count / 256, 1}, {256, 1}},  {"product", 256, {16, 16}, {16, 16}},  {"stencil", 2048, {128, 128}, {16, 16}},
    {"reduction", count, {count / 256, 1}, {256, 1}}, {"histogram", count, {256, 1}, {256, 1}},
};

inline std::vector<float> input() {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; i++) values[i] = float(i * 7919 % 1000) / 8;
  return values;
}

// Prints the name, the least CPU time of many runs, and a sum of the result's bits.
template <class Run, class Read> void measure(const Problem &p, Run run, Read read) {
  double least = 1e9;
  for (int i = 0; i < 20; i++) {
    clock_t start = clock();
    run();
    least = std::min(least, double(clock() - start) / CLOCKS_PER_SEC);
  }
  std::vector<unsigned> result(count);
  read((float *)result.data());
  unsigned sum = 0;
  for (unsigned bits : result) sum = sum * 31 + bits;
  printf("%s %g %u\n", p.name, least, sum);
}
