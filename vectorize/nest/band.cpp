#include "vectorize/nest/band.hpp"

#include "vectorize/analysis/affine.hpp"
#include "vectorize/nest/dependences.hpp"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize::nest {

Nodes Band::parallelLoops() const {
  const auto outer =
      find_if(reverse(loops), [&](const Node *loop) { return !isParallel(loop, body); });
  return {outer.base(), loops.end()};
}

Nodes Band::without(ArrayRef<Node *> others) const {
  return filter_to_vector<4>(loops, [&](const Node *loop) { return !is_contained(others, loop); });
}

bool Band::isFixed(const Node *loop) const {
  return none_of(loops, [&](const Node *outer) { return rangeFollows(loop, outer); });
}

bool Band::isRectangular() const {
  return all_of(loops, [&](const Node *loop) { return isFixed(loop); });
}

std::optional<std::int64_t> knownStrideOf(const Node *access, const Node *loop) {
  const SCEV *step = access->index.stepOf(loop->counter);
  const auto bytes = step ? constantOf(step) : 0;
  return bytes ? std::optional(std::abs(*bytes)) : std::nullopt;
}

Stride strideOf(const Node *access, const Node *loop) {
  const auto bytes = knownStrideOf(access, loop);
  if (bytes == 0)
    return Stride::None;
  return bytes == access->bytes() ? Stride::Unit : Stride::Other;
}

std::optional<std::int64_t> knownCountOf(const Node *loop) {
  const bool isFixed = all_of(loop->operands, [](const Node *bound) {
    return bound->is(Kind::Index) && bound->index.terms.empty();
  });
  return isFixed ? constantOf(loop->end()->index.start) : std::nullopt;
}

bool isShorterThan(const Node *loop, unsigned count) {
  return knownCountOf(loop).value_or(count) < count;
}

bool rangeFollows(const Node *loop, const Node *outer) {
  return reachedFrom(loop->operands).contains(outer->counter);
}

Nodes accessesIn(ArrayRef<Node *> body) {
  return filter_to_vector<4>(reachedFrom(body), std::mem_fn(&Node::isAccess));
}

Nodes innermostLoops(ArrayRef<Node *> body) {
  return filter_to_vector<4>(statementsIn(body, Kind::Loop), [](const Node *loop) {
    return statementsIn(loop->body, Kind::Loop).empty();
  });
}

SetVector<Node *> usedBy(const Node *loop) {
  Nodes roots = loop->body;
  for (const Node *phi : loop->phis)
    roots.push_back(phi->operands[1]);
  for (const Node *result : loop->results)
    roots.push_back(result->operands[0]);
  return reachedFrom(
      roots, [](const Node *node) { return node->is(Kind::Phi) || node->is(Kind::Result); });
}

Nodes workOf(const Node *loop) {
  DenseMap<const Node *, bool> known{{loop->counter, true}};
  for (const Node *node : concat<Node *const>(loop->phis, loop->body))
    known[node] = true;
  const std::function<bool(const Node *)> changes = [&](const Node *node) {
    if (const auto found = known.find(node); found != known.end())
      return found->second;
    const bool answer = !node->is(Kind::Phi) && !node->is(Kind::Result) &&
                        (node->index.stepOf(loop->counter) || any_of(node->operands, changes));
    return known[node] = answer;
  };
  return filter_to_vector<4>(usedBy(loop), [&](const Node *node) {
    return (node->isAccess() || node->is(Kind::Operation)) && changes(node);
  });
}

bool isCheap(const Node *operation) {
  if (const auto *call = dyn_cast<CallInst>(operation->origin)) {
    return is_contained<Intrinsic::ID>(
        {Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::fabs, Intrinsic::copysign,
         Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::abs, Intrinsic::smin, Intrinsic::smax,
         Intrinsic::umin, Intrinsic::umax, Intrinsic::sadd_sat, Intrinsic::uadd_sat,
         Intrinsic::ssub_sat, Intrinsic::usub_sat, Intrinsic::ctpop, Intrinsic::fshl},
        call->getIntrinsicID());
  }
  const unsigned opcode = cast<Instruction>(operation->origin)->getOpcode();
  return !Instruction::isIntDivRem(opcode) && !Instruction::isFPDivRem(opcode);
}

unsigned tileColumnsOf(const Node *access) {
  return TargetDescription::blockBits / 8 / access->bytes();
}

} // namespace lanewise::vectorize::nest
