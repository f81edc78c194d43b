// LLVM's expander computes each row's bounds from a counter of its own, with a product for each:
//
//     start + width + row * pitch        pointer + width, where the source has `pointer += pitch`
#include "vectorize/analysis/row_variables.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

struct Rewriter : SCEVRewriteVisitor<Rewriter> {
  Rewriter(ScalarEvolution &evolution, const Instruction &place)
      : SCEVRewriteVisitor(evolution), place(place) {}

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  const SCEV *visitAddRecExpr(const SCEVAddRecExpr *value) {
    constexpr size_t maxVariables = 8;
    if (!value->getLoop()->contains(&place) || !value->isAffine() ||
        !value->getType()->isIntegerTy(64) || isa<SCEVConstant>(value->getOperand(1)))
      return value;
    // For each pointer, its step and how far it has come.
    SmallVector<std::pair<const SCEV *, const SCEV *>, maxVariables> moves{
        {SE.getZero(value->getType()), SE.getZero(value->getType())}};
    for (PHINode &phi : value->getLoop()->getHeader()->phis()) {
      const auto *own =
          phi.getType()->isPointerTy() ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&phi)) : nullptr;
      if (own && own->getLoop() == value->getLoop() && own->isAffine() &&
          own->getOperand(1)->getType() == value->getType() &&
          phi.getType()->getPointerAddressSpace() == 0 && moves.size() < maxVariables)
        moves.emplace_back(
            own->getOperand(1),
            SE.getMinusSCEV(SE.getPtrToIntExpr(SE.getUnknown(&phi), value->getType()),
                            SE.getPtrToIntExpr(own->getStart(), value->getType())));
    }
    // Of two pointers with one step, the one whose start cancels is best.
    const SCEV *best = value;
    for (const auto &[step, moved] : moves)
      for (const auto &[otherStep, otherMoved] : moves)
        if (SE.getMinusSCEV(step, otherStep) == value->getOperand(1))
          if (const SCEV *sum =
                  SE.getAddExpr(value->getStart(), SE.getMinusSCEV(moved, otherMoved));
              best == value || sum->getExpressionSize() < best->getExpressionSize())
            best = sum;
    return best;
  }

  const Instruction &place;
};

} // namespace

const SCEV *byRowVariables(const SCEV *expression, const Instruction &place,
                           ScalarEvolution &evolution) {
  return Rewriter(evolution, place).visit(expression);
}

} // namespace lanewise::vectorize
