#include "vectorize/loop/reshape/stretch.hpp"

#include "vectorize/loop/hints.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Restarter : public SCEVRewriteVisitor<Restarter> {
public:
  Restarter(ScalarEvolution &evolution, const Loop &loop, const SCEV *first)
      : SCEVRewriteVisitor(evolution), loop_(loop), first_(first) {}

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the base class calls this one.
  const SCEV *visitAddRecExpr(const SCEVAddRecExpr *counter) {
    if (counter->getLoop() != &loop_)
      return counter;
    SmallVector<const SCEV *, 2> terms;
    for (auto rest = counter->operands(); !rest.empty(); rest = rest.drop_front())
      terms.push_back(SCEVAddRecExpr::evaluateAtIteration(rest, first_, SE));
    return SE.getAddRecExpr(terms, &loop_, counter->getNoWrapFlags());
  }

private:
  const Loop &loop_;
  const SCEV *first_;
};

} // namespace

Value *newVariable(Type *type, Function &function) {
  BasicBlock &entry = function.getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

Stretch::Stretch(Loop &loop, ScalarEvolution &evolution)
    : loop_(loop), evolution_(evolution),
      first_(evolution.getUnknown(symbol(Type::getInt64Ty(evolution.getContext()), {},
                                         [](IRBuilderBase &ir, auto) { return ir.getInt64(0); }))) {
}

Stretch::~Stretch() {
  for (const Symbol &symbol : reverse(symbols_))
    if (symbol.place && symbol.place->use_empty())
      cast<Instruction>(symbol.place)->eraseFromParent();
}

const SCEV *Stretch::fromStart(const SCEV *expression) const {
  return Restarter(evolution_, loop_, first_).visit(expression);
}

const SCEV *Stretch::inFirstStretch(const SCEV *expression) const {
  ValueToSCEVMapTy known{{firstSymbol(), evolution_.getZero(first_->getType())}};
  return SCEVParameterRewriter::rewrite(expression, evolution_, known);
}

Value *Stretch::symbol(Type *type, ArrayRef<const SCEV *> operands, Definition define) {
  Value *place = new FreezeInst(PoisonValue::get(type), "stretch",
                                loop_.getLoopPreheader()->getTerminator()->getIterator());
  symbols_.push_back({place, to_vector<2>(operands), std::move(define)});
  return place;
}

Value *Stretch::stateOf(PHINode &phi) {
  Value *state = symbol(phi.getType(), {}, [&phi](IRBuilderBase &ir, auto) {
    return phi.getIncomingValueForBlock(ir.GetInsertBlock());
  });
  states_.emplace_back(&phi, cast<Instruction>(state));
  return state;
}

Value *Stretch::hasRun(ArrayRef<Instruction *> instructions) {
  return symbol(Type::getInt1Ty(evolution_.getContext()), {},
                [this, places = to_vector(instructions)](IRBuilderBase &ir, auto) {
                  Value *flag = newVariable(ir.getInt1Ty(), *ir.GetInsertBlock()->getParent());
                  IRBuilder<>(firstSymbol()).CreateStore(ir.getFalse(), flag);
                  for (Instruction *place : places)
                    IRBuilder<>(place).CreateStore(ir.getTrue(), flag);
                  return ir.CreateLoad(ir.getInt1Ty(), flag);
                });
}

void Stretch::commit(SCEVExpander &expander) {
  for (const Symbol &symbol : symbols_) {
    auto *place = cast<Instruction>(symbol.place);
    const auto operands = map_to_vector<2>(symbol.operands, [&](const SCEV *operand) {
      return expander.expandCodeFor(operand, operand->getType(), place);
    });
    IRBuilder<> ir(place);
    place->setOperand(0, symbol.define(ir, operands));
  }
  for (const auto &action : actions_)
    action();
}

BasicBlock *Stretch::splitEntry() const {
  return firstSymbol()->getParent()->splitBasicBlock(firstSymbol(), "stretch");
}

void Stretch::comeBack(BasicBlock *entry, BasicBlock *vectorEnd, Value *done, Value *left) const {
  BasicBlock *header = loop_.getHeader();
  BasicBlock *latch = loop_.getLoopLatch();
  BasicBlock *outside = entry->getSinglePredecessor();
  LLVMContext &context = header->getContext();
  const auto newBlock = [&](const Twine &name) {
    return BasicBlock::Create(context, name, header->getParent(), latch->getNextNode());
  };
  BasicBlock *again = newBlock("stretch.again");
  BasicBlock *counts = newBlock("stretch.wait");
  const auto carry = [&](Value *initial) {
    PHINode *phi = PHINode::Create(initial->getType(), 2, "", entry->begin());
    phi->addIncoming(initial, outside);
    return phi;
  };

  // While no stretch starts, the tries grow ever more seldom. A long rest is not a tail that the
  // vector code has left, but the sign of a failed guard.
  constexpr unsigned longestTail = 64;
  IRBuilder<> ir(vectorEnd->getTerminator());
  PHINode *idle = carry(ir.getInt64(0));
  Value *stillIdle = ir.CreateSelect(ir.CreateIsNull(done), idle, ir.getInt64(0));
  Value *pause = ir.CreateBinaryIntrinsic(Intrinsic::umax, stillIdle, ir.getInt64(1));
  Value *wait = ir.CreateAdd(
      ir.CreateBinaryIntrinsic(Intrinsic::umin, left, ir.getInt64(longestTail)), pause);
  idle->addIncoming(ir.CreateAdd(stillIdle, pause), again);
  PHINode *first = carry(ir.getInt64(0));
  first->addIncoming(ir.CreateAdd(ir.CreateAdd(first, done), wait), again);
  firstSymbol()->setOperand(0, first);
  for (const auto &[phi, symbol] : states_) {
    PHINode *state = carry(symbol->getOperand(0));
    state->addIncoming(phi->getIncomingValueForBlock(latch), again);
    symbol->setOperand(0, state);
  }

  latch->getTerminator()->replaceSuccessorWith(header, counts);
  latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  header->replacePhiUsesWith(latch, counts);
  PHINode *waiting = PHINode::Create(ir.getInt64Ty(), 2, "wait", header->begin());
  ir.SetInsertPoint(counts);
  Value *shorter = ir.CreateSub(waiting, ir.getInt64(1));
  waiting->addIncoming(wait, vectorEnd);
  waiting->addIncoming(shorter, counts);
  ir.CreateCondBr(ir.CreateIsNull(shorter), again, header)
      ->setMetadata(LLVMContext::MD_loop, finishedLoopTag(context));
  ir.SetInsertPoint(again);
  ir.CreateBr(entry)->setMetadata(LLVMContext::MD_loop, finishedLoopTag(context));
}

} // namespace lanewise::vectorize
