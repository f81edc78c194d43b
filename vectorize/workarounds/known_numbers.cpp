//     maximumnum(x, fmax(y, 2))        =>        maximumnum(fence(x), fence(fmax(y, 2)))
//
// With AVX-512, if LLVM 22's back end knows that one scalar operand is no NaN, it orders the two
// with `vfpclass`, and so that a NaN in the other one wins.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;

namespace lanewise::vectorize {

bool fenceKnownNumber(Instruction &instruction, Destination /*destination*/) {
  if (!asIntrinsic(instruction, Intrinsic::minimumnum) &&
      !asIntrinsic(instruction, Intrinsic::maximumnum))
    return false;
  // A constant has a rule of its own. Vectors count, since one may become a scalar.
  const auto arguments = cast<CallBase>(instruction).args();
  if (any_of(arguments, [](const Use &argument) { return isa<Constant>(argument); }))
    return false;
  bool changed = false;
  for (Use &argument : arguments)
    changed |= fence(argument);
  return changed;
}

} // namespace lanewise::vectorize
