// Prints the tables of docs/math.md: each portable function's greatest error, or its speed.
#include "bench/math/accuracy.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <dlfcn.h>
#include <random>

namespace lanewise::bench {
namespace {

struct Request {
  std::string table;
  std::vector<std::string> names;
  std::string cpu = "native";
  std::size_t samples = 1'000'000;
  bool allFloats = false;

  [[nodiscard]] Options options(const char *fp) const { return {{"fp", fp}, {"cpu", cpu}}; }
};

template <typename Real>
WorstError measureError(const MathFunction &function, const Request &request) {
  const Options options = request.options("portable");
  if (sizeof(Real) == 4 && function.arity == 1 && request.allFloats)
    return worstErrorOfAllFloats(function, options);
  return worstError(function, hardArguments<Real>(function, request.samples), options);
}

/// False if an error is of one unit or more.
bool printErrors(const MathFunction &function, const Request &request) {
  bool isWithin = true;
  for (const WorstError &worst :
       {measureError<float>(function, request), measureError<double>(function, request)}) {
    fmt::print(" {:.3f} | {:a}{} |", worst.ulps, worst.x,
               function.arity == 2 ? fmt::format(", {:a}", worst.y) : "");
    isWithin &= worst.ulps < 1;
  }
  return isWithin;
}

/// A loop over SLEEF's deterministic function for whole registers. Empty if that is not installed.
template <typename Real>
std::function<void(long, const Real *, const Real *, Real *)>
loopOfSleef(const MathFunction &function, const Request &request) {
  constexpr const char *source = R"(
#if defined __AVX512F__
#define BYTES 64
#else
#define BYTES 32
#endif
typedef REAL Vector __attribute__((vector_size(BYTES), aligned(4)));
long bytes(void) { return BYTES; }
void f(long n, const Vector *x, const Vector *y, Vector *out, void *function) {
  for (long i = 0; i < n * sizeof(REAL) / BYTES; i++)
    out[i] = ((Vector (*)(Vector, Vector))function)(x[i], y[i]);
})";
  constexpr bool isFloat = sizeof(Real) == 4;
  const Module module = Engine().compile(
      source, request.options("strict").set("define", isFloat ? "REAL=float" : "REAL=double"));
  const long bytes = module.function<long()>("bytes")();
  const std::string symbol = fmt::format(
      "Sleef_finz_{}{}{}_u{}{}", function.name, isFloat ? 'f' : 'd', bytes / sizeof(Real),
      function.name == "hypot" ? "05" : "10", bytes == 64 ? "avx512f" : "avx2");
  static void *const library = dlopen("libsleef.so.3", RTLD_NOW);
  void *const address = library ? dlsym(library, symbol.c_str()) : nullptr;
  if (!address)
    return {};
  return [module, address](long n, const Real *x, const Real *y, Real *out) {
    reinterpret_cast<void (*)(long, const Real *, const Real *, Real *, void *)>(
        module.symbol("f"))(n, x, y, out, address);
  };
}

template <typename Real> void printSpeed(const MathFunction &function, const Request &request) {
  constexpr long count = 2048;
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<Real> usual(function.low, function.high);
  std::vector<Real> data(3 * count);
  std::ranges::generate(data, [&] { return usual(random); });
  const std::array<std::function<void(long, const Real *, const Real *, Real *)>, 3> loops{
      compileLoop<Real>(function, request.options("portable")),
      compileLoop<Real>(function, request.options("strict")), loopOfSleef<Real>(function, request)};

  std::array<double, 3> best{INFINITY, INFINITY, INFINITY};
  for (int round = 0; round < 300; ++round)
    for (std::size_t at = 0; at < loops.size() && loops[at]; ++at) {
      const auto start = std::chrono::steady_clock::now();
      for (int call = 0; call < 4; ++call)
        loops[at](count, data.data(), &data[count], &data[2 * count]);
      const std::chrono::duration<double, std::nano> time =
          std::chrono::steady_clock::now() - start;
      best[at] = std::min(best[at], time.count() / (4 * count));
    }
  fmt::print(" {:.2f} | {:.1f} | {} |", best[0], best[1] / best[0],
             loops[2] ? fmt::format("{:.1f}", best[2] / best[0]) : "");
}

int run(const Request &request) {
  const bool isSpeed = request.table == "speed";
  fmt::print("{}\n", isSpeed ? "| function | float, ns | over glibc | over SLEEF | double, ns | "
                               "over glibc | over SLEEF |"
                             : "| function | float, ULP | at | double, ULP | at |");
  bool isWithin = true;
  for (const MathFunction &function : mathFunctions()) {
    if (!request.names.empty() && std::ranges::count(request.names, function.name) == 0)
      continue;
    fmt::print("| `{}` |", function.name);
    if (isSpeed) {
      printSpeed<float>(function, request);
      printSpeed<double>(function, request);
    } else {
      isWithin &= printErrors(function, request);
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
  return isWithin ? 0 : 1;
}

} // namespace
} // namespace lanewise::bench

int main(int argc, char **argv) try {
  lanewise::bench::Request request;
  std::vector<std::string> names;
  for (const auto &function : lanewise::bench::mathFunctions())
    names.push_back(function.name);
  CLI::App app("Measures the math functions of fp=portable.");
  app.add_option("table", request.table)->required()->check(CLI::IsMember({"error", "speed"}));
  app.add_option("functions", request.names, "By default, all")->check(CLI::IsMember(names));
  app.add_option("--cpu", request.cpu);
  app.add_option("--samples", request.samples, "Arguments for each function and type");
  app.add_flag("--all-floats", request.allFloats, "Try every float, where there is one argument");
  CLI11_PARSE(app, argc, argv);
  return lanewise::bench::run(request);
} catch (const std::exception &error) {
  std::fputs(error.what(), stderr);
  return 1;
}
