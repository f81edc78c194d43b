// A tree of one associative operation takes its leaves in any order, so leaves that are alike are
// packed, their vectors combined, and the last vector folded:
//
//     a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + c   =>   sum(a[0..3] * b[0..3]) + c
//
// Integers wrap the same in any order, once their wrap flags are gone, and subtracted leaves make
// vectors of their own. Floats must carry the flags that allow it.
#include "vectorize/block/lanes/assemble.hpp"
#include "vectorize/block/slp/likeness.hpp"
#include "vectorize/block/slp/seed.hpp"
#include "vectorize/block/slp/terms.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::slp {
namespace {

constexpr size_t minLeaves = 3;
constexpr size_t maxLeaves = 1024;

class Reduction final : public Seed {
public:
  explicit Reduction(Instruction *root) : Seed(root), kind_(kindOf(root)), type_(root->getType()) {
    collect();
  }

  size_t leafCount() const { return leaves_.size() + subtracted_.size() + multiplyAdds_.size(); }
  /// The steps at which a tree of too many leaves goes on.
  ArrayRef<Instruction *> cuts() const { return cuts_; }
  /// The back end makes one load of bytes that are shifted together.
  bool loadsOneWord() const {
    const auto piece = m_ZExt(m_Load(m_Value()));
    return kind_ == RecurKind::Or &&
           any_of(leaves_, [&](Value *leaf) { return match(leaf, m_Shl(piece, m_ConstantInt())); });
  }

  std::string describe() const override {
    return "a reduction of " + std::to_string(leafCount()) + " values";
  }

  bool isLong() const override { return leafCount() >= 8; }

  SmallVector<unsigned, 4> slices(const TargetDescription & /*target*/) const override {
    SmallVector<unsigned, 4> sizes;
    if (!isPowerOf2_64(leafCount()) || any_of(leaves_, IsaPred<ZExtInst, SExtInst>))
      sizes.push_back(1);
    if (leafCount() >= 8)
      sizes.push_back(4);
    return sizes;
  }

  bool plant(PackGraph &graph, const Strategy &strategy, Workspace &work,
             Choices &choices) override;
  bool harvest(Emission &emission, Workspace &work) override;

private:
  /// Leaves that are reduced together.
  struct Group {
    enum class Kind : std::uint8_t { Plain, Words, Differences, Flags };
    Kind kind;
    const Pack *sink;
    /// For differences, the other bytes. For flags, the first one's bit.
    const Pack *second = nullptr;
    unsigned shift = 0;
    bool isSubtracted = false;
  };
  using Leaves = SmallVector<Value *, 16>;

  void collect();
  void plantFlags(PackGraph &graph, Leaves &leaves);
  /// Returns the leaves that stay scalar.
  Leaves plantLeaves(PackGraph &graph, const Leaves &leaves, const Strategy &strategy,
                     Workspace &work, Choices &choices);
  void plantGroup(PackGraph &graph, Leaves leaves, const Strategy &strategy, Workspace &work,
                  Choices &choices);
  void appendVectors(const Group &group, Emission &emission, Draft &draft,
                     SmallVectorImpl<Value *> &vectors) const;
  Value *combine(IRBuilderBase &ir, Value *left, Value *right) const;
  Value *guard(IRBuilderBase &ir, Value *term) const {
    return stopsEarly_ ? ir.CreateFreeze(term) : term;
  }

  RecurKind kind_;
  Type *type_;
  FastMathFlags math_ = FastMathFlags::getFast();
  /// Whether a select hides poison in later leaves.
  bool stopsEarly_ = false;
  Leaves leaves_;
  Leaves subtracted_;
  SmallVector<Instruction *, 4> multiplyAdds_;
  SmallVector<Instruction *, 16> cuts_;
  SmallVector<Group, 2> groups_;
  Leaves rest_;
  Leaves restSubtracted_;
};

void Reduction::collect() {
  leaves_.clear();
  subtracted_.clear();
  multiplyAdds_.clear();
  cuts_.clear();
  // Each step, and whether its value is subtracted.
  SmallVector<std::pair<Instruction *, bool>, 16> steps{{members().front(), false}};
  while (!steps.empty()) {
    const auto [step, isSubtracted] = steps.pop_back_val();
    stopsEarly_ |= isa<SelectInst>(step);
    if (isa<FPMathOperator>(step))
      math_ &= step->getFastMathFlags();
    const auto terms = termsOf(*step);
    if (terms.size() == 1)
      multiplyAdds_.push_back(step);
    for (auto [side, term] : enumerate(terms)) {
      const bool isMinus = isSubtracted != (side == 1 && step->getOpcode() == Instruction::Sub);
      const bool isStep = isInnerStep(term, *step);
      if (isStep && leafCount() + steps.size() < maxLeaves) {
        steps.emplace_back(cast<Instruction>(term), isMinus);
        continue;
      }
      if (isStep)
        cuts_.push_back(cast<Instruction>(term));
      (isMinus ? subtracted_ : leaves_).push_back(term);
    }
  }
}

void Reduction::plantFlags(PackGraph &graph, Leaves &leaves) {
  if (kind_ != RecurKind::Or && kind_ != RecurKind::Add)
    return;
  std::map<unsigned, Value *> conditions;
  Leaves others;
  for (Value *leaf : leaves)
    if (const Flag flag = flagOf(leaf);
        !flag.condition || !conditions.emplace(flag.bit, flag.condition).second)
      others.push_back(leaf);
  if (conditions.size() < minLeaves)
    return;
  const unsigned shift = conditions.begin()->first;
  Leaves lanes(PowerOf2Ceil(conditions.rbegin()->first - shift + 1),
               ConstantInt::getFalse(type_->getContext()));
  for (const auto &[bit, condition] : conditions)
    lanes[bit - shift] = condition;
  groups_.push_back(
      {Group::Kind::Flags, &addSink(graph, lanes, /*isPinned=*/true), nullptr, shift});
  leaves = std::move(others);
}

void Reduction::plantGroup(PackGraph &graph, Leaves leaves, const Strategy &strategy,
                           Workspace &work, Choices &choices) {
  const bool isSum = kind_ == RecurKind::Add;
  if (isSum && type_->getIntegerBitWidth() >= 16 && all_of(leaves, differenceOf)) {
    auto pairs = map_to_vector<16>(leaves, [](Value *leaf) { return *differenceOf(leaf); });
    Likeness(work.memory, graph).orient(pairs);
    const auto side = [&](Value *Likeness::Pair::*member) {
      return &addSink(graph, map_to_vector<16>(pairs, std::mem_fn(member)), /*isPinned=*/true);
    };
    groups_.push_back(
        {Group::Kind::Differences, side(&Likeness::Pair::left), side(&Likeness::Pair::right)});
    return;
  }
  const bool areWords = isSum && type_->isIntegerTy(32) && all_of(leaves, [&](Value *leaf) {
                          return work.ranges.fitsSigned(leaf, 16);
                        });
  const bool areProducts = isSum && leaves.size() % 2 == 0 && all_of(leaves, [&](Value *leaf) {
                             return !isa<CastInst>(leaf) && shortFactors(leaf, work.ranges);
                           });
  choices.pairs |= areProducts;
  if (areProducts && strategy.sumsPairs) {
    for (const size_t pair : seq(leaves.size() / 2))
      leaves[pair] =
          work.draft.at(members().front()).CreateAdd(leaves[2 * pair], leaves[2 * pair + 1]);
    leaves.resize(leaves.size() / 2);
  } else if (areWords && strategy.narrowBits == 16) {
    Pack &sink = addSink(graph, leaves, /*isPinned=*/false);
    sink.narrowBits = 16;
    groups_.push_back({Group::Kind::Words, &sink});
    return;
  }
  // Rows, as of a small image, are reduced each in a vector of its own.
  const size_t row = strategy.slice > 1 ? strategy.slice : leaves.size();
  for (size_t first = 0; first < leaves.size(); first += row)
    groups_.push_back({Group::Kind::Plain,
                       &addSink(graph, ArrayRef(leaves).drop_front(first).take_front(row), false)});
}

Reduction::Leaves Reduction::plantLeaves(PackGraph &graph, const Leaves &leaves,
                                         const Strategy &strategy, Workspace &work,
                                         Choices &choices) {
  Leaves rest;
  MapVector<std::tuple<unsigned, unsigned, const BasicBlock *>, Leaves> alike;
  for (Value *leaf : leaves) {
    const auto *instruction = dyn_cast<Instruction>(leaf);
    const unsigned run = isLaneAccess(leaf) ? work.memory.runOf(*instruction) : 0;
    (instruction ? alike[{familyOf(leaf), run, instruction->getParent()}] : rest).push_back(leaf);
  }
  for (auto &[key, group] : alike) {
    sort(group, [&](Value *a, Value *b) {
      return work.draft.precedes(cast<Instruction>(a), cast<Instruction>(b));
    });
    // With any slice, leaves that would leave a vector partly empty stay scalar, as do lone loads.
    size_t count = group.size();
    if (strategy.slice) {
      count = moveLoneLoadsLast(group, work.memory);
      count = alignDown(count, std::clamp<size_t>(bit_floor(count), 1, 4));
    }
    if (count < 2 || (count < minLeaves && groups_.empty()))
      count = 0;
    append_range(rest, drop_begin(group, count));
    for (size_t first = 0; first < count; first += maxLanes)
      plantGroup(graph, Leaves(ArrayRef(group).slice(first, count - first).take_front(maxLanes)),
                 strategy, work, choices);
  }
  return rest;
}

bool Reduction::plant(PackGraph &graph, const Strategy &strategy, Workspace &work,
                      Choices &choices) {
  collect();
  groups_.clear();
  Leaves leaves = leaves_;
  for (Instruction *step : multiplyAdds_)
    leaves.push_back(
        work.draft.at(step).CreateFMulFMF(step->getOperand(0), step->getOperand(1), step));
  plantFlags(graph, leaves);
  rest_ = plantLeaves(graph, leaves, strategy, work, choices);
  const size_t added = groups_.size();
  restSubtracted_ = plantLeaves(graph, subtracted_, strategy, work, choices);
  for (Group &group : drop_begin(groups_, added))
    group.isSubtracted = true;
  // A loop's accumulator joins last, so that only one step waits for it.
  partition(rest_, std::not_fn(IsaPred<PHINode>));
  return true;
}

Value *Reduction::combine(IRBuilderBase &ir, Value *left, Value *right) const {
  if (RecurrenceDescriptor::isMinMaxRecurrenceKind(kind_))
    return ir.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(kind_), left, right);
  return ir.CreateBinOp(Instruction::BinaryOps(RecurrenceDescriptor::getOpcode(kind_)), left,
                        right);
}

void Reduction::appendVectors(const Group &group, Emission &emission, Draft &draft,
                              SmallVectorImpl<Value *> &vectors) const {
  IRBuilderBase &ir = draft.ir();
  Type *laneType = group.kind == Group::Kind::Words ? ir.getInt16Ty() : type_;
  if (group.kind == Group::Kind::Differences)
    laneType = ir.getInt8Ty();
  const size_t step = emission.lanesPerRegister(laneType);
  for (size_t first = 0; first < group.sink->slots.size(); first += step) {
    const size_t count = std::min(step, group.sink->slots.size() - first);
    const auto gather = [&](const Pack &sink, size_t width) {
      Inputs lanes(ArrayRef(sink.operand(0)).slice(first, count));
      lanes.resize(width, RecurrenceDescriptor::isFPMinMaxRecurrenceKind(kind_)
                              ? Input(lanes.front())
                              : Input{getRecurrenceIdentity(kind_, laneType, math_)});
      return emission.gather(lanes, laneType, width);
    };
    if (group.kind == Group::Kind::Plain) {
      vectors.push_back(guard(ir, gather(*group.sink, PowerOf2Ceil(count))));
      continue;
    }
    const size_t width = std::max<size_t>(PowerOf2Ceil(count), TargetDescription::blockBits /
                                                                   laneType->getIntegerBitWidth());
    Value *lanes = gather(*group.sink, width);
    if (group.kind == Group::Kind::Words) {
      Value *sums = emission.sumPairs(lanes, ConstantInt::get(lanes->getType(), 1));
      vectors.push_back(slice(draft, sums, 0, PowerOf2Ceil(divideCeil(count, 2))));
      continue;
    }
    Value *sums = emission.sumDifferences(lanes, gather(*group.second, width));
    vectors.push_back(slice(draft, sums, 0, PowerOf2Ceil(divideCeil(count, 8))));
  }
}

bool Reduction::harvest(Emission &emission, Workspace &work) {
  if (groups_.empty())
    return true;
  Instruction *root = members().front();
  Draft &draft = work.draft;
  IRBuilderBase &ir = draft.at(root);
  const IRBuilderBase::FastMathFlagGuard flags(ir);
  SmallVector<Value *, 8> vectors;
  SmallVector<Value *, 8> terms;
  for (const Group &group : groups_) {
    if (group.kind != Group::Kind::Flags) {
      const size_t added = vectors.size();
      appendVectors(group, emission, draft, vectors);
      for (Value *&vector : drop_begin(vectors, group.isSubtracted ? added : vectors.size()))
        vector = ir.CreateNeg(vector);
      continue;
    }
    const unsigned width = group.sink->slots.size();
    Value *bits = ir.CreateBitCast(emission.gather(group.sink->operand(0), ir.getInt1Ty(), width),
                                   ir.getIntNTy(width));
    bits = ir.CreateZExtOrTrunc(bits, type_);
    terms.push_back(group.shift ? ir.CreateShl(bits, group.shift) : bits);
  }
  ir.setFastMathFlags(math_);
  // The widest vectors meet first. One without a peer is folded in half.
  const auto sizeOf = [](const Value *vector) {
    return std::pair(vector->getType()->getScalarSizeInBits(), widthOf(vector));
  };
  while (!vectors.empty()) {
    sort(vectors, [&](Value *a, Value *b) { return sizeOf(a) > sizeOf(b); });
    Value *widest = vectors.front();
    vectors.erase(vectors.begin());
    if (vectors.empty() || sizeOf(vectors.front()).first != sizeOf(widest).first) {
      Value *folded = widthOf(widest) == 1 ? ir.CreateExtractElement(widest, std::uint64_t{0})
                                           : createSimpleReduction(ir, widest, kind_);
      terms.push_back(folded->getType() == type_ ? folded : ir.CreateTrunc(folded, type_));
    } else if (const unsigned half = widthOf(widest) / 2;
               widest->getType() != vectors.front()->getType()) {
      vectors.push_back(
          combine(ir, slice(draft, widest, 0, half), slice(draft, widest, half, half)));
    } else {
      vectors.push_back(combine(ir, widest, vectors.front()));
      vectors.erase(vectors.begin());
    }
  }

  for (Value *leaf : restSubtracted_)
    terms.back() = ir.CreateSub(terms.back(), leaf);
  for (Value *leaf : rest_)
    terms.push_back(guard(ir, leaf));
  Value *total = terms.front();
  for (Value *term : drop_begin(terms))
    total = combine(ir, total, term);
  return work.scheduler.replace(*root, total);
}

} // namespace

Seeds findReductions(BasicBlock &block) {
  Seeds seeds;
  for (Instruction &step : reverse(block)) {
    if (kindOf(&step) == RecurKind::None || step.use_empty())
      continue;
    const auto *user = cast<Instruction>(*step.user_begin());
    if (isInnerStep(&step, *user) && is_contained(termsOf(*user), &step))
      continue;
    for (SmallVector<Instruction *> roots{&step}; !roots.empty();) {
      auto reduction = std::make_unique<Reduction>(roots.pop_back_val());
      append_range(roots, reduction->cuts());
      if (reduction->leafCount() >= minLeaves && !reduction->loadsOneWord())
        seeds.push_back(std::move(reduction));
    }
  }
  return seeds;
}

} // namespace lanewise::vectorize::slp
