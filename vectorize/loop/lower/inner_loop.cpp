// A loop inside the vectorized one. If lanes can leave it at different times, each sleeps from then
// on, and the loop repeats while any is awake.
//
//     live = phi entry, live & repeats
//     r    = phi 0, select live, v, r           for each value v that is used after the loop
//
// Sleeping lanes go on computing, harmlessly: every effect is under the live mask, and so is
// every operation that could raise a float flag.
#include "vectorize/analysis/demand.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/masks.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class InnerLoop {
public:
  InnerLoop(Step &step, Recipe *loop)
      : step_(step), build_(step.build), source_(loop), results_(loop->users()) {}

  void run() {
    Recipes skipped;
    for (const Recipe *result : results_)
      skipped.append(countOf(result), build_.zero(result->varying ? step_.vectorType(result->type())
                                                                  : result->type()));
    Recipe *mask = source_->mask();
    const Recipes entry = step_.eachPart(
        [&](unsigned part) { return step_.active(part, mask && mask->varying ? mask : nullptr); });
    const Recipes values =
        build_.when(step_.anyActive(mask), skipped, [&] { return lowerLoop(entry); });
    ArrayRef<Recipe *> rest = values;
    for (const Recipe *result : results_) {
      define(result, rest.take_front(countOf(result)));
      rest = rest.drop_front(countOf(result));
    }
  }

private:
  unsigned countOf(const Recipe *recipe) const { return recipe->varying ? step_.parts : 1; }

  /// `value` in the form that `like` has.
  Recipes valuesOf(Recipe *value, const Recipe *like) {
    return like->varying ? step_.vectors(value) : Recipes{step_.uniform(value)};
  }

  void define(const Recipe *recipe, ArrayRef<Recipe *> values) {
    if (recipe->varying)
      step_.define(recipe, values);
    else
      step_.defineUniform(recipe, values.front());
  }

  // Without mask registers, a mask that crosses a branch is best kept as wide as the data. LLVM
  // packs it all the same, unless it is fenced. That matters where floats wait for it.
  Recipe *toCarried(Recipe *mask) {
    if (step_.target.maskRegisters)
      return mask;
    const unsigned bits = std::clamp(step_.target.vectorBits / step_.width, 8U, 64U);
    const unsigned floatBits = quietedBits();
    Recipe *wide = build_.resize(mask, floatBits ? floatBits : bits, /*isSigned=*/true);
    if (!floatBits)
      return wide;
    LLVMContext &context = build_.plan().context();
    Type *lane = floatBits == 32 ? Type::getFloatTy(context) : Type::getDoubleTy(context);
    return build_.intrinsic(Intrinsic::arithmetic_fence, {build_.cast(Op::BitCast, wide, lane)});
  }
  Recipe *fromCarried(Recipe *value) {
    if (value->bits() == 1)
      return value;
    value = build_.relane(value, value->bits());
    return build_.compare(CmpInst::ICMP_SLT, value, build_.zero(value->type()));
  }

  /// The size of the floats that the live mask keeps quiet, or zero.
  unsigned quietedBits() const {
    for (const Recipe *recipe : recipesIn(source_))
      if (recipe->varying && raisesFloatFlags(*recipe) && recipe->bits() >= 32)
        return recipe->bits() > 32 ? 64 : 32;
    return 0;
  }

  Recipes lowerLoop(const Recipes &entry) {
    SmallVector<std::pair<Recipe *, Recipes>> phis;
    for (Recipe &recipe : source_->body())
      if (recipe.is(Op::Phi))
        phis.emplace_back(&recipe, valuesOf(recipe.operand(0), &recipe));
    Recipes live;
    if (source_->varying)
      for (Recipe *mask : entry)
        live.push_back(
            toCarried(mask ? mask : build_.integer(build_.vectorType(1, step_.width), -1)));

    loop_ = build_.openLoop();
    loop_->details.origin = source_->details.origin;
    // A step lasts as long as its slowest lane. But scalar code mispredicts the end of each.
    constexpr double divergence = 1.5;
    loop_->frequency = source_->frequency * (source_->varying ? divergence : 1);
    step_.note(source_->varying ? "divergent inner loop" : "outer loop", loop_);
    for (auto &[phi, values] : phis) {
      for (Recipe *&value : values)
        value = build_.phi(loop_, value);
      define(phi, values);
    }
    for (Recipe *&mask : live)
      mask = build_.phi(loop_, mask);

    Recipes results;
    step_.withActive(
        source_,
        live.empty() ? entry
                     : map_to_vector<4>(live, [&](Recipe *mask) { return fromCarried(mask); }),
        [&] {
          step_.lowerBody(source_);
          for (auto &[phi, values] : phis)
            for (auto [value, next] : zip_equal(values, valuesOf(phi->operand(1), phi)))
              value->addOperand(next);
          results = lowerResults();
          build_.breakIf(lowerExit(live));
        });
    build_.close();
    Recipe **value = results.begin();
    for (const Recipe *result : results_)
      for (unsigned part = 0; part < countOf(result); ++part, ++value) {
        *value = build_.result(loop_, {*value});
        if (result->bits() == 1)
          *value = fromCarried(*value);
      }
    return results;
  }

  Recipes lowerResults() {
    Recipes values;
    for (const Recipe *result : results_)
      for (auto [part, value] : enumerate(valuesOf(result->operand(1), result))) {
        if (!source_->varying) {
          values.push_back(value);
          continue;
        }
        if (value->bits() == 1 && quietedBits())
          value = toCarried(value);
        Recipe *kept = build_.phi(loop_, build_.zero(value->type()));
        kept->addOperand(build_.select(step_.active(part), value, kept));
        values.push_back(kept->operand(1));
      }
    return values;
  }

  Recipe *lowerExit(const Recipes &live) {
    Recipe *leaves = source_->body().back().operand(0);
    if (!source_->varying)
      return step_.uniform(leaves);
    // A condition that all lanes share needs no mask.
    Recipe *shared = nullptr;
    Recipes stays = step_.eachPart([&](unsigned part) { return step_.active(part); });
    for (const auto [condition, inverted] : conjunctsOf({leaves, true})) {
      const auto literal = [&](Recipe *value) { return inverted ? build_.invert(value) : value; };
      if (!condition->varying) {
        Recipe *value = literal(step_.uniform(condition));
        shared = build_.both(shared, value);
        continue;
      }
      for (auto [part, mask] : enumerate(stays))
        mask = build_.both(mask, literal(step_.vector(condition, part)));
    }
    Recipe *some = nullptr;
    for (auto [phi, mask] : zip_equal(live, stays)) {
      phi->addOperand(toCarried(mask));
      some = some ? build_.binary(Op::Or, some, mask) : mask;
    }
    return build_.invert(build_.both(build_.any(some), shared));
  }

  Step &step_;
  Builder &build_;
  Recipe *source_;
  Recipes results_;
  Recipe *loop_ = nullptr;
};

} // namespace

void lowerInnerLoop(Step &step, Recipe *loop) { InnerLoop(step, loop).run(); }

} // namespace lanewise::vectorize
