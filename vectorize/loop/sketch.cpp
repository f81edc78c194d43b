#include "vectorize/loop/sketch.hpp"

#include "vectorize/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace lanewise::vectorize {

Sketch::Sketch(const PassContext &pass, ArrayRef<Value *> inputs)
    : pass_(pass), module_("", pass.function.getContext()) {
  const DataLayout &layout = pass.function.getDataLayout();
  module_.setTargetTriple(pass.function.getParent()->getTargetTriple());
  module_.setDataLayout(layout);
  // Pointers keep their objects and their distances, for what alias analysis can tell.
  const auto baseOf = [&](const Value *input, APInt &offset) {
    return input->getType()->isPointerTy()
               ? input->stripAndAccumulateConstantOffsets(layout, offset, true)
               : input;
  };
  SetVector<const Value *> parameters;
  for (const Value *input : inputs) {
    APInt offset(64, 0);
    parameters.insert(baseOf(input, offset));
    parameters.insert(getUnderlyingObject(baseOf(input, offset)));
  }
  IRBuilder<> ir(module_.getContext());
  const auto isMoved = [](const Value *value) { return getUnderlyingObject(value) != value; };
  const auto types = map_to_vector(parameters, [&](const Value *value) -> Type * {
    return isMoved(value) ? ir.getInt64Ty() : value->getType();
  });
  function_ = Function::Create(FunctionType::get(ir.getVoidTy(), types, false),
                               GlobalValue::ExternalLinkage, "", module_);
  // Otherwise LLVM would set up another subtarget.
  function_->setAttributes(
      AttributeList::get(ir.getContext(), pass.function.getAttributes().getFnAttrs(), {}, {}));
  ir.SetInsertPoint(BasicBlock::Create(ir.getContext(), "", function_));
  for (auto [value, parameter] : zip_equal(parameters, function_->args())) {
    standIns_[value] = &parameter;
    if (parameter.getType()->isPointerTy() && isIdentifiedObject(value))
      parameter.addAttr(Attribute::NoAlias);
  }
  for (const Value *value : make_filter_range(parameters, isMoved))
    if (Value *object = standIns_.lookup(getUnderlyingObject(value));
        object && object->getType()->isPointerTy())
      standIns_[value] = ir.CreatePtrAdd(object, standIns_[value]);
    else
      standIns_[value] = ir.CreateIntToPtr(standIns_[value], value->getType());
  for (const Value *input : inputs)
    if (APInt offset(64, 0); !standIns_.contains(input)) {
      Value *base = standIns_[baseOf(input, offset)];
      standIns_[input] = ir.CreatePtrAdd(base, ir.getInt(offset));
    }
}

Sketch::~Sketch() { pass_.analyses.clear(*function_, ""); }

bool Sketch::improve(StringRef name) {
  const vectorize::Pass &pass = *findPass(name);
  if (!isEnabled(pass, pass_.setup.disabled))
    return false;
  Remarks unheard;
  const PreservedAnalyses preserved =
      pass.run({pass.shortName(), *function_, pass_.analyses, pass_.setup, unheard});
  pass_.analyses.invalidate(*function_, preserved);
  return !preserved.areAllPreserved();
}

} // namespace lanewise::vectorize
