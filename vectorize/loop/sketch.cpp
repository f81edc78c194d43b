#include "vectorize/loop/sketch.hpp"

#include "vectorize/passes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace lanewise::vectorize {

Sketch::Sketch(const PassContext &pass, ArrayRef<Type *> parameters)
    : pass_(pass), module_("", pass.function.getContext()) {
  LLVMContext &context = module_.getContext();
  module_.setTargetTriple(pass.function.getParent()->getTargetTriple());
  module_.setDataLayout(pass.function.getDataLayout());
  function_ = Function::Create(FunctionType::get(Type::getVoidTy(context), parameters, false),
                               GlobalValue::ExternalLinkage, "", module_);
  // Otherwise LLVM would set up another subtarget.
  function_->setAttributes(
      AttributeList::get(context, pass.function.getAttributes().getFnAttrs(), {}, {}));
  BasicBlock::Create(context, "", function_);
}

Sketch::~Sketch() { pass_.analyses.clear(*function_, ""); }

void Sketch::returnUsing(IRBuilderBase &ir, ArrayRef<Value *> values) {
  const SmallVector<Type *> types(map_range(values, std::mem_fn(&Value::getType)));
  ir.CreateCall(InlineAsm::get(FunctionType::get(ir.getVoidTy(), types, false), "",
                               join(SmallVector<StringRef>(types.size(), "X"), ","),
                               /*hasSideEffects=*/true),
                values);
  ir.CreateRetVoid();
}

bool Sketch::improve(StringRef name, function_ref<PreservedAnalyses(const PassContext &)> run) {
  const vectorize::Pass &pass = *findPass(name);
  if (!isEnabled(pass, pass_.setup.disabled))
    return false;
  Remarks unheard;
  const PassContext own{pass.shortName(), *function_, pass_.analyses, pass_.setup, unheard};
  const PreservedAnalyses preserved = run ? run(own) : pass.run(own);
  pass_.analyses.invalidate(*function_, preserved);
  return !preserved.areAllPreserved();
}

} // namespace lanewise::vectorize
