// Rolls up a loop that was unrolled by hand, so that its lanes use adjacent elements.
//
//     s0 += x[i] * y[i];                s0 += x[j] * y[j];
//     s1 += x[i + 1] * y[i + 1];        for twice as many iterations
//
// Each value is built again as the rolled loop would compute it in some field, that is, with its
// inductions moved back by that fraction of a step. The builder shares equal recipes, so the copies
// of one computation come out as one recipe, which is then the new body.
//
// Each field runs whole before the next, and accesses whose order that changes must not meet. A
// carried value either passes through the fields in order, or gathers its terms with an operation
// that allows any order. A search has no effects, so the scalar loop can take the whole iteration
// in which it ends.
#include "vectorize/analysis/distance.hpp"
#include "vectorize/analysis/graph.hpp"
#include "vectorize/loop/reshape/reshape.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/plan/masks.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "vectorize/loop/hints.hpp"
#include <map>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// A phi that gathers terms in any order, and whose partial results nothing else uses.
struct Accumulator {
  static std::optional<Accumulator> of(Builder &build, const Carried &carried) {
    const auto operatorOf = [](const Recipe *recipe) -> std::optional<Combiner> {
      if (recipe->users().size() != 1 ||
          (recipe->type()->isFloatingPointTy() && !recipe->details.math.allowReassoc()))
        return std::nullopt;
      return recipe->is(Intrinsic::fmuladd) ? Combiner::FAdd : combinerOf(recipe);
    };
    Recipe *last = carried.recipe->operand(1);
    if (!operatorOf(last) || carried.recipe->users().size() != 1)
      return std::nullopt;
    Accumulator found{&carried, *operatorOf(last), last->details.math, {}};
    for (Recipes pending{last}; !pending.empty();) {
      Recipe *value = pending.pop_back_val();
      const auto in = value->operands();
      if (operatorOf(value) != found.combiner)
        found.terms.push_back(value);
      else if (value->isMultiplyAdd())
        pending.append({build.binary(Op::FMul, in[0], in[1], value->details.math), in[2]});
      else
        pending.append({in[1], in[0]});
    }
    auto *own = find(found.terms, carried.recipe);
    if (own == found.terms.end())
      return std::nullopt;
    found.terms.erase(own);
    return found;
  }

  const Carried *carried;
  Combiner combiner;
  FastMathFlags math;
  Recipes terms;
};

class Reroller {
public:
  Reroller(LoopPlan &plan, unsigned count)
      : plan_(plan), build_(plan.builder), evolution_(plan.analyses.evolution), count_(count),
        affine_(evolution_, plan.loop), tags_(plan.loop.getBlocks()), body_(recipesIn(plan.body)) {}

  void run() {
    build_.moveTo(plan_.body);
    const Recipes stores = filter_to_vector<4>(body_, [&](const Recipe *recipe) {
      return recipe->is(Op::Store) && !plan_.accessOf(recipe).isReplaced;
    });
    if (stores.size() % count_ != 0)
      return;
    const bool hasPhis = findCarried();
    // The new accesses get the order of the first field's.
    for (Recipe *recipe : body_)
      if (!recipe->isSpeculatable())
        rolled(recipe, 0);
    auto kept = group(stores);
    const bool searches = !plan_.breaks().empty();
    if (kept &&
        (searches ? stores.empty() && !hasPhis && rollSearch()
                  : (hasPhis || !stores.empty()) && rollCarried()) &&
        keepsOrder(*kept) && (pooled_.empty() || pool(plan_, pooled_)))
      commit(stores);
    else
      kept = Recipes();
    for (Recipe *copy : make_first_range(members_))
      if (copy->is(Op::Store) && !is_contained(*kept, copy))
        copy->erase();
    plan_.prune();
    plan_.forgetErased();
  }

private:
  /// Null if the rolled loop cannot compute the value in that field.
  Recipe *rolled(Recipe *recipe, unsigned field) {
    if (plan_.isInvariant(recipe))
      return recipe;
    if (const auto known = rolled_.find({recipe, field}); known != rolled_.end())
      return known->second;
    Recipe *value = roll(recipe, field);
    return rolled_[{recipe, field}] = value;
  }

  Recipe *roll(Recipe *recipe, unsigned field) {
    if (recipe->is(Op::Phi) || recipe->is(Op::Break))
      return nullptr;
    Recipes in =
        map_to_vector<4>(recipe->inputs(), [&](Recipe *each) { return rolled(each, field); });
    if (is_contained(in, nullptr))
      return nullptr;
    if (recipe->is(Op::Induction)) {
      const APInt *step = in[1]->integer();
      const SCEV *start = plan_.expressionOf(in[0]);
      if (!start || !step || step->srem(count_) != 0)
        return nullptr;
      const APInt shorter = step->sdiv(count_);
      in = {
          plan_.plan.liveIn(evolution_.getAddExpr(start, evolution_.getConstant(-shorter * field))),
          plan_.plan.liveIn(evolution_.getConstant(shorter))};
    }
    if ((combinerOf(recipe) || recipe->isMultiplyAdd()) && !in[1]->constant() &&
        in[0]->id() > in[1]->id())
      std::swap(in[0], in[1]);
    return recipe->isSpeculatable() ? build_.make(recipe->op(), recipe->type(), in, recipe->details)
                                    : share(recipe, field, in);
  }

  /// Does for a recipe that is not speculatable what the builder does for the others.
  Recipe *share(Recipe *recipe, unsigned field, ArrayRef<Recipe *> inputs) {
    SmallVector<const void *> key{&infoOf(recipe->op()), recipe->type()};
    append_range(key, inputs);
    if (recipe->is(Op::Call))
      key.append({cast<CallBase>(recipe->details.origin)->getCalledOperand(),
                  recipe->isRepair() ? build_.index(recipe->details.lanes[recipe->details.code])
                                     : nullptr});
    const bool isAccess = recipe->kind() == OpKind::Memory;
    const Access access = isAccess ? plan_.accessOf(recipe) : Access();
    if (isAccess) {
      // What is known about the first field's access must be true of them all.
      const AAMDNodes tags = tags_.of(*recipe->details.origin);
      key.append({tags.TBAA, tags.Scope, tags.NoAlias});
      const auto bytes = access.affine ? std::nullopt : affine_.footprintOf(access.pointer, 1);
      if (access.isReplaced ||
          (bytes && !(bytes->lowStride->isZero() && bytes->highStride->isZero())))
        return nullptr;
      if (bytes)
        key.append({bytes->low, bytes->high});
    }
    Recipe *&copy = shared_[key];
    if (!copy) {
      copy = build_.make(recipe->op(), recipe->type(), inputs.take_front(recipe->operands().size()),
                         recipe->details);
      copy->setMask(recipe->mask() ? inputs.back() : nullptr);
    }
    if (!isAccess)
      return copy;
    if (plan_.accesses.insert({copy, access}).second && inputs[0]->is(Op::Induction))
      setAffine(plan_, copy, plan_.expressionOf(inputs[0]->operand(0)),
                inputs[0]->operand(1)->integer()->getSExtValue());
    // The same address may hold something else when it is read again.
    Recipe *&member = members_.try_emplace(copy, count_).first->second[field];
    member = member ? member : recipe;
    return member == recipe ? copy : nullptr;
  }

  /// The rolled values, if each stands for one of these in every field and none is left over.
  std::optional<Recipes> group(Recipes values) {
    Recipes found;
    for (size_t index = 0; index < values.size() && values.size() % count_ == 0;) {
      Recipe *common = rolled(values[index], 0);
      Recipes rest = values;
      const bool isWhole =
          common && all_of(seq(count_), [&](unsigned field) {
            auto *member =
                find_if(rest, [&](Recipe *other) { return rolled(other, field) == common; });
            return member != rest.end() && (rest.erase(member), true);
          });
      if (isWhole) {
        found.push_back(common);
        values = rest;
      } else {
        ++index;
      }
    }
    return values.empty() ? std::optional(found) : std::nullopt;
  }

  /// If the fields update a phi in turn, they have equal shares of its cycle. Returns whether the
  /// loop has phis.
  bool findCarried() {
    const auto components = DependenceGraph(plan_).components();
    for (const Carried &carried : plan_.carried) {
      Recipe *phi = carried.recipe;
      if (!phi->is(Op::Phi))
        continue;
      if (auto accumulator = Accumulator::of(build_, carried)) {
        accumulators_.push_back(std::move(*accumulator));
        continue;
      }
      const Recipes &cycle =
          *find_if(components, [&](const Recipes &members) { return is_contained(members, phi); });
      Recipes &results = chains_[phi];
      for (unsigned field = 0; field < count_; ++field) {
        Recipe *state = field == 0 ? phi : results.back();
        rolled_[{state, field}] = state->type() == phi->type() ? phi : nullptr;
        results.push_back(field + 1 == count_ ? phi->operand(1)
                                              : cycle[(field + 1) * (cycle.size() - 1) / count_]);
      }
    }
    return !accumulators_.empty() || !chains_.empty();
  }

  /// The rolled value, if these are that in one field after another.
  Recipe *rolledInTurn(ArrayRef<Recipe *> values) {
    Recipe *common = values.size() == count_ ? rolled(values.front(), 0) : nullptr;
    const auto agrees = [&](unsigned field) { return rolled(values[field], field) == common; };
    return common && all_of(seq(count_), agrees) ? common : nullptr;
  }

  bool rollCarried() {
    for (const auto &[phi, results] : chains_)
      if (!nextValues_.emplace_back(phi, rolledInTurn(results)).second)
        return false;
    const auto gathers = [&](const Accumulator &accumulator) {
      const auto terms = group(accumulator.terms);
      if (!terms)
        return false;
      Recipe *total = accumulator.carried->recipe;
      for (Recipe *term : *terms)
        total = combine(build_, accumulator.combiner, total, term, accumulator.math);
      nextValues_.emplace_back(accumulator.carried->recipe, total);
      return true;
    };
    // Of accumulators that each have some of the fields, the first takes all terms.
    if (auto pooled = filter_to_vector<2>(accumulators_, std::not_fn(gathers)); !pooled.empty()) {
      for (const Accumulator &other : drop_begin(pooled)) {
        append_range(pooled.front().terms, other.terms);
        nextValues_.emplace_back(other.carried->recipe, other.carried->recipe);
      }
      const auto isStored = [&](const FinalStore &store) {
        return any_of(pooled, [&](const Accumulator &each) {
          return each.carried == &plan_.carried[store.carried];
        });
      };
      pooled_ = map_to_vector(pooled, [](const Accumulator &each) { return each.carried->phi; });
      return none_of(plan_.finalStores, isStored) && gathers(pooled.front());
    }
    return true;
  }

  /// In source order, no field reads what the source would not.
  bool rollSearch() {
    Recipes tests;
    for (const Recipe *exit : plan_.breaks())
      for (const auto [condition, inverted] : conjunctsOf({exit->operand(0), /*inverted=*/true}))
        tests.push_back(inverted ? condition : build_.invert(condition));
    found_ = rolledInTurn(tests);
    return found_ != nullptr;
  }

  /// In the rolled loop, `early` comes before `late` in each field. Returns whether the members
  /// that change places can be kept from meeting.
  bool keepOrder(Recipe *early, Recipe *late) {
    const Access &a = plan_.accessOf(early);
    const Access &b = plan_.accessOf(late);
    SmallVector<std::int64_t> lags;
    for (const auto [f, first] : enumerate(members_[early]))
      for (const auto [g, second] : enumerate(members_[late]))
        if (first != second && (f <= g) != (find(body_, first) < find(body_, second)))
          lags.push_back(static_cast<std::int64_t>(f - g));
    if (lags.empty() ||
        AliasTest(plan_.loop, plan_.analyses.aliases, evolution_)
            .areApart(*early->details.origin, a.pointer, *late->details.origin, b.pointer))
      return true;
    if (!a.affine || !b.affine)
      return false;
    if (a.affine->stride != b.affine->stride) {
      assumptions_.emplace_back(assume::Apart{*affine_.footprintOf(*a.affine, a.bytes),
                                              *affine_.footprintOf(*b.affine, b.bytes), false});
      return true;
    }
    // Two members meet if the distance is within their sizes of what their lag makes up.
    const SCEV *distance = evolution_.getMinusSCEV(affine_.asInteger(b.affine->start),
                                                   affine_.asInteger(a.affine->start));
    for (std::int64_t &lag : lags)
      lag *= strideOf(a);
    if (const auto known = constantOf(distance))
      return none_of(lags, [&](std::int64_t bytes) {
        return *known > bytes - b.bytes && *known < bytes + a.bytes;
      });
    assumptions_.emplace_back(
        assume::Distant{distance, 0, *min_element(lags) - b.bytes, *max_element(lags) + a.bytes});
    return true;
  }

  bool keepsOrder(ArrayRef<Recipe *> stores) {
    SetVector<Recipe *> needed(from_range, stores);
    needed.insert_range(make_second_range(nextValues_));
    for (size_t index = 0; index < needed.size(); ++index)
      if (!needed[index]->is(Op::Phi))
        needed.insert_range(Recipes(needed[index]->inputs()));
    const Recipes accesses = filter_to_vector<4>(
        make_first_range(members_), [&](Recipe *copy) { return needed.contains(copy); });
    for (const auto [index, early] : enumerate(accesses))
      for (Recipe *late : drop_begin(accesses, index))
        if ((early->is(Op::Store) || late->is(Op::Store)) && !keepOrder(early, late))
          return false;
    return true;
  }

  void commit(ArrayRef<Recipe *> oldStores) {
    const Recipes exits = plan_.breaks();
    if (found_)
      build_.breakIf(found_)->details = exits.front()->details;
    for (Recipe *old : concat<Recipe *const>(oldStores, exits))
      old->erase();
    for (const auto &[phi, next] : nextValues_)
      phi->setOperand(1, next);

    // What was said of the source's iterations must now be said of so many more.
    limitByAssumptions(plan_);
    append_range(plan_.assumptions, assumptions_);
    constexpr std::int64_t mostIterations = std::int64_t{1} << 56;
    for (Recipe *&limit : plan_.limits)
      limit = build_.mul(build_.intrinsic(Intrinsic::umin, {limit, build_.index(mostIterations)}),
                         count_);
    if (Type *type = build_.intType(64); plan_.iterations)
      plan_.iterations = evolution_.getMulExpr(
          evolution_.getUMinExpr(plan_.iterations, evolution_.getConstant(type, mostIterations)),
          evolution_.getConstant(type, count_));
    Recipe *counter =
        build_.make(Op::Induction, build_.intType(64), {build_.index(0), build_.index(1)});
    for (Carried &carried : plan_.carried)
      if (carried.recipe->is(Op::Induction)) {
        carried.view = {Recipes(carried.recipe->operands()),
                        [count = count_](Builder &build, Recipe *done, ArrayRef<Recipe *> line) {
                          Recipe *steps = build.binary(Op::UDiv, done, count);
                          Recipe *moved = build.mul(build.resize(steps, line[1]->bits()), line[1]);
                          return line[0]->type()->isPointerTy() ? build.offset(line[0], moved)
                                                                : build.add(line[0], moved);
                        }};
        carried.recipe = counter;
      }
    plan_.fields = count_;
    plan_.credit(technique::rerolled);
  }

  LoopPlan &plan_;
  Builder &build_;
  ScalarEvolution &evolution_;
  unsigned count_;
  AffineAnalysis affine_;
  LastingTags tags_;
  /// As it was.
  SmallVector<Recipe *, 32> body_;

  DenseMap<std::pair<const Recipe *, unsigned>, Recipe *> rolled_;
  std::map<SmallVector<const void *>, Recipe *> shared_;
  /// For each new access, the old one that it stands for in each field.
  MapVector<Recipe *, Recipes> members_;
  SmallVector<Accumulator, 2> accumulators_;
  /// For each other phi, its value after each field.
  MapVector<Recipe *, Recipes> chains_;

  // What the rolled loop will have.
  SmallVector<std::pair<Recipe *, Recipe *>> nextValues_;
  SmallVector<PHINode *> pooled_;
  Recipe *found_ = nullptr;
  std::vector<Assumption> assumptions_;
};

} // namespace

void reroll(LoopPlan &plan) {
  constexpr std::int64_t maxFields = 32;
  constexpr size_t maxRecipes = 600;
  const auto *moving =
      find_if(plan.accesses, [](const auto &entry) { return strideOf(entry.second) != 0; });
  const auto staysAssumed = [](const Assumption &assumption) {
    const auto *fits = std::get_if<assume::Fits>(&assumption);
    return fits && !constantOf(fits->value.lowStride);
  };
  // A promise of independence is about whole iterations.
  if (moving == plan.accesses.end() || plan.loop.isAnnotatedParallel() ||
      getBooleanLoopAttribute(&plan.loop, independentTag) || any_of(plan.assumptions, staysAssumed))
    return;
  const auto [count, rest] =
      std::div(std::abs(strideOf(moving->second)), std::int64_t{moving->second.bytes});
  if (rest == 0 && count >= 2 && count <= maxFields && plan.body->body().size() <= maxRecipes)
    Reroller(plan, count).run();
}

} // namespace lanewise::vectorize
