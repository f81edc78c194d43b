// What a compile has to say besides its code.
#pragma once

#include <lanewise/signature.hpp>

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace lanewise {

enum class Severity : std::uint8_t { Note, Warning, Error };

struct Diagnostic {
  Severity severity = Severity::Error;
  /// Lines and columns count from 1; 0 is unknown.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  std::string message;
  /// As a compiler prints it: the place, the message, the source line and a caret.
  std::string rendered;
};

/// What became of one loop of the source.
struct LoopReport {
  /// The function in which the loop is written.
  std::string function;
  /// Where the loop starts. Lines and columns count from 1; 0 is unknown.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// For IR, the label of the loop's header block.
  std::string header;
  /// How many loops enclose this one.
  unsigned depth = 0;

  bool vectorized = false;
  /// Lanes in one vector, and vectors in one step of the loop.
  unsigned width = 1;
  unsigned interleave = 1;
  /// Short names such as "reduction", "gather" or "masked tail".
  std::vector<std::string> techniques;

  /// For a loop that is not vectorized: a stable name for the cause, such as "float-order"; the
  /// cause in words; and what the user can change, if anything.
  std::string code;
  std::string reason;
  std::string hint;

  /// Under the option `plans=on`: the plan as text, and as a Graphviz digraph.
  std::string plan;
  std::string planGraph;

  /// The cycles that the cost model expects of one iteration of a long loop, with the loops in it:
  /// as scalar code, and as it was compiled. Zero if the loop was not priced.
  double scalarCycles = 0;
  double cycles = 0;
};

/// What a pass did at one place, or why it did nothing.
struct RewriteReport {
  /// Its name, such as "slp", as in the option `disable`.
  std::string pass;
  /// The function that holds the code after inlining.
  std::string function;
  /// Lines and columns count from 1; 0 is unknown.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// What the pass looked at, in words, such as "8 stores".
  std::string subject;

  bool applied = false;
  /// The most lanes in a vector of the new code.
  unsigned width = 1;
  /// Short names such as "alternate operations" or "narrowing".
  std::vector<std::string> techniques;

  /// If nothing was applied: a stable name for the cause, the cause in words, and what the user can
  /// change, if anything.
  std::string code;
  std::string reason;
  std::string hint;
};

/// The module as one pass left it.
struct StageReport {
  /// "source" for the IR that the passes start from. The names of Lanewise's own passes start with
  /// "lanewise-"; the others are LLVM's, and are not stable between releases.
  std::string pass;
  /// Empty if the pass changed nothing.
  std::string ir;
  /// The function that the pass worked on. Empty for a pass on the whole module.
  std::string function;
};

/// Wall time for each phase of a compile.
struct Timings {
  /// Parsing and checking the source.
  std::chrono::nanoseconds frontend{};
  /// The pass pipeline, apart from Lanewise's own passes.
  std::chrono::nanoseconds optimize{};
  /// Lanewise's own passes.
  std::chrono::nanoseconds vectorize{};
  std::chrono::nanoseconds codegen{};
  std::chrono::nanoseconds link{};
  /// From source to result, with the set-up between the phases.
  std::chrono::nanoseconds total{};
  /// Whether the code came from the cache, so that only `link` and `total` are not zero.
  bool cached = false;
};

struct Report {
  /// The module's external functions, in source order.
  std::vector<Signature> kernels;
  /// One for each loop of the source, in source order.
  std::vector<LoopReport> loops;
  /// Warnings and their notes.
  std::vector<Diagnostic> diagnostics;
  Timings timings;
  /// The CPU that the code is for, with `native` resolved.
  std::string cpu;
  /// The name of each optimization pass that ran. The names are not stable between releases.
  std::vector<std::string> passes;
  /// What became of straight-line code, in source order.
  std::vector<RewriteReport> rewrites;
  /// Under `stages=on`, one for each run of a pass, in order.
  std::vector<StageReport> stages;
  /// Whether `Engine::tune` chose the code, now or before it went into the cache.
  bool tuned = false;
};

} // namespace lanewise
