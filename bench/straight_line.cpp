// Measures the passes on straight-line code: the size of the code for random shuffle graphs, and
// how compile time grows with the length of a block.

#include "bench/graphs/graphs.hpp"

#include <lanewise/lanewise.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <sstream>

namespace lanewise::bench {
namespace {

unsigned instructionsIn(const std::string &assembly) {
  unsigned count = 0;
  std::istringstream lines(assembly);
  for (std::string line; std::getline(lines, line);)
    count += line.size() > 1 && line[0] == '\t' && std::islower(line[1]);
  return count;
}

void countInstructions(const Engine &engine) {
  constexpr unsigned graphs = 1000;
  const auto total = [&](const Options &options) {
    unsigned count = 0;
    for (unsigned seed = 0; seed < graphs; ++seed)
      count += instructionsIn(
          engine.emit(graphs::vectorGraph(seed, false).text, Format::Assembly, options).code);
    return count;
  };
  const double reference = total({{"vectorizer", "llvm"}});
  fmt::print("Machine instructions for {} shuffle graphs\n  {:16} {}\n", graphs, "LLVM's -O3",
             reference);
  const auto show = [&](const char *name, const Options &options) {
    const unsigned count = total(options);
    fmt::print("  {:16} {}  {:+.1f}%\n", name, count, 100 * (count / reference - 1));
  };
  show("Lanewise", {});
  show("disable=shuffle", {{"disable", "shuffle"}});
  show("disable=negate", {{"disable", "negate"}});
}

/// Butterflies with swapped operands. Each element takes ten instructions.
std::string blockOf(unsigned instructions) {
  std::string text = "define void @block(ptr noalias %out, ptr noalias %a, ptr noalias %b) {\n";
  for (unsigned index = 0; index < instructions / 10; ++index)
    text += fmt::format(R"(  %pa{0} = getelementptr inbounds i32, ptr %a, i64 {0}
  %pb{0} = getelementptr inbounds i32, ptr %b, i64 {1}
  %po{0} = getelementptr inbounds i32, ptr %out, i64 {0}
  %a{0} = load i32, ptr %pa{0}
  %b{0} = load i32, ptr %pb{0}
  %m{0} = mul i32 %b{0}, {3}
  %s{0} = {2} i32 %a{0}, %m{0}
  %h{0} = ashr i32 %s{0}, 3
  %x{0} = xor i32 %h{0}, %a{0}
  store i32 %x{0}, ptr %po{0}
)",
                        index, index ^ 1, index % 2 ? "add" : "sub", 3 + index % 11);
  return text + "  ret void\n}\n";
}

void timeBlocks(const Engine &engine) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  fmt::print("Compile time of one block, in ms: the best of 5\n");
  for (const unsigned instructions : {2000U, 20000U}) {
    const std::string source = blockOf(instructions);
    std::vector<Timings> runs(5);
    for (Timings &run : runs)
      run = engine.emit(source, Format::Object).report.timings;
    const Timings best = std::ranges::min(runs, {}, &Timings::total);
    fmt::print(
        "  {:5} instructions  {:7.1f}  (LLVM's passes {:.1f}, ours {:.1f}, codegen {:.1f})\n",
        instructions, Milliseconds(best.total).count(), Milliseconds(best.optimize).count(),
        Milliseconds(best.vectorize).count(), Milliseconds(best.codegen).count());
  }
}

} // namespace
} // namespace lanewise::bench

int main(int argc, char **argv) try {
  const lanewise::Engine engine({{"cpu", argc > 1 ? argv[1] : "native"}});
  lanewise::bench::timeBlocks(engine);
  lanewise::bench::countInstructions(engine);
} catch (const std::exception &error) {
  std::cerr << "lanewise_straight_line: " << error.what() << '\n';
  return 1;
}
