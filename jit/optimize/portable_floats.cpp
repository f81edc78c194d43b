// IEEE 754 fixes the result of each basic operation, and LLVM keeps it unless a flag says
// otherwise. This removes whatever else a CPU, a library or a pass may decide:
//
//     fmuladd(a, b, c)     =>   a * b + c
//     fast-math flags      =>   none
//     fmin(a, b)           =>   minimumnum(a, b), for which -0 is less than +0
//     expf(x)              =>   lanewise.math.exp.f32(x)
//     tgamma(x)            =>   an error
//
// It runs ahead of every pass, so its choices cannot depend on theirs.
#include "jit/optimize/portable_floats.hpp"

#include "support/failure.hpp"
#include "vectorize/target/vector_math.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::jit {
namespace {

/// Functions whose results depend on the library, and of which Lanewise has no form of its own.
constexpr auto inexactFunctions = std::to_array<StringRef>(
    {"acosh",  "asinh",  "atanh",  "erfc",  "exp10",  "pow10", "powi",   "gamma",    "lgamma",
     "tgamma", "j0",     "j1",     "jn",    "y0",     "y1",    "yn",     "sincospi", "cabs",
     "cacos",  "cacosh", "carg",   "casin", "casinh", "catan", "catanh", "ccos",     "ccosh",
     "cexp",   "clog",   "clog10", "cpow",  "csin",   "csinh", "csqrt",  "ctan",     "ctanh"});

bool isKnown(StringRef name) {
  return vectorize::operationsOfOwnMath(name) > 0 || is_contained(inexactFunctions, name) ||
         is_contained({"sincos", "fmin", "fmax", "minnum", "maxnum", "fmuladd"}, name);
}

/// What an intrinsic or a function of the C library computes, as the name of its form for double.
/// Empty if it is of no concern here.
StringRef operationOf(const Function &function) {
  StringRef name = function.getName();
  if (function.getIntrinsicID()) {
    name = Intrinsic::getBaseName(function.getIntrinsicID()).split('.').second;
    name.consume_front("experimental.constrained.");
    return isKnown(name) ? name : "";
  }
  name.consume_back("_r");
  if (function.isDeclaration())
    for (const StringRef suffix : {"", "f", "l", "f32", "f64", "f32x", "f64x", "f128"})
      if (name.ends_with(suffix) && isKnown(name.drop_back(suffix.size())))
        return name.drop_back(suffix.size());
  return {};
}

/// Estimates, which differ between makers; libmvec; complex arithmetic in halves and quads; and
/// reductions that leave the sign of a zero open.
bool isMachineSpecific(const Function &function) {
  const StringRef name = function.getName();
  if (function.isTargetIntrinsic())
    return any_of(ArrayRef<StringRef>{".rcp", ".rsqrt", ".frecpe", ".frsqrte"},
                  [&](StringRef part) { return name.contains(part); });
  return (function.isDeclaration() &&
          (name.starts_with("_ZGV") ||
           is_contained({"__mulhc3", "__divhc3", "__multc3", "__divtc3"}, name))) ||
         is_contained({Intrinsic::vector_reduce_fmin, Intrinsic::vector_reduce_fmax},
                      function.getIntrinsicID());
}

llvm::Error refuse(const Value &user, const Twine &what, const Twine &remedy) {
  std::string place;
  if (const auto *instruction = dyn_cast<Instruction>(&user)) {
    place = (" in '" + instruction->getFunction()->getName() + "'").str();
    if (const DebugLoc &location = instruction->getDebugLoc())
      place += " on line " + std::to_string(location.getLine());
  }
  return fail(ErrorCode::CompileError, "fp=portable cannot give " + what + place +
                                           " the same bits on every machine; " + remedy +
                                           ", or use fp=strict");
}

llvm::Error refuse(const Function &function) {
  const StringRef name = function.isIntrinsic() ? operationOf(function) : "";
  return refuse(*function.user_back(), name.empty() ? function.getName() : name,
                "write it with arithmetic and the portable functions, such as exp, log and pow");
}

unsigned arityOf(StringRef name) {
  if (name == "fmuladd")
    return 3;
  return is_contained({"fmin", "fmax", "minnum", "maxnum"}, name) ? 2
                                                                  : vectorize::arityOfMath(name);
}

bool hasOwnForms(const llvm::Type *type) {
  return type->getScalarType()->isFloatTy() || type->getScalarType()->isDoubleTy();
}

Function *declareOwn(Module &module, StringRef name, llvm::Type *type) {
  auto *function = cast<Function>(
      module
          .getOrInsertFunction(
              vectorize::ownMathSymbol(name, type),
              FunctionType::get(type, SmallVector<llvm::Type *>(arityOf(name), type), false))
          .getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setSpeculatable();
  return function;
}

/// Half precision goes through float.
Value *callOwn(IRBuilder<> &ir, StringRef name, ArrayRef<Value *> arguments) {
  llvm::Type *type = arguments.front()->getType();
  llvm::Type *wide = hasOwnForms(type) ? type : type->getWithNewType(ir.getFloatTy());
  SmallVector<Value *, 2> operands;
  for (Value *argument : arguments)
    operands.push_back(wide == type ? argument : ir.CreateFPExt(argument, wide));
  Value *result =
      ir.CreateCall(declareOwn(*ir.GetInsertBlock()->getModule(), name, wide), operands);
  return wide == type ? result : ir.CreateFPTrunc(result, type);
}

Value *splitSincos(IRBuilder<> &ir, const CallInst &call, Value *angle) {
  Value *result = call.getType()->isVoidTy() ? nullptr : PoisonValue::get(call.getType());
  Value *last = nullptr;
  for (const unsigned index : {0, 1}) {
    Value *part = callOwn(ir, index == 0 ? "sin" : "cos", angle);
    last = result ? result = ir.CreateInsertValue(result, part, index)
                  : ir.CreateStore(part, call.getArgOperand(index + 1));
  }
  return last;
}

/// Null if the call has no portable form.
Value *portableForm(CallInst &call, StringRef name) {
  if (call.arg_size() < arityOf(name))
    return nullptr;
  const SmallVector<Value *, 3> in(call.arg_begin(), call.arg_begin() + arityOf(name));
  llvm::Type *type = in[0]->getType();
  if (!type->isFPOrFPVectorTy() || any_of(in, [&](Value *each) { return each->getType() != type; }))
    return nullptr;
  IRBuilder<> ir(&call);
  ir.setIsFPConstrained(call.isStrictFP());
  const bool isNarrow = type->getScalarSizeInBits() <= 64;
  if (name == "sincos") {
    const bool hasPlaces = call.getType()->isVoidTy() && call.arg_size() == 3 &&
                           all_of(drop_begin(call.args()),
                                  [](const Use &place) { return place->getType()->isPointerTy(); });
    return isNarrow && (hasPlaces || isa<IntrinsicInst>(call)) ? splitSincos(ir, call, in[0])
                                                               : nullptr;
  }
  if (call.getType() != type)
    return nullptr;
  if (name == "fmuladd")
    return ir.CreateFAdd(ir.CreateFMul(in[0], in[1]), in[2]);
  if (name == "fmin" || name == "minnum")
    return ir.CreateMinimumNum(in[0], in[1]);
  if (name == "fmax" || name == "maxnum")
    return ir.CreateMaximumNum(in[0], in[1]);
  // The function gives these very bits for an exponent of two.
  if (name == "pow" && hasOwnForms(type) && match(in[1], m_SpecificFP(2)))
    return ir.CreateFMul(in[0], in[0]);
  return isNarrow && vectorize::operationsOfOwnMath(name) > 0 ? callOwn(ir, name, in) : nullptr;
}

/// For a function whose address is taken: makes it one that calls the library's.
void wrap(Function &function) {
  Function *inner = Function::Create(function.getFunctionType(), GlobalValue::InternalLinkage,
                                     "lanewise." + function.getName(), function.getParent());
  inner->setDoesNotThrow();
  function.replaceUsesWithIf(inner, [&](const Use &use) {
    const auto *call = dyn_cast<CallInst>(use.getUser());
    return !call || !call->isCallee(&use);
  });
  IRBuilder<> ir(BasicBlock::Create(function.getContext(), "", inner));
  Value *result =
      ir.CreateCall(&function, to_vector_of<Value *>(make_pointer_range(inner->args())));
  ir.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
}

llvm::Error replaceUses(Function &function, StringRef name) {
  for (User *user : to_vector(function.users()))
    if (auto *invoke = dyn_cast<InvokeInst>(user);
        invoke && invoke->getCalledOperand() == &function)
      changeToCall(invoke);
  if (function.hasAddressTaken(nullptr, false, true, false, false, /*IgnoreCastedDirectCall=*/true))
    wrap(function);
  while (!function.use_empty()) {
    auto *call = dyn_cast<CallInst>(function.user_back());
    Value *portable = call ? portableForm(*call, name) : nullptr;
    if (!portable)
      return refuse(function);
    if (!call->getType()->isVoidTy())
      call->replaceAllUsesWith(portable);
    call->eraseFromParent();
  }
  function.eraseFromParent();
  return llvm::Error::success();
}

/// It has 64 bits of precision on x86, and 113 on AArch64.
bool hasLongDouble(const Instruction &instruction) {
  const bool isQuad = instruction.getModule()->getTargetTriple().isAArch64();
  const auto isLong = [&](const Value *value) {
    const llvm::Type *type = value->getType()->getScalarType();
    return isQuad ? type->isFP128Ty() : type->isX86_FP80Ty();
  };
  return isLong(&instruction) || any_of(instruction.operand_values(), isLong);
}

} // namespace

llvm::Error makeFloatsPortable(Module &module) {
  // IR that Lanewise has emitted may come back with its math functions.
  for (GlobalValue &value : module.global_values()) {
    if (!value.getName().starts_with("lanewise."))
      continue;
    if (!value.hasLocalLinkage())
      return fail(ErrorCode::CompileError,
                  "'" + value.getName() + "' has a name that fp=portable needs; rename it");
    value.setName("source." + value.getName());
  }
  for (Function &function : module.getFunctionDefs()) {
    for (const char *key : {"unsafe-fp-math", "no-infs-fp-math", "no-nans-fp-math",
                            "no-signed-zeros-fp-math", "denormal-fp-math", "denormal-fp-math-f32"})
      function.removeFnAttr(key);
    for (Instruction &instruction : instructions(function)) {
      if (hasLongDouble(instruction) && instruction.getDebugLoc())
        return refuse(instruction, "long double", "use double");
      if (isa<FPMathOperator>(instruction))
        instruction.copyFastMathFlags(FastMathFlags());
    }
  }
  for (Function &function : make_early_inc_range(module)) {
    function.removeDeadConstantUsers();
    if (!function.use_empty() && isMachineSpecific(function))
      return refuse(function);
    if (const StringRef name = operationOf(function); !name.empty())
      if (llvm::Error error = replaceUses(function, name))
        return error;
  }
  return llvm::Error::success();
}

} // namespace lanewise::jit
