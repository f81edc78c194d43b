#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace lanewise::vectorize {

/// An IR pass that gives the x86 back end scalar stores for masked stores of one known lane.
llvm::Pass *createOneLaneStoresPass();

} // namespace lanewise::vectorize
