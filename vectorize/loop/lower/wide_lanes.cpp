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

/// From one iteration's vector to the next, if they lie side by side in either order.
std::int64_t wholeStrideOf(const Step &step, const Recipe *access) {
  const std::int64_t stride = Address::of(access->operand(0)).stride().value_or(0);
  return std::abs(stride) == step.source.accessOf(access).bytes ? stride : 0;
}

Recipe *lowestAddress(Step &step, const Recipe *access, std::int64_t stride, unsigned part) {
  const unsigned lane = part * step.width + (stride < 0 ? step.width - 1 : 0);
  return step.build.offset(firstAddress(step, access), step.build.index(stride * lane));
}

Recipe *inMemoryOrder(Step &step, Recipe *vector, std::int64_t stride) {
  const unsigned count = vector->width() / step.width;
  return step.build.shuffle(vector, nullptr, vector->width(), [&](unsigned lane) {
    return stride > 0 ? lane : (step.width - 1 - lane / count) * count + lane % count;
  });
}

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
  const std::int64_t stride = wholeStrideOf(step, load);
  step.define(load, step.eachPart([&](unsigned part) {
    if (stride)
      return inMemoryOrder(step,
                           build.load(step.vectorType(load->type()),
                                      lowestAddress(step, load, stride, part), nullptr,
                                      load->details),
                           stride);
    return build.concat(map_to_vector<4>(seq(step.width), [&](unsigned lane) {
      return build.load(load->type(), step.lane(load->operand(0), part * step.width + lane),
                        nullptr, load->details);
    }));
  }));
}

void lowerVectorStore(Step &step, Recipe *store) {
  Builder &build = step.build;
  const std::int64_t stride = wholeStrideOf(step, store);
  const unsigned count = store->data()->width();
  for (unsigned part = 0; part < step.parts; ++part) {
    Recipe *value = step.vector(store->operand(1), part);
    if (stride) {
      build.store(lowestAddress(step, store, stride, part), inMemoryOrder(step, value, stride),
                  nullptr, store->details);
      continue;
    }
    for (unsigned lane = 0; lane < step.width; ++lane)
      build.store(step.lane(store->operand(0), part * step.width + lane),
                  build.slice(value, lane * count, count), nullptr, store->details);
  }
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
