#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// The technique of an assumption that a stride is one element.
inline constexpr std::string_view unitStrideGuard = "stride guard";

/// Fills an empty plan from its loop, which is in simplified and LCSSA form. The IR does not
/// change.
///
/// With `assumeUnitStrides`, a stride that is only known at run time may be assumed to be one
/// element. The plan's builder is left at the end of the body.
llvm::Error importLoop(LoopPlan &plan, bool assumeUnitStrides);

/// The same for a nest that is to be reordered, in which some conditions have known outcomes. A
/// memset or memcpy becomes a `Call`.
llvm::Error importNest(LoopPlan &plan, const llvm::DenseMap<llvm::Value *, bool> &outcomes);

} // namespace lanewise::vectorize
