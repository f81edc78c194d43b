#include "vectorize/normalize/stretch.hpp"

#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// A shorter stretch would not repay entering it.
constexpr std::uint64_t minLength = 4;
/// Keeps products of the length far from overflow.
constexpr std::uint64_t maxLength = 1U << 26;

/// A block whose way out is not settled yet.
BasicBlock *openBlock(const Twine &name, BasicBlock *before) {
  BasicBlock *block = BasicBlock::Create(before->getContext(), name, before->getParent(), before);
  IRBuilder<>(block).CreateUnreachable();
  return block;
}

} // namespace

bool SourceLoop::mayAlias(const Instruction *first, const Instruction *second) const {
  const LastingTags tags(body.blocks);
  const auto locationOf = [&](const Instruction *access) {
    return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(access), tags.of(*access));
  };
  BatchAAResults batch(aliases);
  batch.enableCrossIterationMode();
  return !batch.isNoAlias(locationOf(first), locationOf(second)) &&
         isModSet(batch.getModRefInfoMask(locationOf(first))) &&
         isModSet(batch.getModRefInfoMask(locationOf(second)));
}

bool SourceLoop::alwaysRuns(const Instruction *instruction) const {
  return all_of(body.blocks, [&](const BasicBlock *block) {
    return (block != body.latch() && !loop.isLoopExiting(block)) ||
           dominators.dominates(instruction->getParent(), block);
  });
}

Stretch::Stretch(const SourceLoop &source)
    : source_(source), check_(openBlock("stretch.check", source.body.header())),
      body_{openBlock("stretch.entry", source.body.header()), {}},
      limits_(std::in_place, check_->getTerminator()), lines_(body_, *limits_),
      limit_(limits_->ir.getInt64(maxLength)) {
  copyBlocks();
  BasicBlock *latch = body_.latch();
  IRBuilder<> ir(body_.preheader->getTerminator());
  length_ = cast<Instruction>(ir.CreateFreeze(limit_, "length"));
  ReplaceInstWithInst(body_.preheader->getTerminator(), BranchInst::Create(body_.header()));

  counter_ = PHINode::Create(ir.getInt64Ty(), 2, "j", body_.header()->begin());
  ir.SetInsertPoint(latch);
  ir.SetCurrentDebugLocation(source.loop.getStartLoc());
  Value *next = ir.CreateAdd(counter_, ir.getInt64(1), "j.next", /*HasNUW=*/true, /*HasNSW=*/true);
  counter_->addIncoming(ir.getInt64(0), body_.preheader);
  counter_->addIncoming(next, latch);
  BasicBlock *done = openBlock("stretch.done", source.body.header());
  ir.CreateCondBr(ir.CreateICmpEQ(next, length_), done, body_.header());
  exits_.insert(exits_.begin(), {latch, done->getTerminator()});
}

void Stretch::copyBlocks() {
  BasicBlock *header = source_.body.header();
  for (BasicBlock *block : source_.body.blocks) {
    BasicBlock *copy = CloneBasicBlock(block, copies_, "", header->getParent());
    copy->moveBefore(header);
    copies_[block] = copy;
    body_.blocks.push_back(copy);
    for (auto [original, instruction] : zip_equal(*block, *copy))
      originals_[&instruction] = &original;
  }
  remapInstructionsInBlocks(body_.blocks, copies_);

  BasicBlock *latch =
      BasicBlock::Create(header->getContext(), "stretch.next", header->getParent(), header);
  body_.latch()->getTerminator()->replaceSuccessorWith(body_.header(), latch);
  body_.latch()->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  for (auto [phi, original] : zip_equal(body_.header()->phis(), header->phis())) {
    Value *next = body_.next(phi);
    phi.removeIncomingValueIf([](unsigned) { return true; }, /*DeletePHIIfEmpty=*/false);
    phi.addIncoming(&original, body_.preheader);
    phi.addIncoming(next, latch);
  }
  body_.blocks.push_back(latch);

  for (auto [block, copy] : zip(source_.body.blocks, body_.blocks))
    for (BasicBlock *target : successors(block))
      if (!source_.loop.contains(target) && !is_contained(sourceExits_, std::pair(block, target))) {
        BasicBlock *stub = openBlock("stretch.exit", header);
        copy->getTerminator()->replaceSuccessorWith(target, stub);
        exits_.push_back({copy, stub->getTerminator()});
        sourceExits_.emplace_back(block, target);
      }
}

Stretch::~Stretch() {
  limits_.reset();
  if (isCommitted_)
    return;
  SmallVector<BasicBlock *> blocks(depth_first(body_.preheader));
  blocks.push_back(check_);
  for (BasicBlock *block : blocks)
    block->dropAllReferences();
  for (BasicBlock *block : blocks)
    block->eraseFromParent();
}

Instruction *Stretch::originalOf(const Instruction *copy) const { return originals_.lookup(copy); }

Value *Stretch::copyOf(Value *original) const {
  Value *copy = copies_.lookup(original);
  return copy ? copy : original;
}

void Stretch::limitTo(Value *limit) {
  // The limit of a value that no iteration uses may be poison, which must not spoil the others.
  if (!isGuaranteedNotToBePoison(limit))
    limit = limits_->ir.CreateFreeze(limit);
  limit_ = limits_->least(limit_, limit);
}

Value *Stretch::valueAt(const Line &line, Value *steps, IRBuilderBase &ir) {
  Value *start = limits_->startOf(line);
  if (line.step == 0)
    return start;
  Value *distance = ir.CreateMul(steps, ir.getInt64(line.step));
  return start->getType()->isPointerTy()
             ? ir.CreatePtrAdd(start, distance)
             : ir.CreateAdd(start, ir.CreateTrunc(distance, start->getType()));
}

void Stretch::limitToCourseOf(Value *value) {
  if (!body_.contains(value) || !reliedOn_.insert(value))
    return;
  const Course course = *lines_.courseOf(value);
  for (Value *premise : course.premises)
    limitToCourseOf(premise);
  if (course.limit)
    limitTo(course.limit);
}

void Stretch::relyOn(Value *value) {
  const size_t known = reliedOn_.size();
  limitToCourseOf(value);
  for (Value *part : drop_begin(reliedOn_, known)) {
    const Course course = *lines_.courseOf(part);
    BasicBlock *block = cast<Instruction>(part)->getParent();
    IRBuilder<> ir(block, block->getFirstInsertionPt());
    if (course.limit && course.line.isExact)
      part->replaceAllUsesWith(valueAt(course.line, counter_, ir));
  }
}

void Stretch::waitFor(ArrayRef<Instruction *> originals) { awaited_.emplace_back(originals); }

void Stretch::repeat(unsigned times) {
  auto *test = cast<Instruction>(body_.latch()->getTerminator()->getOperand(0));
  IRBuilder<> ir(body_.preheader->getTerminator());
  test->setOperand(1, ir.CreateMul(length_, ir.getInt64(times), "", true, true));
}

void Stretch::stopIf(Value *condition) {
  auto *branch = cast<BranchInst>(body_.latch()->getTerminator());
  branch->setCondition(IRBuilder<>(branch).CreateOr(branch->getCondition(), condition));
}

void Stretch::resumeWith(const PHINode &phi, Value *value) { resumed_[originalOf(&phi)] = value; }

void Stretch::credit(StringRef technique) {
  if (!is_contained(techniques_, technique))
    techniques_.push_back(technique);
}

bool Stretch::isWorthwhile() const {
  const auto *known = dyn_cast<ConstantInt>(limit_);
  return !techniques_.empty() && (!known || known->getZExtValue() >= minLength);
}

/// Tracks the awaited instructions in the source, and tests them at the end of its header's phis.
Value *Stretch::reachedAll() {
  BasicBlock *header = source_.body.header();
  IRBuilder<> ir(header, header->getFirstInsertionPt());
  Value *all = ir.getTrue();
  for (const auto &awaited : awaited_) {
    source_.body.carry(ir.getFalse(), [&](Instruction &instruction, Value *reached) -> Value * {
      return is_contained(awaited, &instruction) ? ir.getTrue() : reached;
    });
    all = ir.CreateAnd(&header->front(), all);
  }
  return all;
}

void Stretch::commit() {
  isCommitted_ = true;
  Loop &loop = source_.loop;
  BasicBlock *header = source_.body.header();
  const SmallVector<PHINode *> state(make_pointer_range(header->phis()));
  const auto nextValues = map_to_vector(state, [&](PHINode *phi) {
    Value *given = resumed_.lookup(phi);
    return given ? given : copyOf(source_.body.next(*phi));
  });
  for (auto [exit, edge] : zip_equal(drop_begin(exits_), sourceExits_)) {
    for (PHINode &result : edge.second->phis())
      result.addIncoming(copyOf(result.getIncomingValueForBlock(edge.first)),
                         exit.place->getParent());
    ReplaceInstWithInst(exit.place, BranchInst::Create(edge.second));
  }

  MDNode *plainTag = loop.getLoopID();
  for (const StringRef technique : techniques_)
    addTechnique(loop, technique);
  body_.latch()->getTerminator()->setMetadata(LLVMContext::MD_loop, loop.getLoopID());
  loop.setLoopID(plainTag);
  markAsScaffold(loop);

  // The header keeps only its phis, and decides whether to look for a stretch.
  Instruction *first = &*header->getFirstNonPHIIt();
  Value *isReady = reachedAll();
  IRBuilder<> ir(first);
  PHINode *since = PHINode::Create(ir.getInt32Ty(), 2, "since", header->begin());
  Value *isDue = ir.CreateIsNull(ir.CreateAnd(since, ir.CreateSub(since, ir.getInt32(1))));
  isDue = ir.CreateAnd(isDue, isReady);
  BasicBlock *rest = header->splitBasicBlock(first, "irregular");
  ReplaceInstWithInst(header->getTerminator(), BranchInst::Create(check_, rest, isDue));

  Value *isLong = limits_->ir.CreateICmpUGE(limit_, ir.getInt64(minLength));
  ReplaceInstWithInst(check_->getTerminator(), BranchInst::Create(body_.preheader, rest, isLong));
  length_->replaceAllUsesWith(limit_);
  length_->eraseFromParent();
  BasicBlock *done = exits_.front().place->getParent();
  ReplaceInstWithInst(exits_.front().place, BranchInst::Create(rest));

  const auto merged = [&](PHINode *phi, Value *afterStretch) {
    PHINode *merge = PHINode::Create(phi->getType(), 3, phi->getName(), rest->begin());
    merge->addIncoming(phi, header);
    merge->addIncoming(phi, check_);
    merge->addIncoming(afterStretch, done);
    return merge;
  };
  SmallPtrSet<const BasicBlock *, 16> later(from_range, drop_begin(source_.body.blocks));
  later.insert(rest);
  for (auto [phi, next] : zip_equal(state, nextValues)) {
    const auto isLater = [&](const Use &use) {
      const auto *join = dyn_cast<PHINode>(use.getUser());
      return later.contains(join ? join->getIncomingBlock(use)
                                 : cast<Instruction>(use.getUser())->getParent());
    };
    phi->replaceUsesWithIf(merged(phi, next), isLater);
  }
  ir.SetInsertPoint(first);
  Value *longer = ir.CreateAdd(merged(since, ir.getInt32(0)), ir.getInt32(1));
  for (BasicBlock *from : predecessors(header))
    since->addIncoming(later.contains(from) ? longer : ir.getInt32(0), from);
}

} // namespace lanewise::vectorize
