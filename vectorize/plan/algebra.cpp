// Integers have no infinity, so a number stands in for it that is a quarter of the type's range.
// The terms of 64 lanes cannot bring it near any real value, and two of them add up without
// wrapping.
#include "vectorize/plan/algebra.hpp"

#include "vectorize/plan/combiner.hpp"

using namespace llvm;

namespace lanewise::vectorize {

Recipe *Maps::far(bool isHigh) const {
  const std::int64_t distance = std::int64_t{1} << (laneBits(type_) - 3);
  return build_.integer(type_, isHigh ? distance : -distance);
}

Recipe *Maps::zero() const {
  return algebra_ == Algebra::Linear ? build_.zero(type_) : far(algebra_ == Algebra::MinPlus);
}

Recipe *Maps::one() const {
  return algebra_ == Algebra::Linear ? oneOf(build_, type_) : build_.zero(type_);
}

Recipe *Maps::sum(Recipe *left, Recipe *right) const {
  if (algebra_ == Algebra::Linear)
    return plus(build_, left, right, math_);
  if (left == zero() || right == zero())
    return left == zero() ? right : left;
  return combine(build_, algebra_ == Algebra::MaxPlus ? Combiner::SMax : Combiner::SMin, left,
                 right);
}

Recipe *Maps::product(Recipe *left, Recipe *right) const {
  if (algebra_ == Algebra::Linear)
    return times(build_, left, right, math_);
  return left == zero() || right == zero() ? zero() : plus(build_, left, right, {});
}

Recipes Maps::identity() const {
  if (algebra_ == Algebra::Clamp)
    return {build_.zero(type_), far(false), far(true)};
  return map_to_vector<4>(seq(size_ * (size_ + 1)), [&](unsigned index) {
    return index / (size_ + 1) == index % (size_ + 1) ? one() : zero();
  });
}

Recipe *Maps::dot(ArrayRef<Recipe *> row, function_ref<Recipe *(unsigned)> column,
                  Recipe *start) const {
  for (const unsigned index : seq(size_))
    start = sum(start, product(row[index], column(index)));
  return start;
}

Recipe *Maps::clamped(Recipe *value, ArrayRef<Recipe *> map, bool hasHigh) const {
  value = plus(build_, value, map[0], {});
  if (map[1] != far(false))
    value = combine(build_, Combiner::SMax, value, map[1]);
  return hasHigh && map[2] != far(true) ? combine(build_, Combiner::SMin, value, map[2]) : value;
}

Recipes Maps::compose(ArrayRef<Recipe *> earlier, ArrayRef<Recipe *> later) const {
  if (algebra_ == Algebra::Clamp)
    return {plus(build_, earlier[0], later[0], {}),
            earlier[1] == far(false) ? later[1] : clamped(earlier[1], later, /*hasHigh=*/false),
            earlier[2] == far(true) ? later[2] : clamped(earlier[2], later)};
  const unsigned pitch = size_ + 1;
  return map_to_vector<4>(seq(size_ * pitch), [&](unsigned index) {
    const unsigned column = index % pitch;
    Recipe *entry = dot(
        later.drop_front(index - column),
        [&](unsigned row) { return earlier[row * pitch + column]; },
        column == size_ ? later[index] : zero());
    // Infinities must not pile up from round to round.
    if (algebra_ != Algebra::Linear && (column < size_ || later[index] == zero()))
      entry = combine(build_, algebra_ == Algebra::MaxPlus ? Combiner::SMax : Combiner::SMin, entry,
                      zero());
    return entry;
  });
}

Recipes Maps::apply(ArrayRef<Recipe *> map, ArrayRef<Recipe *> tuple) const {
  if (algebra_ == Algebra::Clamp)
    return {clamped(tuple.front(), map)};
  return map_to_vector<4>(seq(size_), [&](unsigned member) {
    const ArrayRef<Recipe *> row = map.slice(member * (size_ + 1), size_ + 1);
    return dot(row, [&](unsigned index) { return tuple[index]; }, row.back());
  });
}

} // namespace lanewise::vectorize
