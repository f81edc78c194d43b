// Turns a nest of the IR into a tree.
//
// The only branches allowed are those that skip an inner loop for a reason that the nest does not
// change. The guard takes them over, so in the tree every loop runs at least once, and every
// access is made in every iteration.
#include "vectorize/nest/lift.hpp"

#include "vectorize/analysis/affine.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/nest/bounds.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionDivision.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

bool fitsLane(const Type *type) {
  return type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

bool hasPragma(const Loop &loop) {
  const Hints hints = Hints::of(loop, {});
  return hints.isRequested || hints.isDisabled || hints.isVectorizedAlready || hints.interleave ||
         (hasUnrollTransformation(&loop) & TM_Force);
}

class Lifter {
public:
  explicit Lifter(Nest &nest)
      : nest_(nest), root_(nest.source), evolution_(nest.analyses.evolution),
        loops_(nest.analyses.loops), affine_(evolution_, root_) {}

  bool run() {
    if (!liftLoop(root_, nest_.body) || !root_.getExitBlock()->phis().empty())
      return false;
    for (auto [store, value] : stored_)
      store->operands = {valueOf(value)};
    floatLoads();
    return !failed_ && guardAssumptions();
  }

private:
  bool liftLoop(const Loop &loop, Nodes &outer) {
    BasicBlock *latch = loop.getLoopLatch();
    if (!loop.isLoopSimplifyForm() || loop.getExitingBlock() != latch || !loop.getExitBlock() ||
        hasPragma(loop))
      return false;
    const SCEV *last = evolution_.getBackedgeTakenCount(&loop);
    if (isa<SCEVCouldNotCompute>(last) || last->getType()->getIntegerBitWidth() > 64)
      return false;
    const SCEV *one = nest_.constant(1);
    Node *node =
        loopOf(evolution_.getAddExpr(evolution_.getNoopOrZeroExtend(last, one->getType()), one),
               loop.getParentLoop());
    if (!node)
      return false;
    node->traits.source = &loop;
    outer.push_back(lifted_[&loop] = node);
    for (BasicBlock *block = loop.getHeader(); block;) {
      if (const Loop *inner = loops_.getLoopFor(block); inner != &loop) {
        if (!liftLoop(*inner, node->body))
          return false;
        block = inner->getExitBlock();
        continue;
      }
      if (!path_.insert(block).second ||
          !all_of(*block, [&](Instruction &each) { return liftEffect(each, node->body); }))
        return false;
      if (block == latch)
        return true;
      block = successorOf(*block);
    }
    return false;
  }

  /// A loop that gets shorter as an outer counter grows starts at that counter, so that the rows of
  /// an upper triangle line up.
  Node *loopOf(const SCEV *iterations, const Loop *outer) {
    std::optional<Index> end = indexOf(iterations, outer, &assumptions_);
    if (!end || end->terms.size() > 1)
      return nullptr;
    Index first{nest_.constant(0), {}};
    if (!end->terms.empty() && end->terms.front().step->isAllOnesValue())
      first.terms = {{end->terms.pop_back_val().counter, nest_.constant(1)}};
    else if (!end->terms.empty() && !end->terms.front().step->isOne())
      return nullptr;
    isTriangular_ |= !first.terms.empty() || !end->terms.empty();
    return nest_.add({.kind = Kind::Loop,
                      .operands = {nest_.valueOf(first), nest_.valueOf(*end), nest_.number(1)},
                      .counter = nest_.newCounter()});
  }

  BasicBlock *successorOf(BasicBlock &block) {
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch || branch->isUnconditional())
      return block.getSingleSuccessor();
    const auto leadsToLoop = [&](const BasicBlock *side) {
      return side->getSinglePredecessor() && any_of(root_.blocks(), [&](const BasicBlock *later) {
               return nest_.analyses.dominators.dominates(side, later) &&
                      (loops_.isLoopHeader(later) || any_of(*later, IsaPred<MemIntrinsic>));
             });
    };
    const bool taken = leadsToLoop(branch->getSuccessor(0));
    if (!root_.isLoopInvariant(branch->getCondition()) ||
        taken == leadsToLoop(branch->getSuccessor(1)))
      return nullptr;
    nest_.guard.branches.emplace_back(branch->getCondition(), taken);
    return branch->getSuccessor(taken ? 0 : 1);
  }

  /// Adds step * (the iterations that the loop has done).
  void addTerm(Index &index, const Node *loop, const SCEV *step) const {
    const auto add = [&](Node *counter, const SCEV *more) {
      auto *term = find_if(index.terms, [&](auto &known) { return known.counter == counter; });
      if (term == index.terms.end())
        index.terms.push_back({counter, more});
      else
        term->step = evolution_.getAddExpr(term->step, more);
      erase_if(index.terms, [](const Index::Term &known) { return known.step->isZero(); });
    };
    add(loop->counter, step);
    for (const Index::Term &term : loop->first()->index.terms)
      add(term.counter, evolution_.getNegativeSCEV(step));
  }

  /// The expression as seen directly inside `scope`.
  std::optional<Index> indexOf(const SCEV *expression, const Loop *scope,
                               std::vector<Assumption> *assumptions) const {
    std::optional<Affine> value =
        affine_.affineOf(evolution_.getSCEVAtScope(expression, scope), assumptions);
    if (!value)
      return std::nullopt;
    if (!value->stride->isZero())
      value->inner.push_back({&root_, value->stride});
    sort(value->inner, [](const auto &a, const auto &b) {
      return a.loop->getLoopDepth() < b.loop->getLoopDepth();
    });
    Index index{value->start, {}};
    for (const auto &[loop, step] : value->inner) {
      if (!loop->contains(scope))
        return std::nullopt;
      addTerm(index, lifted_.at(loop), step);
    }
    return index;
  }

  Node *access(Kind kind, Instruction &origin, Value *pointer, Type *type) {
    const auto index =
        indexOf(evolution_.getSCEV(pointer), loops_.getLoopFor(origin.getParent()), &assumptions_);
    if (!index || pointer->getType()->getPointerAddressSpace() != 0)
      return nullptr;
    const SCEV *base = evolution_.getPointerBase(index->start);
    const unsigned array = arrays_.try_emplace(base, arrays_.size()).first->second;
    nest_.arrays = arrays_.size();
    return nest_.add({.kind = kind,
                      .type = type,
                      .origin = &origin,
                      .index = *index,
                      .array = array,
                      .isOrdered = true});
  }

  bool liftEffect(Instruction &instruction, Nodes &body) {
    if (instruction.isVolatile() || instruction.isAtomic())
      return false;
    if (isa<MemSetInst, MemCpyInst>(instruction))
      return liftCall(cast<MemIntrinsic>(instruction), body);
    Value *pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer)
      return isa<AssumeInst, NoAliasScopeDeclInst>(instruction) ||
             !(instruction.mayHaveSideEffects() || instruction.mayReadFromMemory());
    Type *type = getLoadStoreType(&instruction);
    const bool isLoad = isa<LoadInst>(instruction);
    Node *node = access(isLoad ? Kind::Load : Kind::Store, instruction, pointer, type);
    if (!node || !fitsLane(type))
      return false;
    if (isLoad)
      values_[&instruction] = node;
    else
      stored_.emplace_back(node, instruction.getOperand(0));
    body.push_back(node);
    return true;
  }

  /// The least constant step of the nest's stores to the same array; a byte if there is none.
  std::int64_t elementBytesAt(Value *pointer) const {
    const auto baseOf = [&](Value *address) {
      return evolution_.getPointerBase(evolution_.getSCEV(address));
    };
    SmallVector<std::int64_t> steps;
    std::vector<Assumption> unused;
    for (BasicBlock *block : root_.blocks())
      for (Instruction &store : make_filter_range(*block, IsaPred<StoreInst>))
        if (Value *address = store.getOperand(1); baseOf(address) == baseOf(pointer))
          if (const auto value = affine_.affineOf(evolution_.getSCEV(address), &unused))
            for (const Affine::Term &term : value->inner)
              if (const auto step = constantOf(term.step); step && *step != 0 && isInt<8>(*step))
                steps.push_back(std::abs(*step));
    return steps.empty() ? 1 : *min_element(steps);
  }

  /// LLVM has made a call of a loop that clears or copies a row. To the dependence test it is that
  /// loop again.
  bool liftCall(MemIntrinsic &call, Nodes &body) {
    if (!call.getLength()->getType()->isIntegerTy(64))
      return false;
    const std::int64_t bytes = elementBytesAt(call.getRawDest());
    const SCEV *elements = nullptr;
    const SCEV *rest = nullptr;
    SCEVDivision::divide(evolution_, evolution_.getSCEV(call.getLength()), nest_.constant(bytes),
                         &elements, &rest);
    Node *loop = rest->isZero() ? loopOf(elements, loops_.getLoopFor(call.getParent())) : nullptr;
    if (!loop)
      return false;
    const auto addAccess = [&](Kind kind, Value *pointer) {
      Node *node = access(kind, call, pointer, Type::getIntNTy(call.getContext(), 8 * bytes));
      if (node) {
        addTerm(node->index, loop, nest_.constant(bytes));
        loop->body.push_back(node);
      }
      return node;
    };
    Value *from = call.getArgOperand(1);
    Node *load = isa<MemCpyInst>(call) ? addAccess(Kind::Load, from) : nullptr;
    Node *store = addAccess(Kind::Store, call.getRawDest());
    if (!store || (isa<MemCpyInst>(call) && !load))
      return false;
    if (load)
      store->operands = {load};
    else
      stored_.emplace_back(store, from);
    loop->traits.call = &call;
    body.push_back(loop);
    return true;
  }

  Node *valueOf(Value *value) {
    if (Node *known = values_.lookup(value))
      return known;
    Node *node = nullptr;
    if (root_.isLoopInvariant(value))
      node = nest_.outside(value);
    else if (auto *phi = dyn_cast<PHINode>(value))
      node = liftPhi(*phi);
    else
      node = liftOperation(*cast<Instruction>(value));
    return values_[value] = node;
  }

  Node *liftPhi(PHINode &phi) {
    const Loop *loop = loops_.getLoopFor(phi.getParent());
    if (loop->getHeader() != phi.getParent()) {
      // Of the blocks that lead here, the last on the path is the one that does not skip a loop.
      BasicBlock *from = nullptr;
      for (BasicBlock *block : phi.blocks())
        if (path_.contains(block) && (!from || nest_.analyses.dominators.dominates(from, block)))
          from = block;
      Node *value = valueOf(phi.getIncomingValueForBlock(from));
      const Loop *left = loops_.getLoopFor(from);
      return left == loop ? value : nest_.result(lifted_.at(left), value);
    }
    if (evolution_.isSCEVable(phi.getType()))
      if (const auto index = indexOf(evolution_.getSCEV(&phi), loop, nullptr))
        return nest_.valueOf(*index);
    Node *node = values_[&phi] = nest_.add({.kind = Kind::Phi, .type = phi.getType()});
    lifted_.at(loop)->phis.push_back(node);
    failed_ |= !fitsLane(phi.getType());
    for (const BasicBlock *from : {loop->getLoopPreheader(), loop->getLoopLatch()}) {
      Node *operand = valueOf(phi.getIncomingValueForBlock(from));
      node->operands.push_back(operand);
    }
    return node;
  }

  Node *liftOperation(Instruction &origin) {
    failed_ |=
        !isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, CallInst>(
            origin) ||
        !(fitsLane(origin.getType()) || origin.getType()->isIntegerTy(1));
    const auto compute = [&origin](IRBuilderBase &ir, ArrayRef<Value *> operands) {
      Instruction *copy = origin.clone();
      for (auto [use, operand] : zip_equal(copy->operands(), operands))
        use = operand;
      copy->insertBefore(ir.GetInsertPoint());
      return copy;
    };
    // It is known before its operands are, since they may lead back to it through a phi.
    Node *node = values_[&origin] = nest_.add(
        {.kind = Kind::Operation, .type = origin.getType(), .origin = &origin, .compute = compute});
    for (Value *operand : origin.operands())
      node->operands.push_back(valueOf(operand));
    return node;
  }

  void floatLoads() const {
    const Nodes stores = statementsIn(nest_.body, Kind::Store);
    for (Node *load : statementsIn(nest_.body, Kind::Load))
      load->isOrdered = any_of(stores, [&](Node *store) { return store->array == load->array; });
    for (Node *loop : statementsIn(nest_.body, Kind::Loop))
      erase_if(loop->body, [](Node *node) { return node->isAccess() && !node->isOrdered; });
  }

  bool guardAssumptions() {
    Bounds bounds(nest_);
    if ((isTriangular_ || !assumptions_.empty()) && !bounds.requireModerateSizes())
      return false;
    return all_of(assumptions_, [&](const Assumption &assumption) {
      const auto &[value, low, high] = std::get<assume::Fits>(assumption);
      Node *counter = nest_.body.front()->counter;
      const SCEV *least = bounds.rangeOf({value.low, {{counter, value.lowStride}}}).low;
      const SCEV *most = bounds.rangeOf({value.high, {{counter, value.highStride}}}).high;
      return bounds.require({{nest_.constant(low), least}}) &&
             bounds.require({{most, nest_.constant(high)}});
    });
  }

  Nest &nest_;
  const Loop &root_;
  ScalarEvolution &evolution_;
  LoopInfo &loops_;
  AffineAnalysis affine_;
  std::vector<Assumption> assumptions_;
  DenseMap<const Loop *, Node *> lifted_;
  DenseMap<const Value *, Node *> values_;
  DenseMap<const SCEV *, unsigned> arrays_;
  SmallPtrSet<const BasicBlock *, 16> path_;
  SmallVector<std::pair<Node *, Value *>> stored_;
  bool isTriangular_ = false;
  bool failed_ = false;
};

} // namespace

bool lift(Nest &nest) { return Lifter(nest).run(); }

} // namespace lanewise::vectorize::nest
