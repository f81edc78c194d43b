// A call that the source seldom makes costs each step one test. If that finds a lane, the step's
// values go through memory, where a scalar loop repairs the lanes that need it.
//
//     re, im = the product                    if (any lane of re or im is NaN) {
//     re, im = f(a, b, c, d) where c            store a, b, c, d, re, im, c
//                                               for each k with c[k]: re[k], im[k] = f(a[k]...)
//                                               load re, im
//                                             }
//
// The test may find more lanes than the condition has. If it need only look for NaNs, it works on
// rows as it does on planes, so complex numbers stay in pairs.
#include "vectorize/loop/lower/planes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/late_repairs.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

Recipe *makeCall(Builder &build, const Recipe *call, unsigned position,
                 ArrayRef<Recipe *> arguments) {
  Details details = call->details;
  details.code = position;
  return build.make(Op::Call, Repair(call).usual[position]->type(), arguments, details);
}

/// Whether the condition holds only where one of two usual values is NaN.
bool mendsNaNs(const Repair &repair) {
  return repair.usual.size() == 2 && repair.usual[0]->type() == repair.usual[1]->type() &&
         none_of(repair.usual, std::mem_fn(&Recipe::constant)) &&
         any_of(repair.usual, [&](const Recipe *usual) { return mendsOnlyNaN(repair, usual); });
}

class Repairer {
public:
  Repairer(Step &step, Recipe *call)
      : step_(step), build_(step.build), call_(call), repair_(call), mendsNaNs_(mendsNaNs(repair_)),
        fields_(keepsPairs() ? 2 : 1) {}

  void run() {
    const Recipes usual = vectorsOf(repair_.usual);
    const Recipes values = build_.rarely(mayBeNeeded(usual), usual, [&] { return mend(usual); });
    step_.note("rare call", values.front());
    define(siblings(), values);
  }

private:
  bool keepsPairs() const {
    return step_.keepsRows && step_.width > 1 && mendsNaNs_ && repair_.arguments.size() % 2 == 0 &&
           all_of(repair_.arguments,
                  [&](const Recipe *each) { return each->type() == call_->type(); });
  }

  Recipe *active(unsigned part) const { return step_.active(part, call_->mask()); }

  /// For each plane, or for each pair of fields, the vectors of the whole step.
  Recipes vectorsOf(ArrayRef<Recipe *> values) const {
    Recipes vectors;
    for (; !values.empty(); values = values.drop_front(fields_))
      for (unsigned part = 0; part < step_.parts; ++part)
        if (fields_ == 1)
          vectors.push_back(step_.vector(values.front(), part));
        else
          append_range(vectors, computeRows(step_, values.take_front(2), part, active(part),
                                            /*descends=*/false));
    return vectors;
  }

  /// The reverse of that. A null value is left out.
  void define(ArrayRef<Recipe *> values, ArrayRef<Recipe *> vectors) const {
    SmallVector<Recipes, 2> planes(values.size());
    for (unsigned part = 0; fields_ == 2 && part < step_.parts; ++part) {
      const Recipes split =
          splitRows(step_, values, part, build_.concat(vectors.slice(2 * size_t{part}, 2)), {},
                    /*descends=*/false);
      planes.front().push_back(split.front());
      planes.back().push_back(split.back());
    }
    for (const auto [position, value] : enumerate(values))
      if (value)
        step_.define(value, fields_ == 2 ? ArrayRef(planes[position])
                                         : vectors.slice(position * step_.parts, step_.parts));
  }

  /// The recipes of the fields, by position. Some may be gone, or on a serial cycle.
  Recipes siblings() const {
    Recipes found(repair_.usual.size());
    for (Recipe *user : repair_.condition->users())
      if (user->isRepair() && user->details.origin == call_->details.origin &&
          user->inputs() == call_->inputs() && user->parent() == call_->parent() &&
          !step_.source.serialCycleOf.contains(user))
        found[user->details.code] = user;
    found[call_->details.code] = call_;
    return found;
  }

  Recipe *suspects(ArrayRef<Recipe *> usual, unsigned part) const {
    const auto eitherIsNaN = [&](Recipe *first, Recipe *second) {
      return build_.compare(CmpInst::FCMP_UNO, first, second);
    };
    if (!mendsNaNs_)
      return build_.both(active(part), step_.vector(repair_.condition, part));
    if (fields_ == 1)
      return build_.both(active(part), eitherIsNaN(usual[part], usual[step_.parts + part]));
    const ArrayRef<Recipe *> rows = usual.slice(2 * size_t{part}, 2);
    if (!active(part))
      return eitherIsNaN(rows[0], rows[1]);
    const auto in = [&](unsigned vector) {
      return build_.both(spreadOverRows(step_, active(part), 2, vector, /*descends=*/false),
                         eitherIsNaN(rows[vector], rows[vector]));
    };
    Recipe *first = in(0);
    return build_.binary(Op::Or, first, in(1));
  }

  Recipe *mayBeNeeded(ArrayRef<Recipe *> usual) const {
    // The source branches on the active lanes, so none is poison.
    Recipe *some = suspects(usual, 0);
    for (unsigned part = 1; part < step_.parts; ++part)
      some = build_.binary(Op::Or, some, suspects(usual, part));
    return build_.any(some);
  }

  static std::int64_t bytesOf(const Recipe *vector) {
    return std::int64_t{vector->width()} * vector->bits() / 8;
  }

  /// Gives the address of each vector. Those of one plane or pair follow each other.
  Recipes spill(ArrayRef<Recipe *> vectors) const {
    Recipes addresses;
    const unsigned count = fields_ * step_.parts;
    for (const auto [index, vector] : enumerate(vectors)) {
      addresses.push_back(index % count == 0
                              ? build_.scratch(count * bytesOf(vector))
                              : build_.offset(addresses.back(), build_.index(bytesOf(vector))));
      build_.store(addresses.back(), vector);
    }
    return addresses;
  }

  Recipe *placeOf(ArrayRef<Recipe *> values, unsigned position, ArrayRef<Recipe *> addresses,
                  Recipe *lane) const {
    const std::int64_t bytes = values[position]->bits() / 8;
    Recipe *first = addresses[alignDown(position, fields_) * size_t{step_.parts}];
    return build_.offset(build_.offset(first, lane, fields_ * bytes),
                         build_.index(position % fields_ * bytes));
  }

  Recipes mend(ArrayRef<Recipe *> usual) const {
    const Recipes results = spill(usual);
    const Recipes arguments = spill(vectorsOf(repair_.arguments));
    // The condition would have the pairs computed once more, as planes.
    if (fields_ == 2 && none_of(repair_.usual, [&](const Recipe *each) {
          return step_.known(each, 0) || !each->isSpeculatable();
        }))
      define(repair_.usual, map_to_vector<4>(usual, [&](Recipe *row) {
               // Without a fence, LLVM would look through the blend of a sum and a difference, and
               // keep both.
               return build_.intrinsic(Intrinsic::arithmetic_fence, {row});
             }));
    Recipe *flags = build_.scratch(step_.lanes());
    for (unsigned part = 0; part < step_.parts; ++part) {
      Recipe *needs =
          build_.freeze(build_.both(active(part), step_.vector(repair_.condition, part)));
      build_.store(build_.offset(flags, build_.index(std::int64_t{part} * step_.width)),
                   build_.resize(needs, 8, /*isSigned=*/true));
    }

    Recipe *loop = build_.openLoop();
    Recipe *lane = build_.phi(loop, build_.index(0));
    build_.when(build_.isNonZero(build_.load(build_.intType(8), build_.offset(flags, lane))), {},
                [&] {
                  Recipes scalars;
                  for (const auto [position, argument] : enumerate(repair_.arguments))
                    scalars.push_back(build_.load(
                        argument->type(), placeOf(repair_.arguments, position, arguments, lane)));
                  for (const unsigned position : seq<unsigned>(repair_.usual.size())) {
                    Recipe *value = makeCall(build_, call_, position, scalars);
                    build_.store(placeOf(repair_.usual, position, results, lane), value);
                  }
                  return Recipes();
                });
    lane->addOperand(build_.add(lane, 1));
    build_.breakIf(build_.compare(CmpInst::ICMP_EQ, lane->operand(1), step_.lanes()));
    build_.close();

    Recipes mended;
    for (const auto [vector, address] : zip_equal(usual, results))
      mended.push_back(build_.load(vector->type(), address));
    return mended;
  }

  Step &step_;
  Builder &build_;
  Recipe *call_;
  Repair repair_;
  bool mendsNaNs_;
  /// How many values lie side by side.
  unsigned fields_;
};

} // namespace

void lowerRepair(Step &step, Recipe *call) {
  if (!step.known(call, 0))
    Repairer(step, call).run();
}

Recipe *repairScalar(Builder &build, const Recipe *call, function_ref<Recipe *(Recipe *)> valueOf) {
  const Repair repair(call);
  Recipe *usual = valueOf(repair.usual[call->details.code]);
  const auto mend = [&] {
    return Recipes{
        makeCall(build, call, call->details.code, map_to_vector<4>(repair.arguments, valueOf))};
  };
  return build.rarely(build.freeze(valueOf(repair.condition)), usual, mend).front();
}

} // namespace lanewise::vectorize
