// Compiles, calls and releases kernels over and over, and fails if resident memory grows.
//
//     lanewise_memory_cycles WARM_UP_CYCLES ALL_CYCLES ALLOWED_MB
#include <lanewise/lanewise.hpp>

#include <fstream>
#include <iostream>
#include <unistd.h>
#include <vector>

namespace {

double residentMegabytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize() / 1e6;
}

/// Each cycle has its own names and constants, so that nothing can be reused.
void cycle(const lanewise::Engine &engine, int number) {
  const std::string name = "add" + std::to_string(number);
  const auto add =
      engine
          .compile("void " + name + "(int n, int *x) {\n" +
                   "  for (int i = 0; i < n; i++) x[i] += " + std::to_string(number) + ";\n}")
          .function<void(int, int *)>(name);
  std::vector<int> x(100, 1);
  add(100, x.data());
  if (x != std::vector<int>(100, number + 1))
    throw std::runtime_error(name + " gave a wrong result");
}

bool staysFlat(int warmUp, int cycles, double allowed) {
  const lanewise::Engine engine;
  double start = 0;
  for (int number = 1; number <= cycles; ++number) {
    cycle(engine, number);
    if (number == warmUp)
      start = residentMegabytes();
  }
  const double end = residentMegabytes();
  std::cout << "resident: " << start << " MB after " << warmUp << " cycles, " << end << " MB after "
            << cycles << '\n';
  return end - start <= allowed;
}

} // namespace

int main(int argc, char **argv) {
  try {
    if (argc == 4)
      return staysFlat(std::stoi(argv[1]), std::stoi(argv[2]), std::stod(argv[3])) ? 0 : 1;
    std::cerr << "usage: lanewise_memory_cycles WARM_UP_CYCLES ALL_CYCLES ALLOWED_MB\n";
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
  }
  return 2;
}
