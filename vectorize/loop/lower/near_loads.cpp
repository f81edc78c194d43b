// Loads whose index follows the counter closely enough that most steps need no gather.
//
//     x[min(max(i + k, 0), n - 1)]       adjacent elements, except at a border
//     scale[i / 4]                       a quarter as many elements, each of them four times
//
// Each step tests whether its indices have the usual pattern, and gathers if they do not. Either
// way it reads just the elements that its lanes name.
#include <utility>

#include "vectorize/loop/lower/techniques.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether the index is a counter that has been shifted, and perhaps clamped, mirrored or wrapped.
bool isBentCounter(const Recipe *index, unsigned depth = 0) {
  constexpr unsigned maxDepth = 8;
  if (index->countsUp() || !index->varying || depth == maxDepth)
    return index->countsUp();
  const auto follows = [&](unsigned operand) {
    return isBentCounter(index->operand(operand), depth + 1);
  };
  const auto followsOnly = [&](unsigned operand) {
    return !index->operand(1 - operand)->varying && follows(operand);
  };
  const auto isCounted = [&](const Recipe *test) {
    return test->is(Op::Compare) && any_of(test->operands(), [&](const Recipe *side) {
             return isBentCounter(side, depth + 1);
           });
  };
  if (index->isExtension() || index->is(Op::Trunc) || index->is(Intrinsic::abs))
    return index->bits() >= 32 && follows(0);
  if (index->is(Op::Select))
    return isCounted(index->operand(0)) && (follows(1) || follows(2));
  if (index->is(Op::Sub) || index->is(Intrinsic::usub_sat))
    return followsOnly(0);
  if (index->is(Op::URem) || index->is(Op::SRem))
    return !index->operand(1)->integer() && followsOnly(0);
  return (index->is(Op::Add) || index->is(Intrinsic::smin) || index->is(Intrinsic::smax) ||
          index->is(Intrinsic::umin) || index->is(Intrinsic::umax)) &&
         (followsOnly(0) || followsOnly(1));
}

/// Below 2^31 an index means the same however it is extended.
Recipe *staysSmall(Step &step, Recipe *first) {
  return step.build.compare(CmpInst::ICMP_ULE, first, maxIntN(32) - step.lanes());
}

/// Lane k reads element (first + k) / copies.
struct Pattern {
  Recipe *holds;
  Recipe *firstElement;
  unsigned copies;
};

std::optional<Pattern> repeatedPattern(Step &step, Recipe *index) {
  const auto constantOf = [&](Op op) {
    return index->is(op) ? index->operand(1)->integer() : nullptr;
  };
  const APInt *mask = constantOf(Op::And);
  if (mask)
    index = index->operand(0);
  const APInt *shift = constantOf(index->is(Op::AShr) ? Op::AShr : Op::LShr);
  constexpr unsigned maxShift = 20;
  if (!shift || shift->ugt(maxShift) || !index->operand(0)->countsUp() || index->bits() < 32 ||
      (mask && mask->countr_one() + shift->getZExtValue() < 31))
    return std::nullopt;
  Builder &build = step.build;
  const unsigned copies = 1U << shift->getZExtValue();
  Recipe *first = step.lane(index->operand(0), 0);
  Recipe *phase = build.binary(Op::And, first, std::min(copies, step.lanes()) - 1);
  return Pattern{build.binary(Op::And, build.compare(CmpInst::ICMP_EQ, phase, std::int64_t{0}),
                              staysSmall(step, first)),
                 build.binary(Op::LShr, first, shift->getZExtValue()), copies};
}

std::optional<Pattern> adjacentPattern(Step &step, Recipe *index) {
  if (index->bits() < 32 || !isBentCounter(index))
    return std::nullopt;
  Builder &build = step.build;
  Recipe *first = step.lane(index, 0);
  Recipe *strays = nullptr;
  for (unsigned part = 0; part < step.parts; ++part) {
    Recipe *usual = build.add(build.splat(first, step.width),
                              build.integers(index->bits(), step.width,
                                             [&](int lane) { return part * step.width + lane; }));
    Recipe *differs = build.compare(CmpInst::ICMP_NE, step.vector(index, part), usual);
    strays = strays ? build.binary(Op::Or, strays, differs) : differs;
  }
  return Pattern{build.binary(Op::And, build.invert(build.any(strays)), staysSmall(step, first)),
                 first, 1};
}

} // namespace

Recipes loadNearby(Step &step, Recipe *load) {
  const Address address = Address::of(load->operand(0));
  const Address::Term *term = address.varyingTerm();
  if (!term || std::cmp_not_equal(term->scale, load->bits() / 8) || step.width < 4 ||
      step.active(0) || load->details.readsAhead)
    return {};
  Recipe *index = unextended(term->index);
  auto pattern = repeatedPattern(step, index);
  if (!pattern)
    pattern = adjacentPattern(step, index);
  if (!pattern)
    return {};

  Builder &build = step.build;
  const unsigned copies = pattern->copies;
  const auto loadPart = [&](unsigned part) {
    Recipe *first = build.offset(step.addressIn(address, 0, term),
                                 build.resize(pattern->firstElement, 64), term->scale);
    first = build.offset(first, build.index(part * step.width / copies * term->scale));
    Recipe *value = nullptr;
    if (copies >= step.width) {
      value = build.splat(build.load(load->type(), first, nullptr, load->details), step.width);
    } else {
      value = build.load(FixedVectorType::get(load->type(), step.width / copies), first, nullptr,
                         load->details);
      value = build.shuffle(value, nullptr, step.width, [&](int lane) { return lane / copies; });
    }
    step.note(copies == 1 ? "adjacent within borders" : "repeated elements", value);
    return value;
  };
  const double seldom = copies == 1 ? 0.03 : 0;
  Recipe *fails = build.invert(pattern->holds);
  const Recipes none(step.parts, build.poison(step.vectorType(load->type())));
  const Recipes usual =
      build.when(pattern->holds, none, [&] { return step.eachPart(loadPart); }, 1 - seldom);
  return build.when(
      fails, usual,
      [&] {
        return step.eachPart([&](unsigned part) { return gather(step, load, part, nullptr); });
      },
      seldom);
}

} // namespace lanewise::vectorize
