// Computes the fields of a store group side by side, as they lie in memory, so that interleaved
// data is not taken apart only to be put together again.
//
//     out[2i]     = x[2i] * a + x[2i + 1]        w = load x
//     out[2i + 1] = x[2i + 1] * b + x[2i]        store w * <a, b, a, b...> + (w with pairs swapped)
//
// A bundle has one source value for each field. Interleaving commutes with lane-wise operations, so
// a bundle of like operations is that operation on the bundles of its operands. Every element still
// gets exactly its own operations. Fields that differ are computed apart and blended, and the cost
// model decides whether the whole pays.
#include "vectorize/loop/lower/planes.hpp"
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"

#include <map>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Null for a field whose value does not matter.
using Bundle = Recipes;

Recipe *firstOf(const Bundle &bundle) {
  return *find_if(bundle, [](const Recipe *recipe) { return recipe; });
}

Bundle mapped(Bundle bundle, function_ref<Recipe *(Recipe *)> change) {
  for (Recipe *&recipe : bundle)
    recipe = recipe ? change(recipe) : nullptr;
  return bundle;
}

/// Fields that do not matter repeat one that does, and so raise no float flag of their own.
Bundle filled(Bundle bundle) {
  std::ranges::replace(bundle, nullptr, firstOf(bundle));
  return bundle;
}

Recipe *withoutNegation(Recipe *value) { return value->is(Op::FNeg) ? value->operand(0) : value; }

bool commutes(const Recipe *recipe) {
  return recipe->isMultiplyAdd() || (recipe->kind() == OpKind::Binary &&
                                     Instruction::isCommutative(infoOf(recipe->op()).instruction));
}

bool areAlternates(const Recipe *a, const Recipe *b) {
  const auto isEither = [&](Op first, Op second) {
    return is_contained({first, second}, a->op()) && is_contained({first, second}, b->op());
  };
  return isEither(Op::Add, Op::Sub) || isEither(Op::FAdd, Op::FSub);
}

class RowComputer {
public:
  RowComputer(Step &step, unsigned fields, unsigned part, Recipe *lanes, bool descends)
      : step_(step), build_(step.build), fields_(fields), part_(part), lanes_(lanes),
        descends_(descends) {}

  Recipes vectorsOf(const Bundle &bundle) {
    if (const auto known = vectors_.find(bundle); known != vectors_.end())
      return known->second;
    Recipes vectors = compute(bundle);
    return vectors_[bundle] = vectors;
  }

private:
  unsigned fieldAt(unsigned vector, unsigned lane) const {
    return (vector * step_.width + lane) % fields_;
  }
  unsigned iterationAt(unsigned vector, unsigned lane) const {
    const unsigned row = (vector * step_.width + lane) / fields_;
    return descends_ ? step_.width - 1 - row : row;
  }

  Recipe *spread(Recipe *value, unsigned vector) const {
    return spreadOverRows(step_, value, fields_, vector, descends_);
  }

  /// The rows that the value is a field of, or null.
  Recipe *sourceOf(const Recipe *recipe) const {
    const Step::Rows *rows = step_.rowsOf(recipe, part_);
    return rows ? rows->whole : nullptr;
  }

  Recipe *pick(const Bundle &bundle, unsigned vector) const {
    const size_t firstField = find_if(bundle, std::identity()) - bundle.begin();
    Recipe *whole = sourceOf(bundle[firstField]);
    const auto positions = map_to_vector<64>(seq(step_.width), [&](unsigned lane) {
      // A field that is of no interest comes from where it is least likely to need moving.
      const unsigned field = fieldAt(vector, lane);
      const size_t like = bundle[field] ? field : firstField;
      const int position = step_.rowsOf(bundle[like], part_)->positions[iterationAt(vector, lane)];
      return std::clamp<int>(position + field - like, 0, whole->width() - 1);
    });
    return pickLanes(step_, whole, positions);
  }

  Recipes eachVector(function_ref<Recipe *(unsigned)> build) const {
    return map_to_vector<4>(seq(fields_), build);
  }

  /// Whether it is an operation on rows that a group loaded, directly or not.
  bool opens(Recipe *recipe) {
    if (!recipe->varying || !recipe->isSpeculatable() || recipe->is(Op::Offset) ||
        step_.source.serialCycleOf.contains(recipe) || step_.quiet->hasOwnCondition(recipe))
      return false;
    if (const auto known = opens_.find(recipe); known != opens_.end())
      return known->second;
    const bool result = any_of(
        recipe->operands(), [&](Recipe *operand) { return sourceOf(operand) || opens(operand); });
    return opens_[recipe] = result;
  }

  /// Whether one vector instruction can give both.
  bool areAlike(Recipe *a, Recipe *b) {
    if (a == b || (!a->varying && !b->varying))
      return true;
    if (sourceOf(a))
      return sourceOf(a) == sourceOf(b);
    if (!opens(a) || !opens(b) || (a->op() != b->op() && !areAlternates(a, b)) ||
        a->details.code != b->details.code)
      return false;
    return all_of(seq<unsigned>(a->operands().size()), [&](unsigned index) {
      return staysScalar(a, index) ? a->operand(index) == b->operand(index)
                                   : a->operand(index)->type() == b->operand(index)->type();
    });
  }

  unsigned likeness(Recipe *a, Recipe *b, unsigned depth = 2) {
    a = withoutNegation(a);
    b = withoutNegation(b);
    if (!areAlike(a, b))
      return 0;
    // Two fields of a row may be in place already, while copies of one never are.
    unsigned score = (a == b) != (sourceOf(a) != nullptr) ? 3 : 2;
    if (depth > 0 && opens(a))
      score += std::max(operandLikeness(a, b, false, depth - 1),
                        commutes(b) ? operandLikeness(a, b, true, depth - 1) : 0);
    return score;
  }

  unsigned operandLikeness(Recipe *a, Recipe *b, bool isSwapped, unsigned depth) {
    unsigned score = 0;
    for (unsigned index = 0; index < std::min<size_t>(a->operands().size(), 2); ++index)
      if (a->operand(index)->type() == b->operand(index ^ isSwapped)->type())
        score += likeness(a->operand(index), b->operand(index ^ isSwapped), depth);
    return score;
  }

  /// `taken` in the fields that `bundle` has, and `otherwise` in the rest.
  Recipes blend(const Bundle &bundle, const Recipes &taken, const Recipes &otherwise) {
    return eachVector([&](unsigned vector) {
      return build_.shuffle(taken[vector], otherwise[vector], step_.width, [&](unsigned lane) {
        return bundle[fieldAt(vector, lane)] ? lane : step_.width + lane;
      });
    });
  }

  Recipes compute(const Bundle &bundle) {
    Recipe *first = firstOf(bundle);
    const Bundle unlike =
        mapped(bundle, [&](Recipe *recipe) { return areAlike(first, recipe) ? nullptr : recipe; });
    if (any_of(unlike, [](const Recipe *recipe) { return recipe; })) {
      if (const Bundle positive = mapped(bundle, withoutNegation); positive != bundle)
        return flipSigns(bundle, vectorsOf(positive));
      const Bundle like = mapped(
          bundle, [&](Recipe *recipe) { return areAlike(first, recipe) ? recipe : nullptr; });
      const Recipes main = vectorsOf(like);
      return blend(like, main, vectorsOf(unlike));
    }
    if (!first->varying)
      return repeat(bundle);
    if (sourceOf(first))
      return eachVector([&](unsigned vector) { return pick(bundle, vector); });
    // Bundles can multiply where fields share values in many ways.
    constexpr size_t maxBundles = 512;
    if (opens(first) && vectors_.size() < maxBundles)
      return operate(raisesFloatFlags(*first) ? filled(bundle) : bundle);
    const Bundle own =
        mapped(bundle, [&](Recipe *recipe) { return recipe == first ? recipe : nullptr; });
    const Recipes copies =
        eachVector([&](unsigned vector) { return spread(step_.vector(first, part_), vector); });
    return own == bundle ? copies
                         : blend(own, copies, vectorsOf(mapped(bundle, [&](Recipe *recipe) {
                                   return recipe == first ? nullptr : recipe;
                                 })));
  }

  Recipes repeat(const Bundle &bundle) {
    Recipe *first = firstOf(bundle);
    if (all_of(bundle, [&](const Recipe *recipe) { return !recipe || recipe == first; })) {
      Recipes copies(fields_, step_.vector(first, part_));
      return copies;
    }
    Recipe *row = build_.vectorOf(map_to_vector<4>(
        bundle, [&](Recipe *recipe) { return step_.uniform(recipe ? recipe : first); }));
    return eachVector([&](unsigned vector) {
      return build_.shuffle(row, nullptr, step_.width,
                            [&](unsigned lane) { return fieldAt(vector, lane); });
    });
  }

  Recipes flipSigns(const Bundle &bundle, const Recipes &vectors) {
    const unsigned bits = firstOf(bundle)->bits();
    return eachVector([&](unsigned vector) {
      Recipe *signs = build_.integers(bits, step_.width, [&](unsigned lane) {
        const Recipe *recipe = bundle[fieldAt(vector, lane)];
        return recipe && recipe->is(Op::FNeg) ? minIntN(bits) : 0;
      });
      return build_.bitCast(
          build_.binary(Op::Xor, build_.bitCast(vectors[vector], signs->type()), signs),
          vectors[vector]->type());
    });
  }

  Recipes operate(const Bundle &bundle) {
    Recipe *first = firstOf(bundle);
    Details details{
        .code = first->details.code, .math = first->details.math, .origin = first->details.origin};
    const Bundle swapped = mapped(bundle, [&](Recipe *recipe) {
      details.math &= recipe->details.math;
      return commutes(recipe) && operandLikeness(first, recipe, true, 2) >
                                     operandLikeness(first, recipe, false, 2)
                 ? recipe
                 : nullptr;
    });
    SmallVector<Recipes, 3> operands;
    for (unsigned index = 0; index < first->operands().size(); ++index)
      operands.push_back(staysScalar(first, index)
                             ? Recipes(fields_, step_.uniform(first->operand(index)))
                             : vectorsOf(mapped(bundle, [&](Recipe *recipe) {
                                 return recipe->operand(index < 2 && is_contained(swapped, recipe)
                                                            ? 1 - index
                                                            : index);
                               })));
    const auto apply = [&](const Recipe *like) {
      return eachVector([&](unsigned vector) {
        return step_.quiet->apply(
            like, step_.vectorType(like->type()),
            map_to_vector<4>(operands, [&](const Recipes &operand) { return operand[vector]; }),
            lanes_ ? spread(lanes_, vector) : nullptr, details);
      });
    };
    const Bundle alternate =
        mapped(bundle, [&](Recipe *recipe) { return recipe->is(first->op()) ? nullptr : recipe; });
    const Recipes main = apply(first);
    return all_of(alternate, [](const Recipe *recipe) { return !recipe; })
               ? main
               : blend(alternate, apply(firstOf(alternate)), main);
  }

  Step &step_;
  Builder &build_;
  unsigned fields_;
  unsigned part_;
  Recipe *lanes_;
  bool descends_;
  std::map<Bundle, Recipes> vectors_;
  DenseMap<const Recipe *, bool> opens_;
};

} // namespace

Recipe *spreadOverRows(Step &step, Recipe *value, unsigned fields, unsigned vector, bool descends) {
  return step.build.shuffle(value, nullptr, step.width, [&](unsigned lane) {
    const unsigned row = (vector * step.width + lane) / fields;
    return descends ? step.width - 1 - row : row;
  });
}

Recipes computeRows(Step &step, ArrayRef<Recipe *> fields, unsigned part, Recipe *lanes,
                    bool descends) {
  return RowComputer(step, fields.size(), part, lanes, descends).vectorsOf(Bundle(fields));
}

} // namespace lanewise::vectorize
