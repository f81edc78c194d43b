#pragma once

#include "vectorize/loop/loop_plan.hpp"

#include <memory>

namespace lanewise::vectorize {

/// Runs every stage that does not depend on a width. `imported` sees the plan while it is still
/// the scalar loop. The error is a `Refused`.
llvm::Expected<std::unique_ptr<LoopPlan>>
analyzeLoop(llvm::Loop &loop, const Analyses &analyses, bool assumeUnitStrides,
            llvm::function_ref<void(const LoopPlan &)> imported);

} // namespace lanewise::vectorize
