// What the shape of a triangle says about its accesses, beyond what their addresses do.
#include "vectorize/nest/nest.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize::nest {

/// In a triangle, a[i][j] and a[j][i] meet only on the diagonal, and so within one iteration.
bool Nest::areMirrored(const Reach &first, const Reach &second) {
  ScalarEvolution &evolution = affine_.evolution();
  for (const auto &[inner, triangle] : triangles_) {
    const SCEV *down = affine_.stepOf(first.address, triangle.outer);
    const SCEV *along = affine_.stepOf(first.address, inner);
    if (affine_.termsOf(first.address).size() != 2 || affine_.termsOf(second.address).size() != 2 ||
        first.bytes != second.bytes || (down != first.bytes && along != first.bytes) ||
        affine_.stepOf(second.address, triangle.outer) != along ||
        affine_.stepOf(second.address, inner) != down)
      continue;
    // The indices may be the counters moved apart by one.
    const SCEV *gap = evolution.getMinusSCEV(first.address.start, second.address.start);
    for (const std::int64_t shift : {0, 1, -1}) {
      const SCEV *moved = evolution.getConstant(along->getType(), shift, /*isSigned=*/true);
      if (gap != evolution.getMulExpr(moved, evolution.getMinusSCEV(along, down)) ||
          (triangle.least + shift < 0 && triangle.most + shift > 0))
        continue;
      const SCEV *side = evolution.getAddExpr(
          evolution.getUMaxExpr(lengths_.at(inner), lengths_.at(triangle.outer)),
          evolution.getConstant(along->getType(), std::abs(shift)));
      source.assumptions.emplace_back(assume::Holds{
          evolution.getComparePredicate(CmpInst::ICMP_SGE, down == first.bytes ? along : down,
                                        evolution.getMulExpr(side, first.bytes))});
      hasMirrors = true;
      return true;
    }
  }
  return false;
}

/// In a matrix, addresses are compared by their columns, which is what is left of them modulo the
/// pitch.
bool Nest::trails(const Recipe *load, const Recipe *store, const Recipe *columns,
                  std::int64_t bound) {
  ScalarEvolution &evolution = affine_.evolution();
  const Affine &read = touchesOf(load).front().reach.address;
  Affine written = touchesOf(store).front().reach.address;
  const Loop *inner = &sourceOf(columns);
  const std::int64_t bytes = bytesOf(store);
  const SCEV *length = lengths_.at(&source.loop);
  Type *wide = length->getType();
  // A store that stays put, as to the diagonal, counts as that of the last row.
  if (written.stride->isZero()) {
    written.stride = evolution.getConstant(wide, bytes);
    written.start = evolution.getAddExpr(
        written.start, evolution.getMulExpr(evolution.getMinusSCEV(evolution.getOne(wide), length),
                                            written.stride));
  }
  const std::int64_t step = constantOf(written.stride).value_or(0);
  if (std::abs(step) != bytes || !affine_.stepOf(written, inner)->isZero() ||
      bytesOf(load) != bytesOf(store))
    return false;
  // A load that goes down a column stays in the rows above.
  if (read.stride == written.stride) {
    const auto above = affine_.footprintOf(read, bytes);
    const auto own = affine_.footprintOf(written, bytes);
    if (above && own)
      source.assumptions.emplace_back(assume::Apart{*above, *own, false});
    return above && own;
  }
  const SCEV *beyond = evolution.getMinusSCEV(affine_.stepOf(read, inner), written.stride);
  const SCEV *pitch = evolution.getAbsExpr(read.stride->isZero() ? beyond : read.stride, false);
  auto [column, rows] = splitConstant(evolution, evolution.getMinusSCEV(read.start, written.start));
  if (const auto size = constantOf(pitch); size > 0)
    column = mod(column + *size / 2, *size) - *size / 2;
  column = step > 0 ? column : -column;
  if (column + bound * bytes > 0 || affine_.stepOf(read, inner)->isZero())
    return false;
  const auto require = [&](CmpInst::Predicate predicate, const SCEV *left, const SCEV *right) {
    source.assumptions.emplace_back(
        assume::Holds{evolution.getComparePredicate(predicate, left, right)});
  };
  const SCEV *one = evolution.getOne(wide);
  const SCEV *span =
      evolution.getAddExpr(evolution.getMulExpr(length, evolution.getConstant(wide, bytes)),
                           evolution.getConstant(wide, std::max<std::int64_t>(-column, 0)));
  if (pitch->isZero()) {
    // The same row, or one that is clear of it.
    require(CmpInst::ICMP_UGE, evolution.getMinusSCEV(evolution.getAbsExpr(rows, false), one),
            evolution.getMinusSCEV(span, one));
    return true;
  }
  require(CmpInst::ICMP_SGE, pitch, span);
  for (const SCEV *part : {rows, beyond})
    if (const SCEV *size = evolution.getAbsExpr(part, false); size != pitch)
      require(CmpInst::ICMP_EQ, evolution.getURemExpr(size, evolution.getUMaxExpr(pitch, one)),
              evolution.getZero(wide));
  return true;
}

} // namespace lanewise::vectorize::nest
