#include "jit/frontend/ir_reflection.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace lanewise::jit {
namespace {

Kind kindOf(const llvm::Type *type, bool isUnsigned = false) {
  if (type->isVoidTy())
    return Kind::Void;
  if (type->isFloatTy())
    return Kind::Float32;
  if (type->isDoubleTy())
    return Kind::Float64;
  if (type->is16bitFPTy())
    return type->isHalfTy() ? Kind::Float16 : Kind::BFloat16;
  switch (type->isIntegerTy() ? type->getIntegerBitWidth() : 0) {
  case 1:
    return Kind::Bool;
  case 8:
    return isUnsigned ? Kind::UInt8 : Kind::Int8;
  case 16:
    return isUnsigned ? Kind::UInt16 : Kind::Int16;
  case 32:
    return Kind::Int32;
  case 64:
    return Kind::Int64;
  case 128:
    return Kind::Int128;
  default:
    return Kind::Other;
  }
}

/// What a function does with the memory behind one pointer argument.
class Accesses {
public:
  explicit Accesses(const llvm::Argument &argument) {
    pointers_.insert(&argument);
    // Following a use can add pointers.
    for (std::size_t next = 0; next != pointers_.size();)
      for (const llvm::Use &use : pointers_[next++]->uses())
        follow(use);
  }

  [[nodiscard]] Kind kind() const {
    return kinds_.size() == 1 && !kinds_.contains(Kind::Other) ? *kinds_.begin() : Kind::Void;
  }
  [[nodiscard]] bool mayWrite() const { return mayWrite_; }

private:
  void follow(const llvm::Use &use) {
    const llvm::User *user = use.getUser();
    const auto *store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst, llvm::BitCastInst>(
            user)) {
      pointers_.insert(user);
    } else if (llvm::isa<llvm::LoadInst>(user)) {
      kinds_.insert(kindOf(user->getType()->getScalarType()));
    } else if (store && use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex()) {
      kinds_.insert(kindOf(store->getValueOperand()->getType()->getScalarType()));
      mayWrite_ = true;
    } else if (store && llvm::isa<llvm::AllocaInst>(store->getPointerOperand())) {
      // Unoptimized IR keeps each parameter in a stack slot.
      for (const llvm::User *access : store->getPointerOperand()->users()) {
        if (llvm::isa<llvm::LoadInst>(access))
          pointers_.insert(access);
        else if (llvm::getLoadStorePointerOperand(access) != store->getPointerOperand() &&
                 !llvm::cast<llvm::Instruction>(access)->isLifetimeStartOrEnd())
          mayWrite_ = true;
      }
    } else if (const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(user)) {
      // A masked load, for one.
      mayWrite_ |= !call->onlyReadsMemory() || call->getType()->isPtrOrPtrVectorTy();
    } else if (!llvm::isa<llvm::ICmpInst>(user)) {
      mayWrite_ = true;
    }
  }

  llvm::SetVector<const llvm::Value *> pointers_;
  llvm::SmallSet<Kind, 2> kinds_;
  bool mayWrite_ = false;
};

Type reflectType(llvm::Type *source, llvm::AttributeSet attributes,
                 const llvm::DataLayout &layout) {
  Type type;
  llvm::raw_string_ostream(type.spelling) << *source;
  for (const auto extension : {llvm::Attribute::ZExt, llvm::Attribute::SExt})
    if (attributes.hasAttribute(extension))
      type.spelling += " " + attributes.getAttribute(extension).getAsString();
  if (llvm::Type *copied = attributes.getByValType()) {
    type.kind = Kind::Record;
    type.spelling += " byval";
    source = copied;
  } else if (source->isPointerTy()) {
    type.indirection = 1;
  } else {
    type.kind = kindOf(source, attributes.hasAttribute(llvm::Attribute::ZExt));
  }
  if (source->isSized())
    type.size = layout.getTypeAllocSize(source).getKnownMinValue();
  return type;
}

Premises premisesOf(const llvm::Argument &argument, const llvm::DataLayout &layout) {
  Premises premises;
  bool mayBeNull = false;
  bool mayBeFreed = false;
  premises.leastBytes = argument.getPointerDereferenceableBytes(layout, mayBeNull, mayBeFreed);
  premises.nonNull =
      argument.hasAttribute(llvm::Attribute::NonNull) || (premises.leastBytes && !mayBeNull);
  premises.alignment = argument.getPointerAlignment(layout).value();
  premises.exclusive = argument.hasNoAliasAttr();
  return premises;
}

} // namespace

Kernel reflectKernel(const llvm::Function &function) {
  const llvm::DataLayout &layout = function.getDataLayout();
  const llvm::AttributeList attributes = function.getAttributes();
  Kernel kernel;
  kernel.symbol = function.getName();
  kernel.extents.resize(function.arg_size());
  kernel.premises.resize(function.arg_size());
  Signature &signature = kernel.signature;
  signature.name = llvm::GlobalValue::dropLLVMManglingEscape(function.getName());
  signature.result = reflectType(function.getReturnType(), attributes.getRetAttrs(), layout);
  signature.variadic = function.isVarArg();
  signature.inferred = true;

  std::vector<std::string> declarations;
  for (const llvm::Argument &argument : function.args()) {
    const unsigned position = argument.getArgNo();
    Parameter &parameter = signature.parameters.emplace_back();
    parameter.name =
        argument.hasName() ? argument.getName().str() : "arg" + std::to_string(position);
    parameter.type = reflectType(argument.getType(), attributes.getParamAttrs(position), layout);
    if (parameter.type.indirection) {
      const Accesses accesses(argument);
      parameter.type.kind = accesses.kind();
      parameter.type.readOnly = argument.onlyReadsMemory() || !accesses.mayWrite();
      kernel.premises[position] = premisesOf(argument, layout);
    }
    declarations.push_back(parameter.type.spelling + " %" + parameter.name);
  }
  if (signature.variadic)
    declarations.emplace_back("...");
  signature.spelling = signature.result.spelling + " @" + signature.name + "(" +
                       llvm::join(declarations, ", ") + ")";
  return kernel;
}

} // namespace lanewise::jit
