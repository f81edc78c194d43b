#include "tests/differential/configuration.hpp"

#include <array>
#include <random>
#include <span>

namespace lanewise::differential {
namespace {

constexpr std::array widths{1U, 2U, 4U, 8U, 16U, 32U, 64U};
constexpr std::array interleaves{1U, 2U, 4U, 8U};
constexpr std::array tails{"masked", "scalar"};

struct Level {
  const char *cpu;
  /// The most lanes in one step of a sampled configuration. Code generation for vectors far wider
  /// than the registers takes seconds.
  unsigned lanes;
};

/// With no dot products, with those of like signs, and with all.
constexpr std::array<Level, 3> neonLevels{
    {{"generic", 16}, {"neoverse-n1", 16}, {"neoverse-v2", 16}}};

std::vector<Level> hostLevels() {
  std::vector<Level> levels{{"native", 64}};
  if (__builtin_cpu_supports("x86-64-v3"))
    levels.insert(levels.end(),
                  {{"znver4", 64}, {"icelake-server", 64}, {"x86-64-v4", 64}, {"x86-64-v3", 32}});
  if (__builtin_cpu_supports("x86-64-v2"))
    levels.push_back({"x86-64-v2", 16});
  return levels;
}

std::vector<Configuration> costModelChoices() {
  std::vector<Configuration> configurations;
  for (const Level &level : hostLevels())
    configurations.push_back({{"cpu", level.cpu}});
  return configurations;
}

Configuration forced(const Level &level, unsigned width, unsigned interleave, const char *tail) {
  return {{"cpu", level.cpu},
          {"width", std::to_string(width)},
          {"interleave", std::to_string(interleave)},
          {"tail", tail}};
}

std::mt19937 seededBy(std::string_view name) {
  std::seed_seq seeds(name.begin(), name.end());
  return std::mt19937(seeds);
}

auto pick(const auto &choices, std::mt19937 &random) { return choices[random() % choices.size()]; }

std::vector<Configuration> randomAmong(std::span<const Level> levels, std::string_view kernel,
                                       std::size_t count) {
  std::mt19937 random = seededBy(kernel);
  std::vector<Configuration> configurations;
  while (configurations.size() < count) {
    const Level level = pick(levels, random);
    unsigned width = 0;
    unsigned interleave = 0;
    do {
      // A single lane is rarely picked, since it leaves most lowerings out.
      width = random() % 16 ? pick(std::span(widths).subspan(1), random) : 1;
      interleave = random() % 2 ? pick(interleaves, random) : 1;
    } while (width * interleave > level.lanes);
    configurations.push_back(random() % 5 ? forced(level, width, interleave, pick(tails, random))
                                          : Configuration{{"cpu", level.cpu}});
  }
  return configurations;
}

std::vector<Configuration> forAArch64(std::vector<Configuration> configurations) {
  for (Configuration &configuration : configurations)
    configuration["target"] = "aarch64";
  return configurations;
}

} // namespace

bool isForAArch64(const Configuration &configuration) {
  const auto target = configuration.find("target");
  return target != configuration.end() && target->second == "aarch64";
}

bool isForBochs(const Configuration &configuration) { return configuration.contains("emulator"); }

bool isEmulated(std::string_view cpu) {
  if (cpu == "x86-64-v4")
    return !__builtin_cpu_supports("x86-64-v4");
  // These two stand for their makers' CPUs. Where one is the host, `native` runs its code.
  return cpu == "znver4" || cpu == "icelake-server";
}

std::vector<Configuration> sampledConfigurations(std::string_view kernel) {
  std::mt19937 random = seededBy(kernel);
  std::vector<Configuration> configurations = costModelChoices();
  configurations.push_back({{"cpu", "native"}, {"vectorizer", "none"}});
  configurations.push_back({{"cpu", "x86-64"}, {"optimize", "off"}});
  configurations.push_back({{"cpu", "native"}, {"effort", "quick"}});
  for (const unsigned width : widths)
    for (const char *tail : tails) {
      std::vector<Configuration> candidates;
      for (const Level &level : hostLevels())
        for (const unsigned interleave : interleaves)
          if (width * interleave <= level.lanes)
            candidates.push_back(forced(level, width, interleave, tail));
      configurations.push_back(candidates[random() % candidates.size()]);
    }
  return configurations;
}

std::vector<Configuration> randomConfigurations(std::string_view kernel, std::size_t count) {
  const char *widest = __builtin_cpu_supports("avx512vbmi2") ? "native" : "znver4";
  const Level sse{"x86-64-v2", 16};
  const Level avx{"x86-64-v3", 32};
  return randomAmong(std::array{sse, sse, avx, avx, Level{"x86-64-v4", 64}, Level{widest, 64}},
                     kernel, count);
}

std::vector<Configuration> randomNeonConfigurations(std::string_view kernel, std::size_t count) {
  return forAArch64(randomAmong(neonLevels, kernel, count));
}

std::vector<Configuration> sampledNeonConfigurations(std::string_view kernel) {
  std::mt19937 random = seededBy(kernel);
  const Level level = pick(neonLevels, random);
  std::vector<Configuration> configurations{{{"cpu", level.cpu}}};
  for (const unsigned width : {2, 4, 8, 16}) {
    const unsigned interleave = std::min(pick(interleaves, random), level.lanes / width);
    configurations.push_back(forced(level, width, interleave, pick(tails, random)));
  }
  return forAArch64(configurations);
}

std::vector<Configuration> sampledBochsConfigurations(std::string_view kernel) {
  std::mt19937 random = seededBy(kernel);
  const Level plain{"x86-64-v4", 64};
  const Level later{"icelake-server", 64};
  std::vector<Configuration> configurations{{{"cpu", plain.cpu}},
                                            {{"cpu", later.cpu}},
                                            {{"cpu", plain.cpu}, {"route", "plugin"}},
                                            {{"cpu", later.cpu}, {"route", "ir"}},
                                            forced(random() % 2 ? plain : later,
                                                   pick(std::array{4U, 8U, 16U, 32U}, random), 1,
                                                   "masked")};
  for (Configuration &configuration : configurations)
    configuration["emulator"] = "bochs";
  return configurations;
}

std::vector<Configuration> routeConfigurations() {
  std::vector<Configuration> configurations;
  for (const Level &level : hostLevels())
    if (level.lanes < 64)
      for (const char *route : {"plugin", "ir"})
        configurations.push_back({{"cpu", level.cpu}, {"route", route}});
  return configurations;
}

std::vector<Configuration> allConfigurations() {
  std::vector<Configuration> configurations = costModelChoices();
  for (const Level &level : hostLevels())
    for (const unsigned width : widths)
      for (const unsigned interleave : interleaves)
        for (const char *tail : tails)
          configurations.push_back(forced(level, width, interleave, tail));
  return configurations;
}

} // namespace lanewise::differential
