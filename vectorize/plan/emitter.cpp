// No wrap flag is ever written: lanes that the scalar loop does not run take part in the arithmetic
// and in addresses, and they may overflow.
#include "vectorize/plan/emitter.hpp"

#include "vectorize/analysis/row_variables.hpp"
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned cacheLineBytes = 64;

class Emitter {
public:
  Emitter(const Plan &plan, BasicBlock *block, DebugLoc location,
          function_ref<MDNode *(const Recipe &)> loopTag)
      : ir_(block), location_(std::move(location)), loopTag_(loopTag), values_(plan.size()) {}

  Emitted run(const Plan &plan) {
    emitBody(*plan.root());
    return {ir_.GetInsertBlock(), yielded_, std::move(regions_)};
  }

private:
  /// The block after a region, and the blocks that lead there, in the order of a result's operands.
  struct Join {
    BasicBlock *block = nullptr;
    SmallVector<BasicBlock *, 2> sources;
  };

  Value *valueOf(const Recipe *recipe) const {
    return recipe->is(Op::LiveIn) ? recipe->value : values_[recipe->id()];
  }

  BasicBlock *newBlock(const Twine &name) {
    BasicBlock *current = ir_.GetInsertBlock();
    return BasicBlock::Create(ir_.getContext(), name, current->getParent(), current->getNextNode());
  }

  void emitBody(const Recipe &region) {
    regions_[ir_.GetInsertBlock()] = &region;
    for (const Recipe &recipe : region.body()) {
      const Instruction *origin = recipe.details.origin;
      ir_.SetCurrentDebugLocation(origin && origin->getDebugLoc() ? origin->getDebugLoc()
                                                                  : location_);
      ir_.setFastMathFlags(recipe.details.math);
      values_[recipe.id()] = emit(recipe);
      regions_[ir_.GetInsertBlock()] = &region;
    }
  }

  void emitLoop(const Recipe &loop) {
    BasicBlock *entry = ir_.GetInsertBlock();
    joins_[&loop].block = newBlock("vector.done");
    BasicBlock *header = newBlock("vector.loop");
    ir_.CreateBr(header);
    ir_.SetInsertPoint(header);
    emitBody(loop);
    // A loop that later passes work on must have its exit in its latch.
    Instruction *latch = nullptr;
    if (loop.details.loopTag) {
      joins_[&loop].sources.push_back(ir_.GetInsertBlock());
      latch = ir_.CreateCondBr(valueOf(loop.body().back().operand(0)), joins_[&loop].block, header);
    }
    (latch ? latch : ir_.CreateBr(header))
        ->setMetadata(LLVMContext::MD_loop, latch ? loop.details.loopTag : loopTag_(loop));
    for (const Recipe &recipe : loop.body()) {
      if (!recipe.is(Op::Phi))
        continue;
      auto *phi = cast<PHINode>(valueOf(&recipe));
      phi->addIncoming(valueOf(recipe.operand(0)), entry);
      phi->addIncoming(valueOf(recipe.operand(1)), ir_.GetInsertBlock());
    }
    ir_.SetInsertPoint(joins_[&loop].block);
  }

  void emitBreak(const Recipe &recipe) {
    Join &join = joins_[recipe.parent()];
    join.sources.push_back(ir_.GetInsertBlock());
    BasicBlock *rest = newBlock("vector.stay");
    ir_.CreateCondBr(valueOf(recipe.operand(0)), join.block, rest);
    ir_.SetInsertPoint(rest);
  }

  /// The if just ahead, if `branch` has the opposite condition and only it reads that one's
  /// results, as the values for when it is not taken.
  static const Recipe *firstArmOf(const Recipe &branch) {
    const auto fallsBackOn = [&](const Recipe &result) {
      return all_of(result.users(), [&](const Recipe *user) {
        return user->is(Op::Result) && user->operand(0) == &branch && user->operand(1) != &result;
      });
    };
    const auto opposes = [](const Recipe *inverse, const Recipe *condition) {
      return inverse->is(Op::Xor) && inverse->operand(0) == condition &&
             inverse->operand(1)->isAllOnes();
    };
    for (const Recipe &earlier : make_range(std::next(branch.getReverseIterator()),
                                            std::as_const(*branch.parent()).body().rend()))
      if (!earlier.is(Op::Result) || !fallsBackOn(earlier))
        return earlier.is(Op::If) && (opposes(earlier.operand(0), branch.operand(0)) ||
                                      opposes(branch.operand(0), earlier.operand(0)))
                   ? &earlier
                   : nullptr;
    return nullptr;
  }

  /// The branch that skips the first arm comes here, so there is no second test.
  void emitElse(const Recipe &branch, const Recipe &first) {
    BasicBlock *afterFirst = ir_.GetInsertBlock();
    BasicBlock *join = newBlock("vector.join");
    BasicBlock *taken = newBlock("vector.else");
    BasicBlock *fork = joins_[&first].sources.back();
    afterFirst->removePredecessor(fork, /*KeepOneInputPHIs=*/true);
    fork->getTerminator()->replaceSuccessorWith(afterFirst, taken);
    if (branch.details.isRare)
      fork->getTerminator()->setMetadata(LLVMContext::MD_prof,
                                         MDBuilder(ir_.getContext()).createLikelyBranchWeights());
    ir_.CreateBr(join);
    ir_.SetInsertPoint(taken);
    emitBody(branch);
    joins_[&branch] = {join, {ir_.GetInsertBlock(), afterFirst}};
    ir_.CreateBr(join);
    ir_.SetInsertPoint(join);
  }

  void emitIf(const Recipe &branch) {
    if (const Recipe *first = firstArmOf(branch); first && !firstArmOf(*first)) {
      emitElse(branch, *first);
      return;
    }
    BasicBlock *entry = ir_.GetInsertBlock();
    BasicBlock *join = newBlock("vector.join");
    BasicBlock *taken = newBlock("vector.then");
    ir_.CreateCondBr(valueOf(branch.operand(0)), taken, join,
                     branch.details.isRare
                         ? MDBuilder(ir_.getContext()).createUnlikelyBranchWeights()
                         : nullptr);
    ir_.SetInsertPoint(taken);
    emitBody(branch);
    joins_[&branch] = {join, {ir_.GetInsertBlock(), entry}};
    ir_.CreateBr(join);
    ir_.SetInsertPoint(join);
  }

  Value *emitResult(const Recipe &recipe) {
    const Join &join = joins_[recipe.operand(0)];
    PHINode *phi = PHINode::Create(recipe.type(), join.sources.size(), "", join.block->begin());
    for (auto [value, source] : zip_equal(recipe.operands().drop_front(), join.sources))
      phi->addIncoming(valueOf(value), source);
    return phi;
  }

  static Align alignmentOf(const Recipe &access, Type *type) {
    const Instruction *origin = access.details.origin;
    return origin ? commonAlignment(getLoadStoreAlignment(origin), laneBits(type) / 8) : Align(1);
  }

  static Instruction *tag(Instruction *access, const Recipe &recipe) {
    if (recipe.details.origin && !recipe.details.readsAhead)
      access->copyMetadata(*recipe.details.origin, {LLVMContext::MD_tbaa});
    access->setMetadata(LLVMContext::MD_alias_scope, recipe.details.scopes);
    access->setMetadata(LLVMContext::MD_noalias, recipe.details.apartFrom);
    return access;
  }

  Value *emitLoad(const Recipe &recipe, Value *address) {
    Type *type = recipe.type();
    const Align alignment = alignmentOf(recipe, type);
    Value *mask = recipe.mask() ? valueOf(recipe.mask()) : nullptr;
    Value *zero = Constant::getNullValue(type);
    Instruction *load = nullptr;
    if (address->getType()->isVectorTy())
      load = ir_.CreateMaskedGather(type, address, alignment, mask, zero);
    else if (mask)
      load = ir_.CreateMaskedLoad(type, address, alignment, mask, zero);
    else
      load = ir_.CreateAlignedLoad(type, address, alignment, recipe.details.readsAhead);
    tag(load, recipe);
    return recipe.details.readsAhead ? ir_.CreateFreeze(load) : load;
  }

  Value *emitStore(const Recipe &recipe, Value *address, Value *value) {
    const Align alignment = alignmentOf(recipe, value->getType());
    Value *mask = recipe.mask() ? valueOf(recipe.mask()) : nullptr;
    if (address->getType()->isVectorTy())
      return tag(ir_.CreateMaskedScatter(value, address, alignment, mask), recipe);
    if (mask)
      return tag(ir_.CreateMaskedStore(value, address, alignment, mask), recipe);
    return tag(ir_.CreateAlignedStore(value, address, alignment), recipe);
  }

  Value *emitCall(const Recipe &recipe, ArrayRef<Value *> arguments) {
    // Every vector is spilled around a call, and only with a frame pointer are the slots aligned.
    if (Function *caller = ir_.GetInsertBlock()->getParent();
        recipe.type()->isVectorTy() &&
        caller->getFnAttribute("frame-pointer").getValueAsString() != "all")
      caller->addFnAttr("frame-pointer", "non-leaf");
    if (recipe.details.symbol.empty()) {
      auto *call = cast<CallBase>(recipe.details.origin->clone());
      for (auto [index, argument] : enumerate(arguments))
        call->setArgOperand(index, argument);
      call->dropUBImplyingAttrsAndMetadata();
      // Out of its branch, a math function would raise flags for an idle lane.
      if (recipe.parent()->is(Op::If) && !recipe.details.floats &&
          call->hasFnAttr(Attribute::Speculatable))
        ir_.CreateCall(InlineAsm::get(FunctionType::get(ir_.getVoidTy(), false), "", "",
                                      /*hasSideEffects=*/true));
      ir_.Insert(call);
      if (call->getType() == recipe.type())
        return call;
      const unsigned field = recipe.details.lanes[recipe.details.code];
      return call->getType()->isVectorTy() ? ir_.CreateExtractElement(call, field)
                                           : ir_.CreateExtractValue(call, field);
    }
    const SmallVector<Type *> parameters(arguments.size(), recipe.type());
    const FunctionCallee callee = ir_.GetInsertBlock()->getModule()->getOrInsertFunction(
        recipe.details.symbol, FunctionType::get(recipe.type(), parameters, false));
    CallInst *call = ir_.CreateCall(callee, arguments);
    call->setDoesNotAccessMemory();
    call->setDoesNotThrow();
    return call;
  }

  Value *emitOffset(std::int64_t scale, Value *pointer, Value *index) {
    // The back end finds a gather's scale in an integer element type.
    if (scale > 0 && scale <= 8 && isPowerOf2_64(scale))
      return ir_.CreateGEP(ir_.getIntNTy(8 * scale), pointer, index);
    Type *wide = index->getType()->getWithNewBitWidth(64);
    return ir_.CreatePtrAdd(pointer, ir_.CreateMul(ir_.CreateSExtOrTrunc(index, wide),
                                                   ConstantInt::getSigned(wide, scale)));
  }

  Value *emitOpaque(Value *value) {
    auto *type = FunctionType::get(value->getType(), {value->getType()}, false);
    return ir_.CreateCall(InlineAsm::get(type, "", "=r,0,~{memory}", /*hasSideEffects=*/true),
                          {value});
  }

  bool isArm() const { return ir_.GetInsertBlock()->getModule()->getTargetTriple().isAArch64(); }

  Value *emitFloatState(bool isControl) {
    if (isArm())
      return ir_.CreateTrunc(
          ir_.CreateIntrinsic(isControl ? Intrinsic::aarch64_get_fpcr : Intrinsic::aarch64_get_fpsr,
                              {}),
          ir_.getInt32Ty());
    Value *slot = emitScratch(4);
    ir_.CreateIntrinsic(Intrinsic::x86_sse_stmxcsr, {slot});
    return ir_.CreateLoad(ir_.getInt32Ty(), slot);
  }

  Value *emitSetFloatState(Value *flags, Value *witness) {
    // LLVM moves float operations freely, but not past a use of their results.
    if (!isa<Constant>(witness))
      emitOpaque(witness);
    if (isArm())
      return ir_.CreateIntrinsic(Intrinsic::aarch64_set_fpsr,
                                 {ir_.CreateZExt(flags, ir_.getInt64Ty())});
    Value *slot = emitScratch(4);
    ir_.CreateStore(flags, slot);
    return ir_.CreateIntrinsic(Intrinsic::x86_sse_ldmxcsr, {slot});
  }

  Value *emitScratch(std::int64_t bytes) {
    BasicBlock &entry = ir_.GetInsertBlock()->getParent()->getEntryBlock();
    AllocaInst *scratch =
        IRBuilder<>(&entry, entry.begin()).CreateAlloca(ArrayType::get(ir_.getInt8Ty(), bytes));
    scratch->setAlignment(Align(std::min<std::uint64_t>(PowerOf2Ceil(bytes), cacheLineBytes)));
    return scratch;
  }

  Value *emitConstants(Constant *contents) {
    GlobalVariable *&table = tables_[contents];
    if (!table) {
      table =
          new GlobalVariable(*ir_.GetInsertBlock()->getModule(), contents->getType(),
                             /*isConstant=*/true, GlobalValue::PrivateLinkage, contents, "lanes");
      table->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
      table->setAlignment(Align(cacheLineBytes));
    }
    return table;
  }

  Value *emit(const Recipe &recipe) {
    SmallVector<Value *, 4> in;
    for (const Recipe *operand : recipe.operands())
      in.push_back(valueOf(operand));
    const unsigned opcode = infoOf(recipe.op()).instruction;
    if (recipe.kind() == OpKind::Binary)
      return ir_.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), in[0], in[1]);
    if (recipe.kind() == OpKind::Cast)
      return ir_.CreateCast(static_cast<Instruction::CastOps>(opcode), in[0], recipe.type());
    switch (recipe.op()) {
    case Op::Loop:
      emitLoop(recipe);
      return nullptr;
    case Op::If:
      emitIf(recipe);
      return nullptr;
    case Op::Break:
      if (!recipe.parent()->details.loopTag)
        emitBreak(recipe);
      return nullptr;
    case Op::Yield:
      yielded_.assign(in);
      return nullptr;
    case Op::Phi:
      return ir_.CreatePHI(recipe.type(), 2);
    case Op::Result:
      return emitResult(recipe);
    case Op::FNeg:
      return ir_.CreateFNeg(in[0]);
    case Op::Freeze:
      return ir_.CreateFreeze(in[0]);
    case Op::Compare:
      return ir_.CreateCmp(recipe.predicate(), in[0], in[1]);
    case Op::Select:
      return ir_.CreateSelect(in[0], in[1], in[2]);
    case Op::Offset:
      return emitOffset(recipe.details.scale, in[0], in[1]);
    case Op::Intrinsic:
      return ir_.CreateIntrinsic(recipe.type(), recipe.details.code, in);
    case Op::Call:
      return emitCall(recipe, in);
    case Op::Load:
      return emitLoad(recipe, in[0]);
    case Op::Store:
      return emitStore(recipe, in[0], in[1]);
    case Op::Opaque:
      return emitOpaque(in[0]);
    case Op::Scratch:
      return emitScratch(recipe.details.scale);
    case Op::Constants:
      return emitConstants(cast<Constant>(in[0]));
    case Op::Copy:
      return ir_.CreateMemCpy(in[0], Align(1), in[1], Align(1), in[2]);
    case Op::FloatState:
      return emitFloatState(recipe.details.code == 1);
    case Op::SetFloatState:
      return emitSetFloatState(in[0], in[1]);
    case Op::Splat:
      return ir_.CreateVectorSplat(recipe.width(), in[0]);
    case Op::Shuffle:
      return ir_.CreateShuffleVector(in[0], in[1], recipe.details.lanes);
    case Op::Extract:
      return ir_.CreateExtractElement(in[0], in[1]);
    case Op::Insert:
      return ir_.CreateInsertElement(in[0], in[1], in[2]);
    default:
      llvm_unreachable("lowering replaces every cycle");
    }
  }

  IRBuilder<> ir_;
  DebugLoc location_;
  function_ref<MDNode *(const Recipe &)> loopTag_;
  std::vector<Value *> values_;
  DenseMap<const Recipe *, Join> joins_;
  DenseMap<Constant *, GlobalVariable *> tables_;
  SmallVector<Value *> yielded_;
  DenseMap<const BasicBlock *, const Recipe *> regions_;
};

} // namespace

void expandLiveIns(Plan &plan, SCEVExpander &expander, Instruction *place) {
  for (const Recipe *recipe : recipesIn(plan.root()))
    for (Recipe *input : recipe->inputs()) {
      if (input->expression && !input->value)
        input->value = expander.expandCodeFor(
            byRowVariables(input->expression, *place, *expander.getSE()), input->type(), place);
      // The expander's check is true where the predicate fails.
      if (input->condition && !input->value)
        input->value =
            IRBuilder<>(place).CreateNot(expander.expandCodeForPredicate(input->condition, place));
    }
}

Emitted emitPlan(const Plan &plan, BasicBlock *block, const DebugLoc &location,
                 function_ref<MDNode *(const Recipe &)> loopTag) {
  return Emitter(plan, block, location, loopTag).run(plan);
}

} // namespace lanewise::vectorize
