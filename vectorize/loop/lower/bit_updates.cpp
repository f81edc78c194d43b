// A serial cycle that changes bit i of a bitmap in iteration i.
//
//     if (x[i] > 0) words[i / 64] |= 1 << i % 64;        bytes[i / 8...] |= bits of (x > 0)
//
// The cycle is made of bitwise operations, so each bit goes through it on its own. If every store
// leaves the word's other bits as they were, iterations do not see each other, and the same
// operations on an integer with one bit for each lane run all of them at once.
#include "vectorize/loop/lower/bit_index.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/masks.hpp"
#include "vectorize/plan/ranges.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// What is in the bits of a word besides the iteration's own.
enum class Others : std::uint8_t { Zero, Ones, Unchanged, Unknown };

Others combined(Op op, Others left, Others right) {
  const Others neutral = op == Op::And ? Others::Ones : Others::Zero;
  if (left == neutral || right == neutral)
    return left == neutral ? right : left;
  if (op == Op::Xor)
    return left == right && left != Others::Unknown ? Others::Zero : Others::Unknown;
  const Others absorbing = op == Op::And ? Others::Zero : Others::Ones;
  if (left == absorbing || right == absorbing)
    return absorbing;
  return left == right ? left : Others::Unknown;
}

struct Word {
  /// Each lane's own bit.
  Recipe *own;
  Others others;
};

/// Runs the cycle for one part.
class Evaluation {
public:
  Evaluation(Step &step, BitIndex &index, ArrayRef<Recipe *> cycle, unsigned part)
      : step_(step), build_(step.build), index_(index), cycle_(cycle), part_(part) {}

  /// What memory holds afterwards, or null.
  Recipe *run(Recipe *memory) {
    for (Recipe *recipe : cycle_) {
      if (recipe->is(Op::Load))
        words_[recipe] = Word{memory, Others::Unchanged};
      if (!recipe->is(Op::Store))
        continue;
      const auto word = wordOf(recipe->operand(1));
      if (!word || word->others != Others::Unchanged)
        return nullptr;
      memory = recipe->mask() ? choose(bitsOf(recipe->mask()), word->own, memory) : word->own;
    }
    return memory;
  }

  Recipe *bitsOf(Recipe *flag) {
    return build_.maskBits(build_.freeze(build_.isNonZero(step_.vector(unextended(flag), part_))));
  }

private:
  Recipe *all(bool isSet) { return build_.integer(build_.intType(step_.width), isSet ? -1 : 0); }

  Recipe *choose(Recipe *mask, Recipe *taken, Recipe *otherwise) {
    return build_.binary(Op::Or, build_.binary(Op::And, mask, taken),
                         build_.binary(Op::And, build_.invert(mask), otherwise));
  }

  bool isFlag(Recipe *value) const {
    return !is_contained(cycle_, value) && Ranges().fits(value, 1, false);
  }

  std::optional<Word> wordOf(Recipe *recipe) {
    if (const auto known = words_.find(recipe); known != words_.end())
      return known->second;
    const auto word = recipe->type()->isIntegerTy() && recipe->bits() >= index_.wordBits()
                          ? evaluate(recipe)
                          : std::nullopt;
    return words_[recipe] = word;
  }

  std::optional<Word> evaluate(Recipe *recipe) {
    if (const APInt *number = recipe->integer()) {
      const APInt word = number->zextOrTrunc(index_.wordBits());
      if (!word.isZero() && !word.isAllOnes())
        return std::nullopt;
      return Word{all(word.isAllOnes()), word.isZero() ? Others::Zero : Others::Ones};
    }
    if (index_.isBit(recipe))
      return Word{all(true), Others::Zero};
    if (index_.isHole(recipe))
      return Word{all(false), Others::Ones};
    const auto in = recipe->operands();
    if (recipe->is(Op::Shl) && isFlag(in[0]) && index_.isNumber(in[1]))
      return Word{bitsOf(in[0]), Others::Zero};
    if ((recipe->is(Op::SExt) && in[0]->bits() == 1 && isFlag(in[0])) ||
        (recipe->is(Op::Sub) && in[0]->isZero() && isFlag(in[1])))
      return Word{bitsOf(in.back()), Others::Unknown};
    if (recipe->isExtension() || recipe->is(Op::Trunc))
      return wordOf(in[0]);

    const Op op = recipe->details.disjoint ? Op::Or : recipe->op();
    if (!is_contained({Op::And, Op::Or, Op::Xor, Op::Select}, op) ||
        (op == Op::Select && !isFlag(in[0])))
      return std::nullopt;
    const auto left = wordOf(in[in.size() - 2]);
    const auto right = wordOf(in.back());
    if (!left || !right)
      return std::nullopt;
    if (op == Op::Select)
      return Word{choose(bitsOf(in[0]), left->own, right->own),
                  left->others == right->others ? left->others : Others::Unknown};
    return Word{build_.binary(op, left->own, right->own),
                combined(op, left->others, right->others)};
  }

  Step &step_;
  Builder &build_;
  BitIndex &index_;
  ArrayRef<Recipe *> cycle_;
  unsigned part_;
  DenseMap<const Recipe *, std::optional<Word>> words_;
};

/// Whether the cycle only loads and stores one address, and nothing else sees its values.
bool isSelfContained(ArrayRef<Recipe *> cycle, const Recipe *address) {
  return all_of(cycle, [&](const Recipe *recipe) {
    if (recipe->kind() == OpKind::Memory ? recipe->operand(0) != address
                                         : !recipe->isSpeculatable())
      return false;
    return !is_contained(cycle, recipe->mask()) &&
           all_of(recipe->users(), [&](const Recipe *user) { return is_contained(cycle, user); });
  });
}

} // namespace

bool lowerBitUpdate(Step &step, ArrayRef<Recipe *> cycle) {
  Recipes masks;
  for (const Recipe *recipe : cycle)
    if (recipe->is(Op::Store))
      masks.push_back(recipe->mask());
  auto index = !masks.empty() && cycle.front()->is(Op::Load) ? BitIndex::of(step, cycle.front())
                                                             : std::nullopt;
  if (!index || !isSelfContained(cycle, cycle.front()->operand(0)))
    return false;
  const auto isWord = [&](const Recipe *recipe) {
    return recipe->kind() != OpKind::Memory ||
           step.source.accessOf(recipe).bytes * 8 == index->wordBits();
  };
  Builder &build = step.build;
  // Only words that scalar code writes may be touched, so under a mask each goes on its own.
  const bool storesAlways = coverAll(masks);
  const unsigned unit = storesAlways ? step.width : std::min(step.width, index->wordBits());
  Type *type = build.intType(step.width);
  // A trial run settles the order of the bits.
  if (!all_of(cycle, isWord) || !index->startsAtMultipleOf(storesAlways ? 8 : unit) ||
      !Evaluation(step, *index, cycle, 0).run(build.zero(type)))
    return false;

  Recipe *scratch = build.ahead(step.loop(), [&] { return build.scratch(8); });
  for (unsigned part = 0; part < step.parts; ++part) {
    Evaluation evaluation(step, *index, cycle, part);
    Recipe *written = build.zero(type);
    for (Recipe *mask : storesAlways ? Recipes() : masks)
      written = build.binary(Op::Or, written, evaluation.bitsOf(mask));
    const auto pieceOf = [&](Recipe *bits, unsigned start) {
      return build.resize(build.binary(Op::LShr, bits, start), unit);
    };
    Recipes addresses;
    Recipe *before = build.zero(type);
    for (unsigned start = 0; start < step.width; start += unit) {
      addresses.push_back(
          build.select(storesAlways ? nullptr : build.isNonZero(pieceOf(written, start)),
                       index->byteOf(part * step.width + start), scratch));
      Recipe *piece = build.freeze(build.load(build.intType(unit), addresses.back()));
      before = build.binary(Op::Or, before,
                            build.binary(Op::Shl, build.resize(piece, step.width), start));
    }
    Recipe *after = index->inLaneOrder(evaluation.run(index->inLaneOrder(before)));
    for (auto [number, address] : enumerate(addresses))
      step.note("mask as bitmap", build.store(address, pieceOf(after, number * unit)));
  }
  return true;
}

} // namespace lanewise::vectorize
