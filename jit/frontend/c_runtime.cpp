#include "jit/frontend/c_runtime.hpp"

#include "jit/frontend/reach.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

/// The functions of libm that can fail, in their form for double.
constexpr StringLiteral failingMath =
    "acos acosh asin asinh atan atan2 atanh cos cosh erfc exp exp10 exp2 expm1 fdim fmod hypot "
    "ilogb ldexp log log10 log1p log2 logb nextafter pow remainder scalbln scalbn sin sinh sqrt "
    "tan "
    "tanh tgamma";

/// The function of libm that the instruction stands for, if that may set `errno`.
std::string failingFunctionOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (instruction.getOpcode() != Instruction::FRem && !(callee && callee->isDeclaration()))
    return {};
  const Type *type = instruction.getNumOperands() ? instruction.getOperand(0)->getType() : nullptr;
  if (!type || !(type->isFloatTy() || type->isDoubleTy() || type->isX86_FP80Ty()))
    return {};
  const StringRef suffix = type->isDoubleTy() ? "" : StringRef("fl").substr(!type->isFloatTy(), 1);
  StringRef name = callee ? callee->getName() : "fmod";
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (callee && !name.consume_back(suffix))
    return {};
  return is_contained(split(failingMath, ' '), name) ? (name + suffix).str() : "";
}

void callForEffect(Instruction &instruction, StringRef name) {
  const auto *old = dyn_cast<CallInst>(&instruction);
  const SmallVector<Value *, 2> operands(old ? old->args() : instruction.operands());
  auto *type = FunctionType::get(instruction.getType(),
                                 map_to_vector(operands, std::mem_fn(&Value::getType)), false);
  FunctionCallee callee = instruction.getModule()->getOrInsertFunction(name, type);
  // Each of the other calls has its own attribute that says that it has no effect.
  if (auto *function = dyn_cast<Function>(callee.getCallee()))
    function->removeFnAttr(Attribute::Memory);
  CallInst *call = IRBuilder<>(&instruction).CreateCall(callee, operands);
  call->addFnAttr(Attribute::NoBuiltin);
  call->setDoesNotThrow();
  instruction.replaceAllUsesWith(call);
  instruction.eraseFromParent();
}

} // namespace

void ownExitHandlers(Module &module) {
  Function *atExit = module.getFunction("atexit");
  IRBuilder<> ir(module.getContext());
  PointerType *pointer = ir.getPtrTy();
  const bool definesAtExit =
      atExit && atExit->isDeclaration() &&
      atExit->getFunctionType() == FunctionType::get(ir.getInt32Ty(), pointer, false);
  if (definesAtExit)
    module.getOrInsertGlobal("__dso_handle", ir.getInt8Ty());
  GlobalVariable *handle = module.getNamedGlobal("__dso_handle");
  if (!handle || !handle->isDeclaration())
    return;
  // The C library knows a module's handlers by this address.
  handle->setInitializer(Constant::getNullValue(handle->getValueType()));
  handle->setLinkage(GlobalValue::InternalLinkage);
  if (definesAtExit) {
    atExit->setLinkage(GlobalValue::InternalLinkage);
    ir.SetInsertPoint(BasicBlock::Create(module.getContext(), "", atExit));
    ir.CreateRet(ir.CreateCall(
        module.getOrInsertFunction("__cxa_atexit", ir.getInt32Ty(), pointer, pointer, pointer),
        {atExit->getArg(0), ConstantPointerNull::get(pointer), handle}));
  }
  Function *finish = Function::Create(FunctionType::get(ir.getVoidTy(), false),
                                      GlobalValue::InternalLinkage, "exit.handlers", module);
  ir.SetInsertPoint(BasicBlock::Create(module.getContext(), "", finish));
  ir.CreateCall(module.getOrInsertFunction("__cxa_finalize", ir.getVoidTy(), pointer), handle);
  ir.CreateRetVoid();
  appendToGlobalDtors(module, finish, /*Priority=*/65535);
}

void keepErrno(Module &module) {
  Function *location = module.getFunction("__errno_location");
  if (!location)
    return;
  const Globals users = leadingTo(*location);
  for (Function &function : module.getFunctionDefs()) {
    const auto fails = [](const Instruction &each) { return !failingFunctionOf(each).empty(); };
    if (none_of(instructions(function), fails) ||
        none_of(leadingTo(function), [&](GlobalValue *caller) { return users.contains(caller); }))
      continue;
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (fails(instruction))
        callForEffect(instruction, failingFunctionOf(instruction));
  }
}

} // namespace lanewise::jit
