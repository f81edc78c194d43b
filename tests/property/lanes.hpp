// What lane-wise operations mean, poison included.
#pragma once

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <stdexcept>

namespace llvm {
class Instruction;
} // namespace llvm

namespace lanewise::property {

/// The bits of an integer, a float or a pointer. Nothing for poison.
using Lane = std::optional<llvm::APInt>;
/// A scalar has one.
using Lanes = llvm::SmallVector<Lane, 8>;

struct UndefinedBehaviour : std::runtime_error {
  using std::runtime_error::runtime_error;
};

llvm::APFloat asFloat(const llvm::APInt &bits);

/// One lane of an arithmetic instruction, a cast, a comparison or an intrinsic of that kind. Throws
/// `std::logic_error` for one that it does not know.
Lane computeLane(const llvm::Instruction &instruction, llvm::ArrayRef<Lane> operands);

/// One step of a reduction intrinsic.
llvm::APInt combine(unsigned reduction, const llvm::APInt &total, const llvm::APInt &term);

} // namespace lanewise::property
