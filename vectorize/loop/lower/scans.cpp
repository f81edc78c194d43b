// Delays, and scans whose every value is needed.
//
// A vector is scanned on its own, in log2(width) rounds, and only then combined with what the
// earlier ones carry. So the chain from step to step is one operation long.
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/cycles.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/target/instructions.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The effect of a run of iterations on the carried value.
struct Effect {
  Recipe *term;
  /// The factor of an affine scan; else false where the value starts afresh, or null if nowhere.
  Recipe *link;
};

class Scanner {
public:
  Scanner(Step &step, Recipe *scan)
      : step_(step), build_(step.build), scan_(scan), combiner_(scan->combiner()),
        math_(scan->details.math) {}

  /// The values of one part, and the splat that the next part starts from.
  std::pair<Recipe *, Recipe *> advance(Recipe *before, unsigned part) {
    const TargetDescription &target = step_.target;
    if (combiner_ == Combiner::Replace && scan_->mask() && !scan_->type()->isPointerTy() &&
        scan_->bits() <= 64 && step_.width * scan_->bits() == target.vectorBits) {
      if (target.maskRegisters && scan_->bits() >= 32)
        return replaceByPermute(before, part);
      if (target.avx2 && scan_->bits() == 32)
        return replaceByTable(before, part);
    }
    const Effect effect = scanPart(part);
    Recipe *values = apply(before, effect);
    // Spreading a mask's last bit would cost more than the longer chain does.
    if (effect.link && combiner_ != Combiner::Affine)
      return {values, splatLast(build_, values)};
    return {values, apply(before, {splatLast(build_, effect.term),
                                   effect.link ? splatLast(build_, effect.link) : nullptr})};
  }

private:
  /// The effect of each lane together with those before it in its part.
  Effect scanPart(unsigned part) {
    Effect effect = effectOfLanes(part);
    const unsigned width = step_.width;
    const unsigned block = std::min(TargetDescription::lanesInBlock(scan_->bits()), width);
    for (unsigned distance = 1; distance < width; distance *= 2) {
      const auto sourceOf = [&](unsigned lane) {
        return sourceInRound(lane, distance, scan_->bits());
      };
      const auto moved = [&](Recipe *vector, Recipe *neutral) {
        return build_.shuffle(vector, neutral, width,
                              [&](unsigned lane) { return sourceOf(lane).value_or(width + lane); });
      };
      Effect earlier{moved(effect.term, neutralTerm()), nullptr};
      if (effect.link && effect.link->bits() == 1 && width > 1)
        earlier.link = movedBits(effect.link, distance, distance < block, sourceOf);
      else if (effect.link)
        earlier.link = moved(effect.link, neutralLink(effect.link));
      effect = {apply(earlier.term, effect),
                effect.link ? linkBoth(earlier.link, effect.link) : nullptr};
    }
    return effect;
  }

  /// The same move on a mask, in a scalar register.
  Recipe *movedBits(Recipe *keeps, unsigned distance, bool shifts,
                    function_ref<std::optional<unsigned>(unsigned)> sourceOf) {
    std::uint64_t sources = 0;
    for (unsigned lane = 0; lane < step_.width; ++lane)
      if (const auto source = sourceOf(lane))
        sources |= std::uint64_t{1} << *source;
    Recipe *restarts = build_.resize(build_.maskBits(build_.freeze(build_.invert(keeps))), 64);
    const std::uint64_t copies = shifts ? std::uint64_t{1} << distance : maxUIntN(distance) << 1;
    Recipe *moved = build_.mul(build_.binary(Op::And, restarts, sources), copies);
    return build_.invert(build_.bitCast(build_.resize(moved, step_.width), keeps->type()));
  }

  Recipe *apply(Recipe *value, const Effect &effect) {
    if (combiner_ == Combiner::Affine)
      return plus(build_, times(build_, value, effect.link, math_), effect.term, math_);
    Recipe *kept = combiner_ == Combiner::Replace
                       ? value
                       : combine(build_, combiner_, value, effect.term, math_);
    if (!effect.link)
      return kept;
    Recipe *keeps = effect.link->bits() == 1 ? effect.link
                                             : build_.compare(CmpInst::ICMP_SLT, effect.link,
                                                              build_.zero(effect.link->type()));
    return build_.select(keeps, kept, effect.term);
  }

  Recipe *neutralTerm() { return identityOf(build_, combiner_, step_.vectorType(scan_->type())); }
  Recipe *neutralLink(const Recipe *link) {
    return combiner_ == Combiner::Affine ? oneOf(build_, link->type())
                                         : build_.integer(link->type(), -1);
  }
  Recipe *linkBoth(Recipe *first, Recipe *second) {
    return combiner_ == Combiner::Affine ? times(build_, first, second, math_)
                                         : build_.binary(Op::And, first, second);
  }

  Effect effectOfLanes(unsigned part) {
    Recipe *mask = step_.active(part, scan_->mask());
    Recipe *term = step_.vector(scan_->operand(1), part);
    Recipe *link = step_.vector(scan_->operand(2), part);
    link = withIdleLanes(build_, step_.active(part), link, neutralLink(link));
    if (combiner_ == Combiner::Replace)
      link = mask ? build_.invert(mask) : build_.zero(link->type());
    else
      term = withIdleLanes(build_, mask, term, neutralTerm());
    if (combiner_ == Combiner::Affine)
      return {term, link};
    if (scan_->type()->isFloatingPointTy() && winningPredicate(combiner_))
      term = combine(build_, combiner_, neutralTerm(), term);
    if (link->isAllOnes())
      return {term, nullptr};
    return {term, step_.target.maskRegisters
                      ? link
                      : build_.resize(link, scan_->bits(), /*isSigned=*/true)};
  }

  /// Each lane finds the last one at or before it that is in the mask, by counting leading zeros.
  std::pair<Recipe *, Recipe *> replaceByPermute(Recipe *before, unsigned part) {
    const unsigned bits = scan_->bits();
    Recipe *mask = build_.freeze(step_.active(part, scan_->mask()));
    Recipe *upTo = build_.binary(
        Op::And, build_.splat(build_.resize(build_.maskBits(mask), bits), step_.width),
        build_.integers(bits, step_.width, [](int lane) { return (2 << lane) - 1; }));
    // With no such lane this is -1, which picks from the second register.
    Recipe *source = build_.sub(build_.integer(upTo->type(), bits - 1),
                                build_.intrinsic(Intrinsic::ctlz, {upTo, build_.boolean(false)}));
    const auto take = [&](Recipe *lanes) {
      return build_.bitCast(
          native::permute(build_,
                          build_.bitCast(step_.vector(scan_->operand(1), part), upTo->type()),
                          build_.bitCast(before, upTo->type()), lanes),
          before->type());
    };
    return {take(source), take(splatLast(build_, source))};
  }

  /// The same from a table, which has a byte for each lane of each mask.
  std::pair<Recipe *, Recipe *> replaceByTable(Recipe *before, unsigned part) {
    const unsigned width = step_.width;
    std::vector<std::uint8_t> table;
    for (unsigned mask = 0; mask < 1U << width; ++mask)
      for (unsigned lane = 0; lane < width; ++lane)
        table.push_back(bit_width(mask & maxUIntN(lane + 1)) - 1);
    Recipe *mask = build_.freeze(step_.active(part, scan_->mask()));
    Recipe *row =
        build_.offset(build_.constants(table), build_.resize(build_.maskBits(mask), 64), width);
    const auto take = [&](Recipe *lanes) {
      Recipe *terms = build_.bitCast(step_.vector(scan_->operand(1), part), lanes->type());
      return build_.select(build_.compare(CmpInst::ICMP_SLT, lanes, build_.zero(lanes->type())),
                           before,
                           build_.bitCast(native::permute(build_, terms, lanes), before->type()));
    };
    Recipe *last = build_.load(build_.intType(8), build_.offset(row, build_.index(width - 1)));
    return {
        take(build_.resize(build_.load(build_.vectorType(8, width), row), 32, /*isSigned=*/true)),
        take(build_.relane(build_.splat(last, 4 * width), 32))};
  }

  Step &step_;
  Builder &build_;
  Recipe *scan_;
  Combiner combiner_;
  FastMathFlags math_;
};

void defineBefore(Step &step, const Recipe *scan, function_ref<Recipe *(unsigned)> valueOf) {
  for (const Recipe *user : scan->users())
    if (user->is(Op::Before))
      step.define(user, step.eachPart(valueOf));
}

/// A count stays in a scalar register, and adds the number of bits in its mask.
void lowerCount(Step &step, Recipe *scan, const Count &count) {
  Builder &build = step.build;
  const auto counted = [&step, &build, scan, count](Recipe *before, unsigned part) {
    Recipe *mask = step.active(part, count.mask);
    Recipe *lanes = mask ? native::countLanes(build, step.target, mask) : build.index(step.width);
    return build.add(before, build.mul(build.resize(lanes, scan->bits()), count.step));
  };
  Recipe *phi = step.carry(step.initial(scan));
  Recipe *before = phi;
  step.note("mask count", phi);
  Recipes starts;
  for (unsigned part = 0; part < step.parts; ++part)
    starts.push_back(std::exchange(before, counted(before, part)));
  step.defineCounts(scan, starts);
  step.atEnd([phi, counted, &step] {
    Recipe *total = phi;
    for (unsigned part = 0; part < step.parts; ++part)
      total = counted(total, part);
    phi->addOperand(total);
  });
  step.finishWith(scan, [&step, phi] { return step.after(phi); });
  if (scan->users().empty())
    return;

  Scanner scanner(step, scan);
  const Recipes values = step.eachPart([&](unsigned part) {
    return scanner.advance(build.splat(starts[part], step.width), part).first;
  });
  step.note("scan", values.front());
  step.define(scan, values);
  defineBefore(step, scan, [&](unsigned part) {
    Recipe *term = step.vector(scan->operand(1), part);
    return build.sub(values[part],
                     build.select(count.mask ? step.vector(count.mask, part) : nullptr, term,
                                  build.zero(term->type())));
  });
}

} // namespace

Recipe *shiftIn(Builder &build, Recipe *earlier, Recipe *later) {
  const unsigned width = later->width();
  return build.shuffle(earlier, later, width, [&](int lane) { return width - 1 + lane; });
}

Recipe *splatLast(Builder &build, Recipe *vector) {
  return build.shuffle(vector, nullptr, vector->width(), [&](int) { return vector->width() - 1; });
}

std::optional<unsigned> sourceInRound(unsigned lane, unsigned distance, unsigned bits) {
  if (const unsigned block = TargetDescription::lanesInBlock(bits); distance < block)
    return lane % block >= distance ? std::optional(lane - distance) : std::nullopt;
  return lane & distance ? std::optional(lane / distance * distance - 1) : std::nullopt;
}

void lowerDelay(Step &step, Recipe *delay) {
  Builder &build = step.build;
  Recipe *phi = step.carry(build.splat(step.initial(delay), step.width));
  const Recipes values = step.eachPart([&](unsigned part) {
    return build.select(step.active(part), step.vector(delay->operand(1), part), phi);
  });
  const Recipes delayed = step.eachPart(
      [&](unsigned part) { return shiftIn(build, part ? values[part - 1] : phi, values[part]); });
  step.define(delay, delayed);
  step.note("previous value", delayed.front());
  step.atEnd([&step, &build, phi, values] {
    phi->addOperand(step.activeEnd() ? build.splat(step.lastActive(values), step.width)
                                     : values.back());
  });
  step.finishWith(delay,
                  [&step, &build, phi] { return build.extract(step.after(phi), step.width - 1); });
}

void lowerScan(Step &step, Recipe *scan) {
  if (scan->type()->isVectorTy()) {
    lowerVectorReduction(step, scan);
    return;
  }
  if (lowerCheckedSum(step, scan) || lowerSumOfSums(step, scan) || lowerRowScan(step, scan))
    return;
  if (const auto count = countOf(scan)) {
    lowerCount(step, scan, *count);
    return;
  }
  if (isReduction(scan) && lowerReduction(step, scan))
    return;

  Builder &build = step.build;
  Scanner scanner(step, scan);
  Recipe *phi = step.carry(build.splat(step.initial(scan), step.width));
  Recipes carried{phi};
  const Recipes values = step.eachPart([&](unsigned part) {
    const auto [value, next] = scanner.advance(carried.back(), part);
    carried.push_back(next);
    return value;
  });
  step.define(scan, values);
  defineBefore(step, scan,
               [&](unsigned part) { return shiftIn(build, carried[part], values[part]); });
  step.note(scan->combiner() == Combiner::Affine ? "affine scan" : "scan", phi);
  step.atEnd([&step, &build, phi, values, last = carried.back()] {
    phi->addOperand(step.mayShrink() ? build.splat(step.lastActive(values), step.width) : last);
  });
  step.finishWith(scan, [&step, &build, phi] { return build.extract(step.after(phi), 0U); });
}

} // namespace lanewise::vectorize
