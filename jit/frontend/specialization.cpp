// A bound parameter's uses become a constant, or the address of a constant array, ahead of all
// passes:
//
//     define i32 @f(i32 %a, i32 %d) {         define i32 @f(i32 %a, i32 %d) {
//       %q = sdiv i32 %a, %d             =>     %q = sdiv i32 %a, 7
//
// Only the host has promised these values, so calls from within the module go to a general copy.
#include "jit/frontend/specialization.hpp"

#include "support/failure.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

Constant *arrayOf(LLVMContext &context, Kind kind, const Kernel::Constant &constant) {
  const std::size_t count = constant.count;
  llvm::Type *element = IntegerType::get(context, 8 * constant.bytes.size() / count);
  if (kind == Kind::Float32 || kind == Kind::Float64)
    element =
        kind == Kind::Float32 ? llvm::Type::getFloatTy(context) : llvm::Type::getDoubleTy(context);
  return ConstantDataArray::getRaw(toStringRef(constant.bytes), count, element);
}

Constant *valueFor(Argument &argument, const Type &type, const Kernel::Constant &constant) {
  Constant *array = arrayOf(argument.getContext(), type.kind, constant);
  if (type.kind == Kind::Bool && !type.indirection)
    return ConstantInt::getBool(argument.getContext(), constant.bytes.front());
  if (!type.indirection)
    return array->getAggregateElement(0U);
  auto *global = new GlobalVariable(*argument.getParent()->getParent(), array->getType(), true,
                                    GlobalValue::PrivateLinkage, array, argument.getName());
  // The source may assume more alignment than the type's.
  global->setAlignment(std::max(Align(64), argument.getParamAlign().valueOrOne()));
  return global;
}

} // namespace

llvm::Error specialize(llvm::Module &module, const Translation &translation) {
  for (const Kernel &kernel : translation.kernels) {
    Function &function = *module.getFunction(kernel.symbol);
    if (!kernel.constants.empty() && !function.use_empty()) {
      ValueToValueMapTy copies;
      Function *general = CloneFunction(&function, copies);
      general->setLinkage(GlobalValue::InternalLinkage);
      function.replaceAllUsesWith(general);
    }
    for (const Kernel::Constant &constant : kernel.constants) {
      const Parameter &parameter = kernel.signature.parameters[constant.position];
      // C's calling convention adds and splits parameters, so there only the names agree.
      auto *argument =
          translation.fromIr
              ? function.getArg(constant.position)
              : dyn_cast_or_null<Argument>(function.getValueSymbolTable()->lookup(parameter.name));
      Constant *value = argument ? valueFor(*argument, parameter.type, constant) : nullptr;
      if (!value || value->getType() != argument->getType())
        return fail(ErrorCode::CompileError, "cannot bind '" + parameter.name + "' of " +
                                                 kernel.signature.name +
                                                 "; declare it by name in a prototype");
      argument->replaceAllUsesWith(value);
    }
  }
  return llvm::Error::success();
}

} // namespace lanewise::jit
