// A bound parameter's uses become a constant, or the address of a constant array, ahead of all
// passes:
//
//     define i32 @f(i32 %a, i32 %d) {         define i32 @f(i32 %a, i32 %d) {
//       %q = sdiv i32 %a, %d             =>     %q = sdiv i32 %a, 7
//
// Only the host has promised these values, so calls from within the module go to a general copy.
#include "jit/frontend/specialization.hpp"

#include "support/failure.hpp"
#include "support/number.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

/// A complex number counts as its two parts, and a wide integer as its two words. A struct is
/// bytes.
llvm::Type *unitOf(LLVMContext &context, Kind kind) {
  switch (partOf(kind)) {
  case Kind::Float16:
    return llvm::Type::getHalfTy(context);
  case Kind::BFloat16:
    return llvm::Type::getBFloatTy(context);
  case Kind::Float32:
    return llvm::Type::getFloatTy(context);
  case Kind::Float64:
    return llvm::Type::getDoubleTy(context);
  default:
    return IntegerType::get(context, 8 * std::clamp<std::size_t>(sizeOf(kind), 1, 8));
  }
}

Constant *arrayOf(LLVMContext &context, Kind kind, const Kernel::Constant &constant) {
  llvm::Type *unit = unitOf(context, kind);
  return ConstantDataArray::getRaw(toStringRef(constant.bytes),
                                   8 * constant.bytes.size() / unit->getScalarSizeInBits(), unit);
}

Constant *addressOf(Constant *array, Argument &argument) {
  auto *global = new GlobalVariable(*argument.getParent()->getParent(), array->getType(), true,
                                    GlobalValue::PrivateLinkage, array, argument.getName());
  // The source may assume more alignment than the type's.
  global->setAlignment(std::max(Align(64), argument.getParamAlign().valueOrOne()));
  return global;
}

/// Binds an argument that has the parameter's bytes from `offset` on, or points to them.
bool bind(Argument &argument, const Type &type, const Kernel::Constant &constant, unsigned offset) {
  Function &function = *argument.getParent();
  Constant *array = arrayOf(argument.getContext(), type.kind, constant);
  if (argument.hasByValAttr() && !type.indirection) {
    // The function may write to this copy, which is its own.
    IRBuilder<>(&*function.getEntryBlock().begin()).CreateStore(array, &argument);
    return true;
  }
  Constant *value = nullptr;
  if (type.indirection)
    value = addressOf(array, argument);
  else if (type.kind == Kind::Bool)
    value = ConstantInt::getBool(argument.getContext(), constant.bytes.front());
  else
    value = ConstantFoldLoadFromConst(array, argument.getType(), APInt(64, offset),
                                      function.getDataLayout());
  if (!value || value->getType() != argument.getType())
    return false;
  argument.replaceAllUsesWith(value);
  return true;
}

/// C's calling convention adds and splits parameters, so there only the names agree.
bool bindByName(Function &function, const Parameter &parameter, const Kernel::Constant &constant) {
  const auto bindPiece = [&](const char *suffix, unsigned offset) {
    auto *argument =
        dyn_cast_or_null<Argument>(function.getValueSymbolTable()->lookup(parameter.name + suffix));
    return argument && bind(*argument, parameter.type, constant, offset);
  };
  return bindPiece("", 0) || bindPiece(".coerce", 0) ||
         (bindPiece(".coerce0", 0) && bindPiece(".coerce1", 8));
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
      if (translation.fromIr
              ? !bind(*function.getArg(constant.position), parameter.type, constant, 0)
              : !bindByName(function, parameter, constant))
        return fail(ErrorCode::CompileError, "cannot bind '" + parameter.name + "' of " +
                                                 kernel.signature.name +
                                                 "; declare it by name in a prototype");
    }
  }
  return llvm::Error::success();
}

} // namespace lanewise::jit
