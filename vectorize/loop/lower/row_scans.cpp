// Scans and reductions, one for each field of a record, that stay side by side.
//
//     r += x[2i] * x[2i]                 w = load x;  sums += w * w
//     g += x[2i + 1] * x[2i + 1]         after the loop, r has the even lanes and g the odd ones
//
// Each lane still holds the terms of one scan only, so this regroups no more than planes do. Where
// the running values are needed, a lane adds those that are a multiple of a record before it.
//
// They are all lowered at the place of the last, so nothing up to there may need any of them.
#include "vectorize/analysis/shapes.hpp"
#include "vectorize/loop/lower/planes.hpp"
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/cycles.hpp"
#include "vectorize/plan/combiner.hpp"

#include "vectorize/loop/transform/groups.hpp"
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The value and those that it is computed from, as far back as the effects.
SetVector<Recipe *> sourcesOf(ArrayRef<Recipe *> values) {
  SetVector<Recipe *> sources(from_range, values);
  for (size_t index = 0; index < sources.size(); ++index)
    if (const Recipe *value = sources[index]; value->varying && value->isSpeculatable())
      sources.insert_range(value->operands());
  return sources;
}

bool isPlainScan(const Recipe &scan) {
  using enum Combiner;
  return scan.is(Op::Scan) && !countOf(&scan) && scan.operand(2)->isAllOnes() &&
         is_contained({Add, Mul, And, Or, Xor, SMin, SMax, UMin, UMax, FAdd, FMul},
                      scan.combiner()) &&
         none_of(scan.users(), [](const Recipe *user) { return user->kind() == OpKind::Cycle; });
}

/// The scans that have one operator, by the field that each reads. Empty unless there are several.
class Siblings {
public:
  Siblings(const LoopPlan &source, const Recipe *scan) : source_(source) {
    if (!isPlainScan(*scan) || !source.breaks().empty() || !source.loop.isInnermost() ||
        !source.serialCycles.empty())
      return;
    for (Recipe &other : source.body->body())
      if (isPlainScan(other) && other.combiner() == scan->combiner() &&
          other.type() == scan->type() && other.mask() == scan->mask() &&
          other.users().empty() == scan->users().empty())
        place(&other);
    if (count_if(byField, std::identity()) <= 1 || !is_contained(byField, scan) || !mayWait())
      byField.clear();
  }

  Recipes byField;
  Recipe *last = nullptr;
  bool descends = false;

private:
  void place(Recipe *scan) {
    std::optional<size_t> best;
    for (const Recipe *load : sourcesOf(scan->operand(1))) {
      const auto stride = load->is(Op::Load) && source_.accessOf(load).group
                              ? Address::of(load->operand(0)).stride()
                              : std::nullopt;
      if (!stride)
        continue;
      const size_t fields = std::abs(*stride) / (load->bits() / 8);
      if (byField.empty() && fields <= maxGroupFactor) {
        byField.resize(fields);
        descends = *stride < 0;
      }
      const Recipes members = groupOf(source_, load).members;
      const size_t field = find(members, load) - members.begin();
      if (fields == byField.size() && !byField[field])
        best = std::min(field, best.value_or(field));
    }
    if (best)
      last = byField[*best] = scan;
  }

  /// A cycle that reads one of them may have a lowering of its own for both.
  bool mayWait() const {
    bool isLowered = false;
    for (const Recipe &recipe : source_.body->body()) {
      const bool mustNotRead =
          isLowered ? recipe.kind() == OpKind::Cycle : !recipe.isSpeculatable();
      if (mustNotRead && any_of(sourcesOf(recipe.inputs()),
                                [&](const Recipe *value) { return is_contained(byField, value); }))
        return false;
      isLowered |= &recipe == last;
    }
    return true;
  }

  const LoopPlan &source_;
};

class RowScanner {
public:
  RowScanner(Step &step, const Siblings &siblings)
      : step_(step), build_(step.build), scans_(siblings.byField), fields_(scans_.size()),
        model_(siblings.last), descends_(siblings.descends),
        identity_(identityOf(build_, model_->combiner(), step.vectorType(model_->type()))),
        math_(model_->details.math) {
    for (const Recipe *scan : make_filter_range(scans_, std::identity()))
      math_ &= scan->details.math;
  }

  void reduce() {
    Recipes phis;
    for (unsigned part = 0; part < step_.parts; ++part)
      for (Recipe *terms : termsOf(part)) {
        phis.push_back(step_.carry(identity_));
        phis.back()->addOperand(fold(phis.back(), terms));
      }
    step_.note("reduction", phis.front());
    step_.note("whole rows", phis.front());
    step_.afterLoop([self = *this, phis] { self.finish(self.step_.after(phis)); });
  }

  void scan() {
    const unsigned width = step_.width;
    // What is carried ends with a whole record, as each part does.
    Recipe *initial = build_.vectorOf(map_to_vector<4>(
        scans_, [&](const Recipe *scan) { return step_.initial(scan ? scan : model_); }));
    Recipe *phi = step_.carry(build_.shuffle(initial, nullptr, width, [&](unsigned lane) {
      return (lane + fields_ * width - width) % fields_;
    }));
    Recipe *before = phi;
    std::vector<Recipes> planes;
    for (unsigned part = 0; part < step_.parts; ++part) {
      Recipes rows = termsOf(part);
      for (Recipe *&row : rows)
        row = advance(before, row);
      planes.push_back(splitRows(step_, scans_, part, build_.concat(rows), {}, false));
    }
    phi->addOperand(before);
    step_.note("scan", phi);
    step_.note("whole rows", phi);
    unsigned index = 0;
    for (const auto [field, scan] : enumerate(scans_)) {
      if (!scan)
        continue;
      step_.define(scan, step_.eachPart([&](unsigned part) { return planes[part][index]; }));
      step_.finishWith(scan, [&step = step_, phi, lane = width - fields_ + field] {
        return step.build.extract(step.after(phi), static_cast<unsigned>(lane));
      });
      ++index;
    }
  }

private:
  Recipe *fold(Recipe *earlier, Recipe *later) const {
    return combine(build_, model_->combiner(), earlier, later, math_);
  }

  Recipes termsOf(unsigned part) const {
    // A gap repeats a field of floats, and so raises no flag of its own.
    const Recipe *filler = model_->type()->isFloatingPointTy() ? model_ : nullptr;
    const Recipes terms = map_to_vector<4>(scans_, [&](const Recipe *scan) {
      scan = scan ? scan : filler;
      return scan ? scan->operand(1) : nullptr;
    });
    Recipe *lanes = step_.active(part, model_->mask());
    Recipes rows = computeRows(step_, terms, part, lanes, descends_);
    for (auto [index, row] : enumerate(rows))
      row = withIdleLanes(build_,
                          lanes ? spreadOverRows(step_, lanes, fields_, index, descends_) : nullptr,
                          row, identity_);
    return rows;
  }

  /// Each lane gets the last lane of `vector` that has the field which it has in the next vector.
  Recipe *lastRecordOf(Recipe *vector) const {
    return build_.shuffle(vector, nullptr, step_.width,
                          [&](unsigned lane) { return step_.width - fields_ + lane % fields_; });
  }

  Recipe *advance(Recipe *&before, Recipe *terms) const {
    const unsigned width = step_.width;
    for (unsigned distance = fields_; distance < width; distance *= 2)
      terms = fold(build_.shuffle(terms, identity_, width,
                                  [&](unsigned lane) {
                                    return lane >= distance ? lane - distance : width + lane;
                                  }),
                   terms);
    if (!isPowerOf2_32(fields_))
      return before = fold(lastRecordOf(before), terms);
    // All vectors have their fields in the same lanes, so the chain needs no shuffle.
    Recipe *values = fold(before, terms);
    before = fold(before, lastRecordOf(terms));
    return values;
  }

  void finish(ArrayRef<Recipe *> totals) const {
    Recipes rows(totals.take_front(fields_));
    for (const auto [index, total] : enumerate(totals.drop_front(fields_)))
      rows[index % fields_] = fold(rows[index % fields_], total);
    Recipe *records = build_.concat(rows);
    for (unsigned half = records->width() / 2; half >= fields_; half /= 2)
      records = fold(build_.slice(records, 0, half), build_.slice(records, half, half));
    for (const auto [field, scan] : enumerate(scans_))
      if (scan)
        step_.setFinal(
            scan, fold(step_.initial(scan), build_.extract(records, static_cast<unsigned>(field))));
  }

  Step &step_;
  Builder &build_;
  Recipes scans_;
  unsigned fields_;
  const Recipe *model_;
  bool descends_;
  Recipe *identity_;
  FastMathFlags math_;
};

} // namespace

bool hasRowsToKeep(const LoopPlan &source) {
  if (source.hasWideLanes)
    return false;
  return any_of(source.groups, [](const Group &group) { return group.leader->is(Op::Store); }) ||
         (!source.groups.empty() && any_of(source.body->body(), [&](const Recipe &recipe) {
           return !Siblings(source, &recipe).byField.empty();
         }));
}

bool lowerRowScan(Step &step, Recipe *scan) {
  if (!step.keepsRows)
    return false;
  const Siblings siblings(step.source, scan);
  const bool reduces = scan->users().empty();
  if (siblings.byField.empty() ||
      (!reduces && (siblings.descends || siblings.byField.size() > step.width)))
    return false;
  if (scan == siblings.last && reduces)
    RowScanner(step, siblings).reduce();
  else if (scan == siblings.last)
    RowScanner(step, siblings).scan();
  return true;
}

} // namespace lanewise::vectorize
