// Makes a recipe of each instruction, or refuses it.
#include "vectorize/analysis/importer.hpp"
#include "vectorize/report/call_hint.hpp"
#include "vectorize/target/vector_math.hpp"

#include "vectorize/plan/wide_products.hpp"
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool fitsInLane(const Type *type) {
  return type->isIntegerTy() || type->isHalfTy() || type->isFloatTy() || type->isDoubleTy() ||
         (type->isPointerTy() && type->getPointerAddressSpace() == 0);
}

/// Such a call is the cause of the pairs and vectors around it, which the source does not show.
const CallBase *callOnPairsIn(const Loop &loop) {
  const auto isPair = [](const Value *value) {
    const auto *vector = dyn_cast<FixedVectorType>(value->getType());
    return value->getType()->isStructTy() || (vector && vector->getNumElements() == 2);
  };
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      if (const auto *call = dyn_cast<CallBase>(&instruction);
          call && !isa<IntrinsicInst>(call) && (isPair(call) || any_of(call->args(), isPair)))
        return call;
  return nullptr;
}

std::string theCall(const CallBase &call) {
  if (isComplexArithmetic(call))
    return "the library call for the complex product or quotient" + onLine(&call);
  if (call.isInlineAsm())
    return "the assembly" + onLine(&call);
  const Function *callee = call.getCalledFunction();
  StringRef name = callee ? callee->getName() : "a function pointer";
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  return "the call to " + name.str() + onLine(&call);
}

/// Whether a vector of the source can be one wide lane.
bool fitsInWideLane(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector && vector->getNumElements() > 1 && isPowerOf2_32(vector->getNumElements()) &&
         !type->isPtrOrPtrVectorTy() && fitsInLane(type->getScalarType()) &&
         is_contained({1U, 8U, 16U, 32U, 64U}, laneBits(type));
}

/// Wide lanes are never idle, so their loop has no branches.
bool mayHaveWideLanes(const Loop &loop) { return loop.getNumBlocks() == 1 && !callOnPairsIn(loop); }

Error checkTypes(const Instruction &instruction, const Loop &loop, bool &hasWideLanes) {
  SmallVector<Type *, 4> types{instruction.getType()};
  for (const Value *operand : instruction.operands())
    types.push_back(operand->getType());
  for (const Type *type : types) {
    if (fitsInLane(type) || type->isVoidTy())
      continue;
    if (fitsInWideLane(type) && (hasWideLanes || mayHaveWideLanes(loop))) {
      hasWideLanes = true;
      continue;
    }
    if (const CallBase *call = callOnPairsIn(loop))
      return refuse(Refusal::UnsupportedType,
                    theCall(*call) + " passes several values as one, which no vector lane holds",
                    hintOn(*call));
    if (type->isVectorTy())
      return refuse(Refusal::UnsupportedType,
                    "it already works on vectors, in a form that cannot be widened",
                    "write it on single elements, and Lanewise will choose the width");
    std::string name;
    raw_string_ostream(name) << *type;
    return refuse(Refusal::UnsupportedType,
                  "no vector lane holds the " + name + " value" + onLine(&instruction),
                  "use integers, pointers, float or double");
  }
  return Error::success();
}

/// Whether the call only tells the optimizer something, so that it can be left out.
bool isHint(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && is_contained({Intrinsic::assume, Intrinsic::experimental_noalias_scope_decl,
                               Intrinsic::sideeffect, Intrinsic::prefetch, Intrinsic::donothing},
                              call->getIntrinsicID());
}

Details detailsOf(Instruction &instruction) {
  Details details{.origin = &instruction};
  if (isa<FPMathOperator>(instruction))
    details.math = instruction.getFastMathFlags();
  return details;
}

} // namespace

Recipe *Importer::importOffsets(GetElementPtrInst &address) {
  SmallMapVector<Value *, APInt, 4> indices;
  APInt constant(64, 0);
  address.collectOffset(plan_.analyses.layout, 64, indices, constant);
  Recipe *pointer = valueOf(address.getPointerOperand());
  for (const auto &[index, scale] : indices)
    pointer = build_.offset(pointer, build_.resize(valueOf(index), 64, /*isSigned=*/true),
                            scale.getSExtValue());
  return build_.offset(pointer, build_.index(constant.getSExtValue()));
}

Recipe *Importer::importOverflow(ExtractValueInst &field) {
  const auto *call = cast<WithOverflowInst>(field.getAggregateOperand());
  Recipe *left = valueOf(call->getLHS());
  Recipe *right = valueOf(call->getRHS());
  const Op op = *opOfInstruction(call->getBinaryOp());
  return field.getIndices().front() == 0 ? build_.binary(op, left, right)
                                         : overflows(build_, op, call->isSigned(), left, right);
}

Expected<Recipe *> Importer::importCall(CallInst &call, Recipe *mask) {
  const Function *callee = call.getCalledFunction();
  if (call.isLifetimeStartOrEnd())
    return refuse(Refusal::SideEffect, "its iterations share a local array or structure",
                  "use scalar variables, or index the array only by constants");
  const bool isTaken = takesBlockMoves_ && isa<MemSetInst, MemCpyInst>(call) && !call.isVolatile();
  if (!isTaken && (!callee || !call.doesNotAccessMemory() || call.mayHaveSideEffects() ||
                   call.isConvergent() || call.hasOperandBundles()))
    return refuse(Refusal::SideEffect, theCall(call) + " may read or write memory", hintOn(call));
  Recipes arguments;
  for (Value *argument : call.args())
    arguments.push_back(valueOf(argument));
  Details details = detailsOf(call);

  const Intrinsic::ID id = call.getIntrinsicID();
  const auto widensWith = [&](const auto &argument) {
    return !isVectorIntrinsicWithScalarOpAtArg(id, argument.index(), nullptr) ||
           plan_.isInvariant(argument.value());
  };
  const bool isOfTarget = call.getType()->isVectorTy() && callee && callee->isTargetIntrinsic();
  if (isOfTarget || ((isTriviallyVectorizable(id) || id == Intrinsic::arithmetic_fence) &&
                     mathFunctionOf(call).empty() && all_of(enumerate(arguments), widensWith))) {
    details.code = id;
    return build_.make(Op::Intrinsic, call.getType(), arguments, details);
  }
  Recipe *recipe = build_.make(Op::Call, call.getType(), arguments, details);
  recipe->setMask(mask);
  return recipe;
}

Expected<Recipe *> Importer::importInstruction(Instruction &instruction, Recipe *mask) {
  if (isHint(instruction))
    return nullptr;
  // Each field of an arithmetic result with its overflow flag is computed where it is extracted.
  if (isa<WithOverflowInst>(instruction) && fitsInLane(instruction.getOperand(0)->getType()) &&
      all_of(instruction.users(), IsaPred<ExtractValueInst>))
    return nullptr;
  if (auto *field = dyn_cast<ExtractValueInst>(&instruction);
      field && isa<WithOverflowInst>(field->getAggregateOperand()) && fitsInLane(field->getType()))
    return importOverflow(*field);
  if (Error error = checkTypes(instruction, plan_.loop, plan_.hasWideLanes))
    return error;
  if (Recipe *induction = importInduction(instruction))
    return induction;

  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    if (!loops_.isLoopHeader(phi->getParent()))
      return blend(*phi);
    const BasicBlock *entry = loops_.getLoopFor(phi->getParent())->getLoopPreheader();
    Recipe *carried = build_.phi(build_.region(), valueOf(phi->getIncomingValueForBlock(entry)));
    // Only a nest needs to find its phis again.
    carried->details.origin = takesBlockMoves_ ? phi : nullptr;
    return carried;
  }
  if (isa<LoadInst, StoreInst>(instruction))
    return importAccess(instruction, mask);
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return importCall(*call, mask);
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return importOffsets(*address);

  Recipes operands;
  for (Value *operand : instruction.operands())
    operands.push_back(valueOf(operand));
  if (const auto *compare = dyn_cast<CmpInst>(&instruction))
    return build_.compare(compare->getPredicate(), operands[0], operands[1]);
  if (isa<SelectInst>(instruction)) {
    Details details;
    details.math.setNoSignedZeros(isa<FPMathOperator>(instruction) &&
                                  instruction.hasNoSignedZeros());
    return build_.make(Op::Select, instruction.getType(), operands, details);
  }
  if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction))
    return build_.shuffle(operands[0], operands[1], shuffle->getShuffleMask());
  if (isa<ExtractElementInst, InsertElementInst>(instruction))
    return build_.make(isa<ExtractElementInst>(instruction) ? Op::Extract : Op::Insert,
                       instruction.getType(), operands);
  std::optional<Op> op = opOfInstruction(instruction.getOpcode());
  if (!op)
    return refuse(Refusal::SideEffect,
                  "its " + Twine(instruction.getOpcodeName()) + onLine(&instruction) +
                      " must run one iteration at a time",
                  "move it out of the loop");

  Details details = detailsOf(instruction);
  details.nonNegative = isa<ZExtInst>(instruction) && instruction.hasNonNeg();
  if (op == Op::UIToFP && instruction.hasNonNeg())
    op = Op::SIToFP;
  details.disjoint = op == Op::Or && operands[0]->bits() > 1 &&
                     cast<PossiblyDisjointInst>(instruction).isDisjoint();
  if (details.disjoint)
    op = Op::Add;
  Recipe *recipe = build_.make(*op, instruction.getType(), operands, details);
  if (recipe->details.origin == &instruction && !recipe->isSpeculatable())
    recipe->setMask(mask);
  return recipe;
}

} // namespace lanewise::vectorize
