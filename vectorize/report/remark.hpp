// What the passes tell the user about each loop.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise::vectorize {

/// Why a loop stayed scalar.
enum class Refusal : std::uint8_t {
  None,
  Disabled,
  OtherLoopChosen,
  ControlFlow,
  UnknownTripCount,
  UnsafeReadAhead,
  SideEffect,
  UnsupportedType,
  Dependence,
  Recurrence,
  FloatOrder,
  Unprofitable,
  Budget,
  InternalError,
};

/// A stable name in kebab case, such as "float-order".
std::string_view nameOf(Refusal refusal);

/// The verdict on one loop of the IR. Inlining can give a source loop several.
struct LoopRemark {
  /// The IR function that holds the loop.
  std::string function;
  /// Where the loop starts in the source; empty and zero without debug locations.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// The name of the loop's header block, which identifies it in IR without debug locations.
  std::string header;

  Refusal refusal = Refusal::None;
  /// Lanes in one vector, and vectors in one step of the main loop.
  unsigned width = 1;
  unsigned interleave = 1;
  /// Short names such as "reduction", "gather" or "masked tail".
  std::vector<std::string> techniques;
  /// For a refused loop: the cause, and what the user can change.
  std::string reason;
  std::string hint;
  /// What the cost model expects of one iteration of a long loop: as scalar code, and as compiled.
  double scalarCycles = 0;
  double cycles = 0;
  /// The plan as text and as a Graphviz digraph, under `LoopOptions::describePlans`.
  std::string plan;
  std::string planGraph;

  [[nodiscard]] bool vectorized() const { return refusal == Refusal::None; }
};

} // namespace lanewise::vectorize
