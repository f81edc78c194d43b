//     v = t[k];            v = k == 2 ? t[2] : k == 1 ? t[1] : t[0];
//     t[k] = v;            t[0] = k == 0 ? v : t[0];  t[1] = k == 1 ? v : t[1];  ...
//
// An index must be within the array, so it is one of those that are tried. The array's address goes
// nowhere else, so nothing can see the extra stores.
#include "vectorize/loop/hints.hpp"
#include "vectorize/normalize/normalize.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include <numeric>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// A load or a store at `constant` bytes into the array, plus multiples of some indices.
struct Element {
  /// The unit in which the indices move it.
  std::int64_t pitch() const {
    std::int64_t unit = 0;
    for (const APInt &scale : make_second_range(indices))
      unit = std::gcd(unit, scale.getSExtValue());
    return unit;
  }

  std::int64_t bytes() const {
    return access->getDataLayout().getTypeStoreSize(getLoadStoreType(access)).getFixedValue();
  }

  Instruction *access;
  SmallMapVector<Value *, APInt, 4> indices;
  APInt constant;
};

class Expander {
public:
  Expander(AllocaInst &array, std::int64_t bytes, const LoopInfo &loops)
      : array_(array), bytes_(bytes), loops_(loops) {}

  /// Returns the loop whose iterations each have the array to themselves, or null.
  Loop *run() {
    if (!visit({&array_, {}, APInt(64, 0)}) || varying_.empty())
      return nullptr;
    // The array of a pragma's clause is made ahead of its loop.
    if (Loop *loop = loops_.getLoopFor(varying_.front().access->getParent());
        loop && loop->isAnnotatedParallel())
      home_ = loop;
    if (!home_ || !home_->isInnermost())
      return nullptr;
    // Each place that an access may have costs a compare and a select.
    constexpr std::int64_t maxPlaces = 16;
    constexpr std::int64_t maxSelects = 96;
    std::int64_t selects = 0;
    for (const Element &element : varying_) {
      const std::int64_t pitch = element.pitch();
      if (!home_->contains(element.access) || pitch == 0 || bytes_ / pitch > maxPlaces ||
          pitch < element.bytes() || pitch > bytes_ || !element.constant.isSignedIntN(32))
        return nullptr;
      selects += bytes_ / pitch;
    }
    if (selects > maxSelects)
      return nullptr;
    // One access may be the index of another.
    for (const Element &element : varying_)
      expand(element);
    for (const Element &element : varying_)
      if (Value *value = loaded_.lookup(element.access))
        element.access->replaceAllUsesWith(value);
    SmallVector<WeakTrackingVH> addresses;
    for (const Element &element : varying_) {
      addresses.emplace_back(getLoadStorePointerOperand(element.access));
      element.access->eraseFromParent();
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(addresses);
    addTechnique(*home_, "private array");
    return home_;
  }

private:
  bool visit(const Element &pointer) {
    return all_of(pointer.access->uses(), [&](const Use &use) {
      Element next = pointer;
      next.access = cast<Instruction>(use.getUser());
      if (const auto *address = dyn_cast<GetElementPtrInst>(next.access))
        return address->getType()->isPointerTy() &&
               address->collectOffset(array_.getDataLayout(), 64, next.indices, next.constant) &&
               visit(next);
      if (next.access->isLifetimeStartOrEnd()) {
        if (cast<IntrinsicInst>(next.access)->getIntrinsicID() == Intrinsic::lifetime_start)
          home_ = loops_.getLoopFor(next.access->getParent());
        return true;
      }
      if (next.access->isVolatile() || next.access->isAtomic())
        return false;
      if (const auto *block = dyn_cast<MemIntrinsic>(next.access))
        return pointer.indices.empty() && isa<ConstantInt>(block->getLength());
      if (!isa<LoadInst>(next.access) && (!isa<StoreInst>(next.access) || use.getOperandNo() == 0))
        return false;
      if (!pointer.indices.empty())
        varying_.push_back(next);
      return true;
    });
  }

  void expand(const Element &element) {
    IRBuilder<> ir(element.access);
    const std::int64_t pitch = element.pitch();
    const std::int64_t constant = element.constant.getSExtValue();
    const std::int64_t firstIndex = divideCeilSigned(-constant, pitch);
    Value *index = ir.getInt32(0);
    for (const auto &[term, scale] : element.indices)
      index = ir.CreateAdd(ir.CreateMul(ir.CreateSExtOrTrunc(term, ir.getInt32Ty()),
                                        ir.getInt32(scale.getSExtValue() / pitch)),
                           index);
    Type *type = getLoadStoreType(element.access);
    Value *chosen = nullptr;
    for (std::int64_t place = firstIndex; constant + place * pitch + element.bytes() <= bytes_;
         ++place) {
      Value *address = ir.CreateInBoundsPtrAdd(&array_, ir.getInt64(constant + place * pitch));
      Value *isHere = ir.CreateICmpEQ(index, ir.getInt32(place));
      Value *old = ir.CreateAlignedLoad(type, address, Align(1));
      if (isa<StoreInst>(element.access))
        ir.CreateAlignedStore(ir.CreateSelect(isHere, element.access->getOperand(0), old), address,
                              Align(1));
      else
        chosen = chosen ? ir.CreateSelect(isHere, old, chosen) : old;
    }
    if (isa<LoadInst>(element.access))
      loaded_[element.access] = chosen ? chosen : PoisonValue::get(type);
  }

  AllocaInst &array_;
  std::int64_t bytes_;
  const LoopInfo &loops_;
  /// The loop in each of whose iterations the array starts anew.
  Loop *home_ = nullptr;
  SmallVector<Element, 2> varying_;
  DenseMap<const Instruction *, Value *> loaded_;
};

} // namespace

PreservedAnalyses expandPrivateArrays(const PassContext &pass) {
  constexpr std::uint64_t maxBytes = 256;
  SmallVector<AllocaInst *> arrays;
  for (Instruction &instruction : pass.function.getEntryBlock())
    if (auto *array = dyn_cast<AllocaInst>(&instruction))
      arrays.push_back(array);
  bool changed = false;
  for (AllocaInst *array : arrays)
    if (const auto size = array->getAllocationSize(pass.function.getDataLayout());
        size && size->isFixed() && size->getFixedValue() <= maxBytes)
      if (const Loop *home =
              Expander(*array, size->getFixedValue(), pass.get<LoopAnalysis>()).run()) {
        pass.remark(*home, "an array of " + Twine(size->getFixedValue()) + " bytes")
            .addTechnique("private array");
        changed = true;
      }
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
