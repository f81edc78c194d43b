// Widens code that is vector code already. The vectors of a step's iterations lie side by side.
//
//     a = load <16 x i8>                 a = load <64 x i8>
//     b = sse2.pavg.b a, k               b = avx512.pavg.b.512 a, <k, k, k, k>
//
// Lane-wise operations and casts of bits stay what they are. A shuffle does the same to each
// iteration's lanes. An instruction of the target takes its widest form that works on each 128-bit
// block by itself, and one without such a form runs once for each iteration.
#include "vectorize/analysis/shapes.hpp"
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/target/wider_forms.hpp"
#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isVector(const Recipe *value) { return value->type()->isVectorTy(); }

Recipe *widenShuffle(Step &step, Recipe *shuffle, unsigned part) {
  const int from = shuffle->operand(0)->width();
  const unsigned count = shuffle->width();
  return step.build.shuffle(step.vector(shuffle->operand(0), part),
                            step.vector(shuffle->operand(1), part), count * step.width,
                            [&](unsigned lane) -> int {
                              const int pick = shuffle->details.lanes[lane % count];
                              if (pick < 0)
                                return -1;
                              return (pick / from * step.width + lane / count) * from + pick % from;
                            });
}

/// Each iteration's scalar, in as many lanes as `like` has.
Recipe *spread(Step &step, Recipe *scalar, const Recipe *like, unsigned part) {
  return step.build.shuffle(step.vector(scalar, part), nullptr, like->width() * step.width,
                            [&](unsigned lane) { return lane / like->width(); });
}

Recipe *widenInstruction(Step &step, Recipe *call, unsigned part) {
  Builder &build = step.build;
  const bool hasFixedCount = !call->operands().empty() && !call->operands().back()->varying;
  const native::WiderForm form =
      native::widerFormOf(step.target, call->details.code, step.width, hasFixedCount);
  Recipes pieces;
  for (unsigned first = 0; first < step.width; first += form.copies) {
    Recipes operands;
    for (Recipe *operand : call->operands()) {
      const bool isShared = !isVector(operand) ||
                            (form.sharesCount && operands.size() + 1 == call->operands().size());
      operands.push_back(isShared
                             ? step.uniform(operand)
                             : build.slice(step.vector(operand, part), first * operand->width(),
                                           form.copies * operand->width()));
    }
    Type *type = FixedVectorType::get(call->type()->getScalarType(), form.copies * call->width());
    pieces.push_back(native::callWiderForm(build, form, type, operands));
  }
  return build.concat(pieces);
}

/// The accesses of a group, or a single one, if their vectors lie side by side without gaps.
class Run {
public:
  Run(Step &step, const Recipe *access)
      : step_(step), group_(groupOf(step.source, access)), fields_(group_.members.size()),
        count_(access->data()->width()), bytes_(step.source.accessOf(access).bytes),
        stride_(Address::of(access->operand(0)).stride().value_or(0)) {}

  bool isWhole() const { return std::cmp_equal(std::abs(stride_), fields_ * bytes_); }
  bool isLedBy(const Recipe *access) const { return group_.leader == access; }

  void load() const {
    Builder &build = step_.build;
    Type *type = step_.vectorType(group_.leader->type());
    SmallVector<Recipes, 4> rows;
    for (unsigned part = 0; part < step_.parts; ++part)
      rows.push_back(map_to_vector<4>(seq(fields_), [&](unsigned vector) {
        return build.load(type, addressOf(part, vector), nullptr, details());
      }));
    for (unsigned field = 0; field < fields_; ++field)
      step_.define(group_.members[field], step_.eachPart([&](unsigned part) {
        return pick(rows[part], [&](unsigned lane) {
          return (rowOf(lane / count_) * fields_ + field) * count_ + lane % count_;
        });
      }));
  }

  void store() const {
    Builder &build = step_.build;
    const unsigned lanes = count_ * step_.width;
    for (unsigned part = 0; part < step_.parts; ++part) {
      const Recipes planes = map_to_vector<4>(
          group_.members, [&](Recipe *member) { return step_.vector(member->operand(1), part); });
      for (unsigned vector = 0; vector < fields_; ++vector) {
        Recipe *value = pick(planes, [&](unsigned lane) {
          const unsigned place = vector * step_.width + lane / count_;
          return place % fields_ * lanes + rowOf(place / fields_) * count_ + lane % count_;
        });
        build.store(addressOf(part, vector), value, nullptr, details());
      }
    }
  }

private:
  Recipe *pick(ArrayRef<Recipe *> vectors, function_ref<int(int)> positionOf) const {
    Builder &build = step_.build;
    const unsigned lanes = vectors.front()->width();
    return vectors.size() == 2 ? build.shuffle(vectors[0], vectors[1], lanes, positionOf)
                               : build.shuffle(build.concat(vectors), nullptr, lanes, positionOf);
  }

  unsigned rowOf(unsigned lane) const { return stride_ > 0 ? lane : step_.width - 1 - lane; }
  /// The members' alias tags and alignments may differ, so a group has none.
  Details details() const { return fields_ == 1 ? group_.leader->details : Details(); }

  Recipe *addressOf(unsigned part, unsigned vector) const {
    const std::int64_t field = find(group_.members, group_.leader) - group_.members.begin();
    return step_.build.offset(
        firstAddress(step_, group_.leader),
        step_.build.index(stride_ * (part * step_.width + rowOf(0)) +
                          (std::int64_t{vector} * step_.width - field) * bytes_));
  }

  Step &step_;
  Group group_;
  unsigned fields_;
  unsigned count_;
  unsigned bytes_;
  std::int64_t stride_;
};

} // namespace

Recipe *widenVector(Step &step, Recipe *recipe, unsigned part) {
  if (!isVector(recipe) && none_of(recipe->operands(), isVector))
    return nullptr;
  Builder &build = step.build;
  if (recipe->is(Op::Shuffle))
    return widenShuffle(step, recipe, part);
  if (recipe->is(Op::Intrinsic) && Intrinsic::isTargetIntrinsic(recipe->details.code))
    return widenInstruction(step, recipe, part);
  if (recipe->is(Op::Extract) || recipe->is(Op::Insert)) {
    Recipe *vector = step.vector(recipe->operand(0), part);
    const unsigned count = recipe->operand(0)->width();
    const unsigned index = recipe->operands().back()->integer()->getZExtValue();
    if (recipe->is(Op::Extract))
      return build.shuffle(vector, nullptr, step.width,
                           [&](unsigned lane) { return lane * count + index; });
    return build.shuffle(
        vector, spread(step, recipe->operand(1), recipe, part), vector->width(),
        [&](unsigned lane) { return lane % count == index ? vector->width() + lane : lane; });
  }
  Recipes operands;
  for (auto [index, operand] : enumerate(recipe->operands()))
    if (staysScalar(recipe, index))
      operands.push_back(step.uniform(operand));
    else if (recipe->is(Op::Select) && !isVector(operand))
      operands.push_back(spread(step, operand, recipe, part));
    else
      operands.push_back(step.vector(operand, part));
  return build.make(recipe->op(), step.vectorType(recipe->type()), operands, recipe->details);
}

void lowerVectorLoad(Step &step, Recipe *load) {
  Builder &build = step.build;
  if (const Run run(step, load); run.isWhole()) {
    if (run.isLedBy(load))
      run.load();
    return;
  }
  step.define(load, step.eachPart([&](unsigned part) {
    return build.concat(map_to_vector<4>(seq(step.width), [&](unsigned lane) {
      return build.load(load->type(), step.lane(load->operand(0), part * step.width + lane),
                        nullptr, load->details);
    }));
  }));
}

void lowerVectorStore(Step &step, Recipe *store) {
  Builder &build = step.build;
  if (const Run run(step, store); run.isWhole()) {
    if (run.isLedBy(store))
      run.store();
    return;
  }
  const unsigned count = store->data()->width();
  for (unsigned lane = 0; lane < step.lanes(); ++lane)
    build.store(step.lane(store->operand(0), lane),
                build.slice(step.vector(store->operand(1), lane / step.width),
                            lane % step.width * count, count),
                nullptr, store->details);
}

void lowerVectorReduction(Step &step, Recipe *scan) {
  Builder &build = step.build;
  const auto fold = [&build, scan](Recipe *earlier, Recipe *later) {
    return combine(build, scan->combiner(), earlier, later, scan->details.math);
  };
  const Recipes phis = step.eachPart([&](unsigned part) {
    Recipe *phi = step.carry(identityOf(build, scan->combiner(), step.vectorType(scan->type())));
    phi->addOperand(fold(phi, step.vector(scan->operand(1), part)));
    return phi;
  });
  step.note("reduction", phis.front());
  step.finishWith(scan, [=, &step, &build] {
    Recipe *all = build.concat(step.after(phis));
    for (unsigned half = all->width() / 2; half >= scan->width(); half /= 2)
      all = fold(build.slice(all, 0, half), build.slice(all, half, half));
    return fold(step.initial(scan), all);
  });
}

} // namespace lanewise::vectorize
