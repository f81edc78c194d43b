// Turns a tree back into IR. What the dependence test has learnt goes along as alias scopes, one
// for each array and one for each jammed row, so that the loop vectorizer need not guard it again.
#include "vectorize/nest/emit.hpp"

#include "vectorize/loop/hints.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

MDNode *loopTagFor(const Traits &traits) {
  LLVMContext &context = traits.source->getHeader()->getContext();
  SmallVector<MDNode *> properties;
  const auto set = [&](StringRef name, unsigned bits, unsigned value) {
    Metadata *number = ConstantAsMetadata::get(ConstantInt::get(context, APInt(bits, value)));
    properties.push_back(MDNode::get(context, {MDString::get(context, name), number}));
  };
  if (traits.staysScalar || traits.isRequested)
    set("llvm.loop.vectorize.enable", 1, traits.isRequested);
  if (traits.staysScalar || traits.limit)
    properties.push_back(MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable")));
  if (traits.width)
    set("llvm.loop.vectorize.width", 32, traits.width);
  if (traits.interleave)
    set("llvm.loop.interleave.count", 32, traits.interleave);
  if (!traits.isReported)
    set(unreportedTag, 1, 1);
  if (traits.goesAcrossRows)
    set(acrossRowsTag, 1, 1);
  for (const StringRef technique : traits.techniques)
    properties.push_back(techniqueProperty(context, technique));
  return makePostTransformationMetadata(context, traits.source->getLoopID(), {}, properties);
}

class Emitter {
public:
  explicit Emitter(const Nest &nest)
      : nest_(nest), entry_(nest.source.getLoopPreheader()->getTerminator()),
        context_(entry_->getContext()), ir_(context_), expander_(nest.analyses.evolution, "nest") {
    ir_.SetCurrentDebugLocation(nest.source.getStartLoc());
  }

  void run() {
    Value *holds = emitGuard();
    BasicBlock *start = newBlock("nest");
    scopes_.push_back({.end = start->getTerminator()});
    arrayScopes_ = declareScopes(nest_.arrays);
    for (AllocaInst *buffer : nest_.buffers)
      here().CreateLifetimeStart(buffer);
    emitBody(nest_.body);
    for (AllocaInst *buffer : nest_.buffers)
      here().CreateLifetimeEnd(buffer);
    endWith(here().CreateBr(nest_.source.getExitBlock()));

    for (Loop *loop : nest_.source.getLoopsInPreorder())
      loop->setLoopID(loopTagFor({.source = loop,
                                  .isReported = false,
                                  .staysScalar = nest_.guard.fallbackInterleave == 0,
                                  .interleave = nest_.guard.fallbackInterleave}));
    before(entry_).CreateCondBr(holds, start, nest_.source.getHeader());
    entry_->eraseFromParent();
  }

private:
  /// The body of a loop or branch that is open.
  struct Scope {
    /// Code goes ahead of this: a placeholder, or the branch into the next scope.
    Instruction *end;
    /// Whether what is needed inside may be unsafe outside.
    bool isConditional = false;
    DenseMap<const Node *, Value *> values{0};
  };
  /// A value, and the outermost scope that has it.
  using Placed = std::pair<Value *, size_t>;

  IRBuilder<> &before(Instruction *next) {
    ir_.SetInsertPoint(next->getParent(), next->getIterator());
    ir_.SetCurrentDebugLocation(nest_.source.getStartLoc());
    return ir_;
  }
  IRBuilder<> &here() { return before(scopes_.back().end); }
  void endWith(Instruction *branch) {
    std::exchange(scopes_.back().end, branch)->eraseFromParent();
  }

  BasicBlock *newBlock(const Twine &name) {
    BasicBlock *block =
        BasicBlock::Create(context_, name, entry_->getFunction(), nest_.source.getHeader());
    IRBuilder<>(block).CreateUnreachable();
    return block;
  }

  Value *expand(const SCEV *expression) {
    return expander_.expandCodeFor(expression, expression->getType(), entry_);
  }

  /// Once a condition fails, later ones may be poison.
  Value *emitGuard() {
    Value *all = ir_.getTrue();
    const auto require = [&](Value *condition) {
      Value *frozen = before(entry_).CreateFreeze(condition);
      all = ir_.CreateAnd(all, frozen);
    };
    for (const auto &[condition, taken] : nest_.guard.branches)
      require(taken ? condition : before(entry_).CreateNot(condition));
    for (const auto &tests : nest_.guard.tests) {
      Value *any = ir_.getFalse();
      for (const AtMost &test : tests) {
        Value *left = expand(test.left);
        Value *right = expand(test.right);
        Value *passes = before(entry_).CreateICmpSLE(left, right);
        any = ir_.CreateOr(passes, any);
      }
      require(any);
    }
    return all;
  }

  SmallVector<Metadata *> declareScopes(unsigned count) {
    MDBuilder metadata(context_);
    MDNode *domain = metadata.createAnonymousAliasScopeDomain();
    SmallVector<Metadata *> scopes(count);
    for (Metadata *&scope : scopes) {
      scope = metadata.createAnonymousAliasScope(domain);
      here().CreateNoAliasScopeDeclaration(MDNode::get(context_, scope));
    }
    return scopes;
  }

  Instruction *annotated(Instruction *access, const Node *node) {
    SmallVector<Metadata *> own;
    SmallVector<Metadata *> others;
    const auto choose = [&](ArrayRef<Metadata *> scopes, unsigned chosen) {
      for (auto [number, scope] : enumerate(scopes))
        (number == chosen ? own : others).push_back(scope);
    };
    choose(arrayScopes_, node->array);
    if (node->row)
      choose(rowScopes_, *node->row);
    access->setMetadata(LLVMContext::MD_alias_scope, MDNode::get(context_, own));
    access->setMetadata(LLVMContext::MD_noalias, MDNode::get(context_, others));
    if (const auto *origin = cast_or_null<Instruction>(node->origin))
      access->copyMetadata(*origin, {LLVMContext::MD_tbaa, LLVMContext::MD_dbg});
    return access;
  }

  static Align alignmentOf(const Node *access) {
    return access->origin ? getLoadStoreAlignment(access->origin) : Align(access->bytes());
  }

  Value *emitLoad(IRBuilder<> &ir, const Node *load, Value *address) {
    return annotated(ir.CreateAlignedLoad(load->type, address, alignmentOf(load)), load);
  }

  Placed emitIndex(const Index &index) {
    SmallVector<std::pair<Placed, Value *>> terms;
    for (const auto &[counter, step] : index.terms)
      terms.emplace_back(place(counter), expand(step));
    sort(terms, [](const auto &a, const auto &b) { return a.first.second < b.first.second; });
    Placed total{expand(index.start), 0};
    for (const auto &[counter, step] : terms) {
      IRBuilder<> &ir = before(scopes_[counter.second].end);
      Value *term = ir.CreateMul(ir.CreateZExtOrTrunc(counter.first, step->getType()), step);
      total = {total.first->getType()->isPointerTy() ? ir.CreatePtrAdd(total.first, term)
                                                     : ir.CreateAdd(total.first, term),
               counter.second};
    }
    return total;
  }

  Placed place(const Node *node) {
    if (node->is(Kind::Outside))
      return {node->origin, 0};
    size_t depth = 0;
    for (auto [level, scope] : enumerate(scopes_)) {
      if (Value *known = scope.values.lookup(node))
        return {known, level};
      if (scope.isConditional)
        depth = level;
    }
    if (node->is(Kind::Index))
      return emitIndex(node->index);
    SmallVector<Value *> operands;
    const auto use = [&](const Placed &operand) {
      operands.push_back(operand.first);
      depth = std::max(depth, operand.second);
    };
    if (node->is(Kind::Load))
      use(emitIndex(node->index));
    for (const Node *operand : node->operands)
      use(place(operand));
    IRBuilder<> &ir = before(scopes_[depth].end);
    Value *value =
        node->is(Kind::Load) ? emitLoad(ir, node, operands.front()) : node->compute(ir, operands);
    return {scopes_[depth].values[node] = value, depth};
  }

  Value *valueOf(const Node *node) { return place(node).first; }

  void emitBody(ArrayRef<Node *> body) {
    for (const Node *statement : body) {
      if (statement->traits.call) {
        emitCall(statement);
      } else if (statement->is(Kind::Loop)) {
        emitLoop(statement);
      } else if (statement->is(Kind::If)) {
        emitRegion(statement, valueOf(statement->operands[0]), [&] { emitBody(statement->body); });
      } else if (Value *address = emitIndex(statement->index).first; statement->is(Kind::Load)) {
        scopes_.back().values[statement] = emitLoad(here(), statement, address);
      } else {
        Value *value = valueOf(statement->operands[0]);
        annotated(here().CreateAlignedStore(value, address, alignmentOf(statement)), statement);
      }
    }
  }

  void emitCall(const Node *loop) {
    const Node *store = loop->body.back();
    const Node *from = store->operands[0];
    Value *first = valueOf(loop->first());
    Value *end = valueOf(loop->end());
    scopes_.back().values[loop->counter] = first;
    auto *call = cast<MemIntrinsic>(loop->traits.call->clone());
    call->setArgOperand(0, emitIndex(store->index).first);
    call->setArgOperand(1, isa<MemCpyInst>(call) ? emitIndex(from->index).first : valueOf(from));
    Value *elements = here().CreateSub(end, first);
    call->setLength(ir_.CreateMul(elements, ir_.getInt64(store->bytes())));
    call->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa});
    call->insertBefore(ir_.GetInsertPoint());
  }

  /// `fill` emits the inside, and gives the way back if there is one. `enters` may be null.
  void emitRegion(const Node *region, Value *enters, function_ref<void()> fill,
                  function_ref<Instruction *(BasicBlock *)> leave = nullptr) {
    SmallVector<Value *> skipped;
    for (const Node *result : region->results)
      skipped.push_back(enters ? valueOf(result->operands[1]) : nullptr);
    BasicBlock *outside = scopes_.back().end->getParent();
    BasicBlock *inside = newBlock("nest.body");
    BasicBlock *after = newBlock("nest.after");
    endWith(enters ? here().CreateCondBr(enters, inside, after) : here().CreateBr(inside));
    scopes_.push_back({.end = inside->getTerminator(), .isConditional = region->is(Kind::If)});
    fill();
    const auto values =
        map_to_vector(region->results, [&](Node *result) { return valueOf(result->operands[0]); });
    endWith(leave ? leave(after) : here().CreateBr(after));
    BasicBlock *last = scopes_.pop_back_val().end->getParent();
    scopes_.back().end = after->getTerminator();
    for (auto [result, value, otherwise] : zip_equal(region->results, values, skipped)) {
      PHINode *merged = here().CreatePHI(result->type, 2);
      merged->addIncoming(value, last);
      if (enters)
        merged->addIncoming(otherwise, outside);
      scopes_.back().values[result] = merged;
    }
  }

  void emitLoop(const Node *loop) {
    Value *first = valueOf(loop->first());
    Value *end = valueOf(loop->end());
    Value *step = valueOf(loop->operands[2]);
    Value *one = ir_.getInt64(1);
    Value *count = here().CreateSub(end, first);
    Value *enters = loop->traits.mayBeEmpty ? ir_.CreateIsNotNull(count) : nullptr;
    if (step != one)
      count = ir_.CreateAdd(ir_.CreateUDiv(ir_.CreateSub(count, one), step), one);
    // This changes nothing, but it tells the cost model.
    if (loop->traits.limit)
      count = ir_.CreateBinaryIntrinsic(Intrinsic::umin, count, ir_.getInt64(loop->traits.limit));
    SmallVector<Value *> initial{ir_.getInt64(0)};
    for (const Node *phi : loop->phis)
      initial.push_back(valueOf(phi->operands[0]));

    BasicBlock *outside = scopes_.back().end->getParent();
    SmallVector<PHINode *> phis;
    const auto fill = [&] {
      for (Value *value : initial)
        phis.emplace_back(here().CreatePHI(value->getType(), 2))->addIncoming(value, outside);
      auto &values = scopes_.back().values;
      for (auto [node, phi] : zip_equal(loop->phis, drop_begin(phis)))
        values[node] = phi;
      values[loop->counter] = ir_.CreateAdd(ir_.CreateMul(phis.front(), step), first);
      if (loop->traits.rows > 1)
        rowScopes_ = declareScopes(loop->traits.rows);
      emitBody(loop->body);
    };
    emitRegion(loop, enters, fill, [&](BasicBlock *after) {
      SmallVector<Value *> next{here().CreateAdd(phis.front(), one, "", true, true)};
      for (const Node *phi : loop->phis)
        next.push_back(valueOf(phi->operands[1]));
      for (auto [phi, value] : zip_equal(phis, next))
        phi->addIncoming(value, scopes_.back().end->getParent());
      Value *repeats = here().CreateICmpNE(next.front(), count);
      Instruction *latch = ir_.CreateCondBr(repeats, phis.front()->getParent(), after);
      latch->setMetadata(LLVMContext::MD_loop, loopTagFor(loop->traits));
      return latch;
    });
  }

  const Nest &nest_;
  /// The branch into the source loop.
  Instruction *entry_;
  LLVMContext &context_;
  IRBuilder<> ir_;
  SCEVExpander expander_;
  SmallVector<Scope, 8> scopes_;
  SmallVector<Metadata *> arrayScopes_;
  SmallVector<Metadata *> rowScopes_;
};

} // namespace

void emit(const Nest &nest) { Emitter(nest).run(); }

} // namespace lanewise::vectorize::nest
