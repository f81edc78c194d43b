#include "jit/math/term.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cmath>

using namespace llvm;

namespace lanewise::jit::math {
namespace {

Term binary(Instruction::BinaryOps onIntegers, Instruction::BinaryOps onFloats, Term left,
            Term right) {
  const Term model = left.value() ? left : right;
  return model.with(model.ir().CreateBinOp(model.type()->isFPOrFPVectorTy() ? onFloats : onIntegers,
                                           left.like(model).value(), right.like(model).value()));
}

Term bitwise(Instruction::BinaryOps code, Term left, Term right) {
  return binary(code, code, left, right);
}

Term compare(CmpInst::Predicate onIntegers, CmpInst::Predicate onFloats, Term left, Term right) {
  const Term model = left.value() ? left : right;
  return model.with(model.ir().CreateCmp(model.type()->isFPOrFPVectorTy() ? onFloats : onIntegers,
                                         left.like(model).value(), right.like(model).value()));
}

Term intrinsic(Intrinsic::ID id, ArrayRef<Term> operands) {
  const Term model = *find_if(operands, std::mem_fn(&Term::value));
  SmallVector<Value *, 3> values;
  for (const Term &operand : operands)
    values.push_back(operand.like(model).value());
  CallInst *call = model.ir().CreateIntrinsic(model.type(), id, values);
  // LLVM folds a root with the host's, which is exact too.
  Constant *folded = ConstantFoldInstruction(call, call->getDataLayout());
  if (!folded)
    return model.with(call);
  call->eraseFromParent();
  return model.with(folded);
}

/// The lanes' bits as one integer take fewer instructions than a reduction, but for NEON.
Value *anyLane(Term condition) {
  IRBuilder<> &ir = condition.ir();
  const auto *vector = dyn_cast<FixedVectorType>(condition.type());
  if (!vector)
    return condition.value();
  if (const auto *known = dyn_cast<Constant>(condition.value()))
    return ir.getInt1(!known->isNullValue());
  if (condition.site().target.neon)
    return ir.CreateOrReduce(condition.value());
  return ir.CreateIsNotNull(
      ir.CreateBitCast(condition.value(), ir.getIntNTy(vector->getNumElements())));
}

} // namespace

IRBuilder<> &Term::ir() const { return site_->ir; }

Term Term::like(const Term &model) const {
  if (value_)
    return *this;
  return model.with(model.type()->isFPOrFPVectorTy()
                        ? ConstantFP::get(model.type(), literal_)
                        : ConstantInt::getSigned(model.type(), std::llround(literal_)));
}

Term Term::integer(std::uint64_t number) const { return with(ConstantInt::get(type(), number)); }

Term operator+(Term left, Term right) {
  return binary(Instruction::Add, Instruction::FAdd, left, right);
}
Term operator-(Term left, Term right) {
  return binary(Instruction::Sub, Instruction::FSub, left, right);
}
Term operator*(Term left, Term right) {
  return binary(Instruction::Mul, Instruction::FMul, left, right);
}
Term operator/(Term left, Term right) {
  return binary(Instruction::UDiv, Instruction::FDiv, left, right);
}
Term operator-(Term x) { return x.with(x.ir().CreateFNeg(x.value())); }
Term operator&(Term left, Term right) { return bitwise(Instruction::And, left, right); }
Term operator|(Term left, Term right) { return bitwise(Instruction::Or, left, right); }
Term operator^(Term left, Term right) { return bitwise(Instruction::Xor, left, right); }
Term operator~(Term x) { return x.with(x.ir().CreateNot(x.value())); }
Term operator<<(Term left, Term right) { return bitwise(Instruction::Shl, left, right); }
Term operator>>(Term left, Term right) { return bitwise(Instruction::LShr, left, right); }
Term operator<(Term left, Term right) {
  return compare(CmpInst::ICMP_ULT, CmpInst::FCMP_OLT, left, right);
}
Term operator>(Term left, Term right) {
  return compare(CmpInst::ICMP_UGT, CmpInst::FCMP_OGT, left, right);
}
Term equal(Term left, Term right) {
  return compare(CmpInst::ICMP_EQ, CmpInst::FCMP_OEQ, left, right);
}

Term select(Term condition, Term chosen, Term otherwise) {
  const Term model = chosen.value() ? chosen : otherwise;
  return model.with(model.ir().CreateSelect(condition.value(), chosen.like(model).value(),
                                            otherwise.like(model).value()));
}

Term fma(Term left, Term right, Term addend) {
  return intrinsic(Intrinsic::fma, {left, right, addend});
}
Term abs(Term x) { return intrinsic(Intrinsic::fabs, x); }
Term sqrt(Term x) { return intrinsic(Intrinsic::sqrt, x); }
Term copysign(Term size, Term sign) { return intrinsic(Intrinsic::copysign, {size, sign}); }
Term isInteger(Term x) { return equal(intrinsic(Intrinsic::trunc, x), x); }
Term isInfinite(Term x) { return equal(abs(x), INFINITY); }
Term isFinite(Term x) { return abs(x) < INFINITY; }
Term isNan(Term x) { return ~equal(x, x); }
Term hasSignBit(Term x) { return x.with(x.ir().CreateIsNeg(bitsOf(x).value())); }
Term atMost(Term x, Term limit) { return select(limit < x, limit, x); }
Term atLeast(Term x, Term limit) { return select(limit > x, limit, x); }

Term bitsOf(Term x) {
  Type *lane = x.ir().getIntNTy(x.type()->getScalarSizeInBits());
  return x.with(x.ir().CreateBitCast(x.value(), x.type()->getWithNewType(lane)));
}

Term fromBits(Term bits) {
  Type *lane = bits.isDouble() ? bits.ir().getDoubleTy() : bits.ir().getFloatTy();
  return bits.with(bits.ir().CreateBitCast(bits.value(), bits.type()->getWithNewType(lane)));
}

Term flipSign(Term x, Term bits) {
  return fromBits(bitsOf(x) ^ (bits & bitsOf(Term(-0.0).like(x))));
}

Terms rarely(Term condition, const Terms &usual, function_ref<Terms()> repair) {
  const auto merged = [&] {
    Terms values = repair();
    for (auto [value, plain] : zip_equal(values, usual))
      value = select(condition, value, plain);
    return values;
  };
  Value *isNeeded = anyLane(condition);
  if (const auto *known = dyn_cast<Constant>(isNeeded))
    return known->isNullValue() ? usual : merged();

  IRBuilder<> &ir = condition.ir();
  Instruction *next = &*ir.GetInsertPoint();
  BasicBlock *head = next->getParent();
  Instruction *end = SplitBlockAndInsertIfThen(
      isNeeded, next, false, MDBuilder(ir.getContext()).createUnlikelyBranchWeights());
  ir.SetInsertPoint(end);
  Terms values = merged();
  ir.SetInsertPoint(next);
  for (auto [value, plain] : zip_equal(values, usual)) {
    PHINode *phi = ir.CreatePHI(value.type(), 2);
    phi->addIncoming(plain.value(), head);
    phi->addIncoming(value.value(), end->getParent());
    value = value.with(phi);
  }
  return values;
}

Function *defineOnce(const Site &caller, const Twine &name, FunctionType *type,
                     function_ref<Terms(const Terms &)> body) {
  const Function &model = *caller.ir.GetInsertBlock()->getParent();
  Module &module = *caller.ir.GetInsertBlock()->getModule();
  auto *function = cast<Function>(module.getOrInsertFunction(name.str(), type).getCallee());
  if (!function->isDeclaration())
    return function;
  function->setLinkage(GlobalValue::InternalLinkage);
  function->setDoesNotThrow();
  for (const char *key : {"target-cpu", "target-features", "prefer-vector-width"})
    if (model.hasFnAttribute(key))
      function->addFnAttr(model.getFnAttribute(key));

  LLVMContext &context = module.getContext();
  Value *result = PoisonValue::get(type->getReturnType());
  ReturnInst *end = ReturnInst::Create(context, result, BasicBlock::Create(context, "", function));
  Site site(end, caller.target);
  Terms arguments;
  for (Argument &argument : function->args())
    arguments.emplace_back(site, &argument);
  const Terms results = body(arguments);
  for (const auto [index, part] : enumerate(results)) {
    if (results.size() == 1)
      result = part.value();
    else if (result->getType()->isVectorTy())
      result = site.ir.CreateInsertElement(result, part.value(), index);
    else
      result = site.ir.CreateInsertValue(result, part.value(), index);
  }
  end->setOperand(0, result);
  return function;
}

} // namespace lanewise::jit::math
