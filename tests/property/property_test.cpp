// Each pass on straight-line code must refine its input: the same values where those are not
// poison, no new undefined behaviour, and no new byte touched. LANEWISE_GRAPHS sets the number of
// seeds.
#include "bench/graphs/graphs.hpp"
#include "tests/property/evaluator.hpp"
#include "tests/property/subject.hpp"

#include <gmock/gmock.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cmath>
#include <random>

using namespace llvm;

namespace lanewise::property {
namespace {

constexpr std::array cpus{"x86-64", "x86-64-v2", "x86-64-v3", "icelake-server", "znver4"};

/// Small numbers pass wrap flags, and extreme ones find the edges.
APInt randomLane(const graphs::Graph &graph, bool hasExtremes, std::mt19937 &random) {
  const bool isExtreme = hasExtremes && random() % 4 == 0;
  const int small = static_cast<int>(random() % 16) - (hasExtremes ? 8 : 0);
  if (graph.hasFloats) {
    constexpr std::array<double, 6> extremes{0.0, -0.0, INFINITY, -INFINITY, NAN, 1e30};
    const double value = isExtreme ? extremes.at(random() % extremes.size()) : small / 3.0;
    return graph.laneBits == 32 ? APInt::floatToBits(static_cast<float>(value))
                                : APInt::doubleToBits(value);
  }
  const APInt near(graph.laneBits, isExtreme ? small / 4 : small, /*isSigned=*/true);
  return isExtreme
             ? near + APInt::getOneBitSet(graph.laneBits, graph.laneBits / (1 + random() % 2) - 1)
             : near;
}

testing::AssertionResult refines(const Run &after, const Run &before, const graphs::Graph &graph) {
  if (!before.fault.empty() || before.frozePoison)
    return testing::AssertionSuccess();
  if (!after.fault.empty())
    return testing::AssertionFailure() << after.fault;
  // A load may cover the gaps between scalar loads, which are in the same object.
  const auto isRead = std::mem_fn(&Byte::isRead);
  if (find_if(after.memory, isRead) - after.memory.begin() <
          find_if(before.memory, isRead) - before.memory.begin() ||
      find_if(reverse(after.memory), isRead) - after.memory.rbegin() <
          find_if(reverse(before.memory), isRead) - before.memory.rbegin())
    return testing::AssertionFailure() << "a load reaches past those of the source";
  for (std::size_t position = 0; position < before.memory.size(); position += graph.laneBits / 8) {
    const Lane wanted = readLane(before.memory, position, graph.laneBits);
    const Lane found = readLane(after.memory, position, graph.laneBits);
    if (after.memory[position].isWritten && !before.memory[position].isWritten)
      return testing::AssertionFailure() << "byte " << position << " is written";
    const auto isNan = [&](const Lane &lane) { return graph.hasFloats && asFloat(*lane).isNaN(); };
    if (wanted && found != wanted && !(found && isNan(found) && isNan(wanted)))
      return testing::AssertionFailure()
             << "at byte " << position << ", " << (found ? toString(*found, 16, false) : "poison")
             << " is not " << toString(*wanted, 16, false);
  }
  return testing::AssertionSuccess();
}

void compare(const Subject &subject, const graphs::Graph &graph, std::mt19937 &random) {
  constexpr unsigned inputs = 6;
  const unsigned bytes = graph.laneBits / 8;
  for (unsigned input = 0; input < inputs; ++input) {
    std::vector<Byte> memory(2 * graphs::graphBytes);
    for (std::size_t position = 0; position < memory.size(); position += bytes)
      writeLane(memory, position, graph.laneBits, randomLane(graph, input >= 2, random));
    const bool overlaps = !subject.before().getArg(0)->hasNoAliasAttr() && input % 2;
    const std::array<Lanes, 2> pointers{
        Lanes{APInt(64, overlaps ? random() % 36 * bytes : graphs::graphBytes)},
        Lanes{APInt(64, 0)}};
    ASSERT_TRUE(refines(evaluate(subject.after(), pointers, memory),
                        evaluate(subject.before(), pointers, memory), graph))
        << textOf(subject.before()) << textOf(subject.after());
  }
}

void check(ArrayRef<Pass> passes, function_ref<graphs::Graph(std::uint32_t)> generate) {
  const char *wanted = std::getenv("LANEWISE_GRAPHS");
  const unsigned seeds = wanted ? std::stoul(wanted) : 2000;
  unsigned rewritten = 0;
  for (unsigned seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    const char *cpu = cpus.at(seed % cpus.size());
    SCOPED_TRACE(testing::Message() << "seed " << seed << " for " << cpu);
    const graphs::Graph graph = generate(seed);
    const Subject subject(graph.text, passes, cpu);
    if (!subject.isRewritten()) {
      EXPECT_EQ(textOf(subject.after()), textOf(subject.before()));
      continue;
    }
    ++rewritten;
    std::mt19937 random(seed);
    compare(subject, graph, random);
  }
  EXPECT_GT(rewritten, seeds / 10);
}

graphs::Graph hazardousVectors(std::uint32_t seed) { return graphs::vectorGraph(seed, true); }

TEST(Property, SlpRefinesScalarCode) { check(Pass::Slp, graphs::scalarGraph); }
TEST(Property, NegatorRefinesScalarCode) { check(Pass::Negate, graphs::scalarGraph); }
TEST(Property, NegatorRefinesVectorCode) { check(Pass::Negate, hazardousVectors); }
TEST(Property, CombinerRefinesVectorCode) { check(Pass::Shuffle, hazardousVectors); }
TEST(Property, AllRefineScalarCode) {
  check({Pass::Slp, Pass::Negate, Pass::Shuffle}, graphs::scalarGraph);
}
TEST(Property, AllRefineVectorCode) {
  check({Pass::Slp, Pass::Negate, Pass::Shuffle}, hazardousVectors);
}

TEST(Property, CombinerDoesNotRaiseTheCost) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Subject subject(hazardousVectors(seed).text, Pass::Shuffle, cpus.at(seed % cpus.size()));
    if (subject.before().size() == 1)
      EXPECT_LT(subject.addedCost(), 1e-3) << textOf(subject.before()) << textOf(subject.after());
  }
}

Lanes lanesOf(unsigned bits, ArrayRef<std::optional<int>> values) {
  return map_to_vector<8>(values, [&](std::optional<int> value) {
    return value ? APInt(bits, *value, /*isSigned=*/bits > 1) : Lane();
  });
}

/// Runs a file of traps/ as it is, and after the passes for each CPU.
void forEachForm(const std::string &name, function_ref<void(const Function &)> inspect) {
  const auto file = MemoryBuffer::getFile(LANEWISE_TRAPS "/" + name + ".ll");
  ASSERT_TRUE(file);
  for (const char *cpu : cpus) {
    const Subject subject((*file)->getBuffer().str(), {Pass::Slp, Pass::Negate, Pass::Shuffle},
                          cpu);
    inspect(subject.before());
    inspect(subject.after());
  }
}

void expectResult(const std::string &name, ArrayRef<Lanes> arguments, const Lanes &wanted) {
  forEachForm(name, [&](const Function &function) {
    const Run run = evaluate(function, arguments, {});
    ASSERT_EQ(run.fault, "") << textOf(function);
    for (auto [found, right] : zip_equal(run.result, wanted))
      EXPECT_TRUE(!right || found == right) << textOf(function);
  });
}

TEST(Trap, MixedAddSubFlags) {
  std::vector<Byte> memory(64);
  for (const unsigned lane : seq(4U))
    writeLane(memory, 32 + 8 * lane, 64, APInt(64, 100));
  forEachForm("mixed_add_sub_flags", [&](const Function &function) {
    const property::Run run = evaluate(function, {lanesOf(64, {0}), lanesOf(64, {32})}, memory);
    for (auto [lane, right] : enumerate(lanesOf(64, {110, 91, 130, 140})))
      EXPECT_TRUE(readLane(run.memory, 8 * lane, 64) == right) << textOf(function);
  });
}

TEST(Trap, NegatePoisonLane) {
  expectResult("negate_poison_lane", lanesOf(64, {1, 2, 3, 4}), lanesOf(64, {1, -2, 3, -4}));
}

TEST(Trap, NegateSelectNsw) {
  expectResult(
      "negate_select_nsw",
      {lanesOf(16, {-32768, 5, -7, 0}), lanesOf(1, {0, 1, 1, 0}), lanesOf(16, {1, 1, 1, 1})},
      lanesOf(16, {-32767, 6, -6, 1}));
}

TEST(Trap, ShuffleIntoDivisor) {
  expectResult(
      "shuffle_into_divisor",
      {lanesOf(16, {10, 20, 30, 40}), lanesOf(16, {50, 60, 70, 80}), lanesOf(16, {1, 2, 3, 4})},
      lanesOf(16, {50, 10, std::nullopt, 20}));
}

TEST(Evaluator, SeesPoisonAndUndefinedBehaviour) {
  const Subject subject(R"(define i8 @f(i8 %x) {
                             %sum = add nsw i8 %x, 100
                             %quotient = udiv i8 200, %sum
                             ret i8 %quotient
                           })",
                        {}, cpus.front());
  EXPECT_TRUE(evaluate(subject.before(), lanesOf(8, {0}), {}).result == lanesOf(8, {2}));
  EXPECT_THAT(evaluate(subject.before(), lanesOf(8, {28}), {}).fault, testing::HasSubstr("trap"));
}

} // namespace
} // namespace lanewise::property
