// Decides whether a loop's iterations can run in any order and at once, and on what assumptions.
#include "vectorize/analysis/distance.hpp"
#include "vectorize/analysis/touches.hpp"
#include "vectorize/loop/inductions.hpp"
#include "vectorize/loop/refused.hpp"
#include "vectorize/threads/parallel_loop.hpp"
#include "vectorize/threads/threads.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize::threads {
namespace {

using Finding = std::optional<Obstacle>;

Obstacle obstacle(Refusal refusal, std::string reason, std::string hint = "") {
  return {std::string(nameOf(refusal)), std::move(reason), std::move(hint)};
}

constexpr const char *vouch =
    "if the iterations are independent, say so with #pragma omp parallel for";

class Analysis {
public:
  Analysis(Loop &loop, const PassContext &pass)
      : loop_(loop), evolution_(pass.get<ScalarEvolutionAnalysis>()), affine_(evolution_, loop),
        aliases_(loop, pass.get<AAManager>(), evolution_) {
    found.loop = &loop;
    found.length = lengthOf(loop, evolution_);
  }

  Finding run() {
    if (!found.length)
      return obstacle(Refusal::UnknownTripCount,
                      "its number of iterations is not known when it starts");
    if (Finding fault = sortPhis())
      return fault;
    if (Finding fault = gatherTouches())
      return fault;
    if (found.isPromised)
      return std::nullopt;
    if (opaque_)
      return obstacle(Refusal::SideEffect, "the call" + onLine(opaque_) + " may have effects",
                      vouch);
    constexpr size_t maxTouches = 200;
    if (touches_.size() > maxTouches)
      return obstacle(Refusal::Budget, "it has too many loads and stores to test", vouch);
    for (const auto [index, first] : enumerate(touches_))
      for (const Touch &second : drop_begin(touches_, index))
        if ((first.writes || second.writes) && !areIndependent(first, second))
          return obstacle(Refusal::Dependence,
                          "the store" + onLine((first.writes ? first : second).origin) +
                              " may touch the memory of another iteration",
                          vouch);
    append_range(found.assumptions, apart_);
    return std::nullopt;
  }

  ParallelLoop found{};

private:
  Finding sortPhis() {
    SmallPtrSet<const Value *, 4> results;
    for (PHINode &phi : loop_.getHeader()->phis()) {
      if (const SCEV *step = stepOf(phi, loop_, evolution_)) {
        found.inductions.emplace_back(&phi, step);
      } else if (auto reduction = Reduction::of(phi, loop_)) {
        found.reductions.push_back(std::move(*reduction));
        results.insert(phi.getIncomingValueForBlock(loop_.getLoopLatch()));
      } else {
        const bool isFloat = phi.getType()->isFloatingPointTy();
        return obstacle(Refusal::Recurrence, "a value needs the result of the iteration before",
                        isFloat ? "if it is a sum, use fp=relaxed to allow another order" : "");
      }
    }
    for (const PHINode &phi : loop_.getExitBlock()->phis())
      if (!results.contains(phi.getIncomingValue(0)) &&
          !loop_.isLoopInvariant(phi.getIncomingValue(0)))
        return obstacle(Refusal::Recurrence, "a value of its last iteration is used after it");
    return std::nullopt;
  }

  /// Whether the value may point into a variable of the function that iterations share.
  bool mayBeSharedLocal(const Value *value) const {
    if (!value->getType()->isPointerTy())
      return false;
    SmallVector<const Value *, 4> objects;
    getUnderlyingObjects(value, objects, nullptr, /*MaxLookup=*/0);
    return any_of(objects, [&](const Value *object) {
      return isa<AllocaInst>(object) && !isPrivate(object);
    });
  }
  bool isPrivate(const Value *object) const { return is_contained(found.privates, object); }

  /// A pragma may give each thread its own copy of a variable, of which the IR has only one.
  bool mayNeedCopy(const Instruction &instruction) const {
    const Value *pointer = getLoadStorePointerOperand(&instruction);
    return instruction.mayWriteToMemory() &&
           (any_of(instruction.operand_values(),
                   [&](const Value *each) { return mayBeSharedLocal(each); }) ||
            (pointer && loop_.isLoopInvariant(pointer) &&
             !isPrivate(getUnderlyingObject(pointer))));
  }

  static bool belongsToThread(const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return isa<AllocaInst>(instruction) || instruction.isEHPad() || instruction.mayThrow() ||
           instruction.isVolatile() || instruction.getParent()->hasAddressTaken() ||
           (call && (call->isInlineAsm() || call->hasFnAttr(Attribute::ReturnsTwice) ||
                     is_contained({Intrinsic::threadlocal_address, Intrinsic::frameaddress,
                                   Intrinsic::returnaddress, Intrinsic::vastart},
                                  call->getIntrinsicID())));
  }

  Finding gatherTouches() {
    SmallVector<Instruction *, 64> all;
    for (BasicBlock *block : loop_.blocks())
      append_range(all, make_pointer_range(*block));
    for (const Instruction *each : all)
      if (const auto *mark = dyn_cast<LifetimeIntrinsic>(each);
          mark && mark->getIntrinsicID() == Intrinsic::lifetime_start &&
          isa<AllocaInst>(mark->getArgOperand(0)))
        found.privates.insert(cast<AllocaInst>(mark->getArgOperand(0)));
    found.isPromised = getBooleanLoopAttribute(&loop_, parallelPromiseTag);
    for (Instruction *each : all) {
      if (isa<LifetimeIntrinsic>(each) && isPrivate(each->getOperand(0)))
        continue;
      if (belongsToThread(*each) || isa<LifetimeIntrinsic>(each))
        return obstacle(Refusal::SideEffect,
                        "the code" + onLine(each) + " must stay on its thread");
      found.isPromised &= !mayNeedCopy(*each);
      if (!addTouches(*each, evolution_, touches_) && !opaque_)
        opaque_ = each;
    }
    erase_if(touches_, [&](const Touch &touch) {
      const auto *base = dyn_cast<SCEVUnknown>(evolution_.getPointerBase(touch.pointer));
      return base && isPrivate(base->getValue());
    });
    return std::nullopt;
  }

  std::optional<Reach> reachOf(const Touch &touch) {
    auto [known, isNew] = reaches_.try_emplace(&touch);
    if (isNew && affine_.isAvailable(touch.bytes))
      if (const auto address = affine_.affineOf(touch.pointer, &found.assumptions))
        known->second = Reach{*address, touch.bytes};
    return known->second;
  }

  std::optional<Footprint> footprintOf(const Touch &touch) {
    if (const auto reach = reachOf(touch))
      return affine_.footprintOf(reach->address, reach->bytes);
    const auto bytes = constantOf(touch.bytes);
    return bytes ? affine_.footprintOf(touch.pointer, *bytes) : std::nullopt;
  }

  bool areIndependent(const Touch &a, const Touch &b) {
    if (&a != &b && aliases_.areApart(*a.origin, a.pointer, *b.origin, b.pointer))
      return true;
    const auto first = reachOf(a);
    const auto second = reachOf(b);
    if (evolution_.getPointerBase(a.pointer) == evolution_.getPointerBase(b.pointer)) {
      if (!first || !second)
        return false;
      const bool inStep = first->address.stride == second->address.stride;
      const auto distance =
          distanceIn(inStep ? &loop_ : nullptr, *first, *second, affine_, found.assumptions);
      if (distance && (distance->isEmpty() || (distance->low == 0 && distance->high == 0)))
        return true;
      // Only a distance that comes at run time may yet keep two parts of one array apart.
      if (distance || !inStep ||
          constantOf(evolution_.getMinusSCEV(first->address.start, second->address.start)))
        return false;
    }
    const auto here = footprintOf(a);
    const auto there = footprintOf(b);
    constexpr size_t maxTests = 64;
    if (!here || !there || apart_.size() > maxTests)
      return false;
    if (const assume::Apart fact{*here, *there, false}; !mergeInto(apart_, fact, evolution_))
      apart_.push_back(fact);
    return true;
  }

  Loop &loop_;
  ScalarEvolution &evolution_;
  AffineAnalysis affine_;
  AliasTest aliases_;
  SmallVector<Touch> touches_;
  DenseMap<const Touch *, std::optional<Reach>> reaches_;
  SmallVector<assume::Apart> apart_;
  /// The first instruction whose effects are not among the touches.
  const Instruction *opaque_ = nullptr;
};

} // namespace

std::variant<ParallelLoop, Obstacle> analyze(Loop &loop, const PassContext &pass) {
  Analysis analysis(loop, pass);
  if (Finding fault = analysis.run())
    return *fault;
  return analysis.found;
}

} // namespace lanewise::vectorize::threads
