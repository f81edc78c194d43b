// Production code spells a clamp in many ways, to save a scalar instruction or a branch:
//
//     x & ~255 ? -x >> 31 : x        (-(x >= 255) | x) & 255        table[x + 384]
//
// Each becomes a minimum and a maximum, which narrow, and which packs and saturating instructions
// absorb. No spelling is matched. The expression is evaluated over ranges of `x`, which are split
// until it is a constant or a line in each, and it is a clamp if those pieces fit together as one.
#include "vectorize/block/lanes/ranges.hpp"
#include "vectorize/normalize/normalize.hpp"

#include "vectorize/normalize/saturation.hpp"
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

/// `((x + inner) >> shift) + offset` on unbounded integers, or without a shift the offset alone.
struct Line {
  std::int64_t at(std::int64_t x) const { return (shift ? (x + inner) >> *shift : 0) + offset; }
  bool operator==(const Line &) const = default;

  std::optional<unsigned> shift;
  std::int64_t offset = 0;
  std::int64_t inner = 0;
};

struct Piece {
  std::int64_t low;
  std::int64_t high;
  /// The value has its low bits.
  Line line;
};

constexpr unsigned maxBits = 32;

unsigned bitsOf(const Value *value) { return value->getType()->getScalarSizeInBits(); }

/// Evaluates an expression for `x` from `low` to `high`.
class Evaluator {
public:
  Evaluator(Value *x, std::int64_t low, std::int64_t high) : x_(x), low_(low), high_(high) {}

  std::optional<Line> of(Value *value, unsigned depth = 0) {
    constexpr unsigned maxDepth = 8;
    if (!value->getType()->isIntegerTy() || bitsOf(value) > maxBits || depth > maxDepth)
      return std::nullopt;
    if (value == x_)
      return Line{0};
    if (const auto *constant = dyn_cast<ConstantInt>(value))
      return Line{std::nullopt, constant->getSExtValue()};
    // The sign of a negation is a test too.
    if (Value *negated = nullptr;
        match(value, m_AShr(m_NSWNeg(m_Value(negated)), m_SpecificInt(bitsOf(value) - 1)))) {
      const auto line = of(negated, depth + 1);
      const auto holds = line ? compare(CmpInst::ICMP_SGT, bitsOf(value), *line, {}) : std::nullopt;
      return holds ? std::optional(Line{std::nullopt, *holds ? -1 : 0}) : std::nullopt;
    }
    auto *step = dyn_cast<Instruction>(value);
    if (!isa_and_nonnull<BinaryOperator, ZExtInst, SExtInst, TruncInst, ICmpInst, SelectInst,
                         MinMaxIntrinsic>(step))
      return std::nullopt;
    const auto operand = [&](unsigned index) { return of(step->getOperand(index), depth + 1); };
    const std::optional<Line> first = operand(0);
    if (!first || isa<TruncInst>(step))
      return first;
    if (isa<CastInst>(step))
      return exactly(*first, bitsOf(step->getOperand(0)), isa<SExtInst>(step));
    if (isa<SelectInst>(step))
      return first->shift ? std::nullopt : operand(first->offset & 1 ? 1 : 2);
    const std::optional<Line> second = operand(1);
    return second ? combine(*step, *first, *second) : std::nullopt;
  }

  /// If the evaluation has failed, it may succeed below this value and from it on.
  std::optional<std::int64_t> split;

private:
  /// Whether the line is below the number throughout, or nothing if that changes.
  std::optional<bool> isBelow(const Line &line, std::int64_t number) {
    if ((line.at(low_) < number) == (line.at(high_) < number))
      return line.at(low_) < number;
    split = (number - line.offset) * (std::int64_t{1} << *line.shift) - line.inner;
    return std::nullopt;
  }

  /// The line of the number that these low bits stand for.
  std::optional<Line> exactly(Line line, unsigned bits, bool isSigned) {
    const std::int64_t first = line.at(low_);
    line.offset +=
        (isSigned ? SignExtend64(first, bits) : first & static_cast<std::int64_t>(maxUIntN(bits))) -
        first;
    return isBelow(line, std::int64_t{1} << (bits - isSigned)) ? std::optional(line) : std::nullopt;
  }

  std::optional<bool> compare(CmpInst::Predicate predicate, unsigned bits, const Line &left,
                              const Line &right) {
    const auto line = exactly(left, bits, CmpInst::isSigned(predicate));
    const auto number =
        right.shift ? std::nullopt : exactly(right, bits, CmpInst::isSigned(predicate));
    if (!line || !number)
      return std::nullopt;
    const bool minds = !ICmpInst::isGT(predicate) && !ICmpInst::isLE(predicate);
    const bool mindsNext = !ICmpInst::isLT(predicate) && !ICmpInst::isGE(predicate);
    if ((minds && !isBelow(*line, number->offset)) ||
        (mindsNext && !isBelow(*line, number->offset + 1)))
      return std::nullopt;
    return ICmpInst::compare(APInt(64, line->at(low_), true), APInt(64, number->offset, true),
                             predicate);
  }

  std::optional<Line> bitwise(unsigned opcode, unsigned bits, const Line &line,
                              std::int64_t number) {
    number = SignExtend64(number, bits);
    if (!line.shift) {
      if (opcode == Instruction::Xor)
        return Line{std::nullopt, line.offset ^ number};
      return Line{std::nullopt,
                  opcode == Instruction::And ? line.offset & number : line.offset | number};
    }
    if (number == (opcode == Instruction::And ? -1 : 0))
      return line;
    if (opcode != Instruction::Xor && number == (opcode == Instruction::And ? 0 : -1))
      return Line{std::nullopt, number};
    return opcode == Instruction::And && isMask_64(number)
               ? exactly(line, countr_one<std::uint64_t>(number), false)
               : std::nullopt;
  }

  std::optional<Line> combine(Instruction &step, Line left, Line right) {
    const unsigned bits = bitsOf(step.getOperand(0));
    if (const auto *test = dyn_cast<ICmpInst>(&step)) {
      const auto holds = compare(test->getPredicate(), bits, left, right);
      return holds ? std::optional(Line{std::nullopt, *holds ? -1 : 0}) : std::nullopt;
    }
    if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&step)) {
      const auto wins = compare(extreme->getPredicate(), bits, left, right);
      return wins ? std::optional(*wins ? left : right) : std::nullopt;
    }
    if (step.isCommutative() && right.shift)
      std::swap(left, right);
    if (right.shift)
      return std::nullopt;
    if (step.isBitwiseLogicOp())
      return bitwise(step.getOpcode(), bits, left, right.offset);
    if (step.getOpcode() == Instruction::Add)
      return Line{left.shift, left.offset + right.offset, left.inner};
    if (!match(&step, m_Shr(m_Value(), m_Value())) || right.offset < 0 ||
        std::cmp_greater_equal(right.offset, bits))
      return std::nullopt;
    const auto line = exactly(left, bits, step.getOpcode() == Instruction::AShr);
    const auto amount = static_cast<unsigned>(right.offset);
    if (!line || (amount + 1 == bits && !isBelow(*line, 0)))
      return std::nullopt;
    if (line->at(low_) >> amount == line->at(high_) >> amount)
      return Line{std::nullopt, line->at(low_) >> amount};
    if (*line->shift + amount >= bitsOf(x_))
      return std::nullopt;
    return Line{*line->shift + amount, 0,
                line->inner + line->offset * (std::int64_t{1} << *line->shift)};
  }

  Value *x_;
  std::int64_t low_;
  std::int64_t high_;
};

/// In rising order. Empty if there are too many.
SmallVector<Piece> piecesOf(Value *value, Value *x, const ConstantRange &range) {
  constexpr unsigned maxTries = 15;
  SmallVector<Piece> pieces;
  SmallVector<Piece> open{
      {range.getSignedMin().getSExtValue(), range.getSignedMax().getSExtValue()}};
  for (unsigned tries = 0; !open.empty(); ++tries) {
    const Piece piece = open.pop_back_val();
    Evaluator evaluator(x, piece.low, piece.high);
    if (const auto line = evaluator.of(value))
      pieces.push_back({piece.low, piece.high, *line});
    else if (evaluator.split && tries < maxTries)
      open.append({{*evaluator.split, piece.high}, {piece.low, *evaluator.split - 1}});
    else
      return {};
  }
  return pieces;
}

Value *clampOf(IRBuilderBase &ir, Value *value, std::optional<std::int64_t> low,
               std::optional<std::int64_t> high) {
  if (low)
    value = ir.CreateBinaryIntrinsic(Intrinsic::smax, value,
                                     ConstantInt::getSigned(value->getType(), *low));
  return high ? ir.CreateBinaryIntrinsic(Intrinsic::smin, value,
                                         ConstantInt::getSigned(value->getType(), *high))
              : value;
}

/// The pieces as a clamp of one line, or null.
Value *asClamp(Instruction &root, Value *x, ArrayRef<Piece> pieces) {
  const auto rises = [](const Piece &piece) { return piece.line.shift.has_value(); };
  const Piece *first = find_if(pieces, rises);
  if (first == pieces.end() || pieces.size() == 1)
    return nullptr;
  const Line line{first->line.shift, 0,
                  first->line.inner + (first->line.shift == 0
                                           ? SignExtend64(first->line.offset, bitsOf(&root))
                                           : 0)};
  if (!isIntN(bitsOf(x), line.inner + pieces.front().low) ||
      !isIntN(bitsOf(x), line.inner + pieces.back().high))
    return nullptr;
  const auto agree = [&](std::int64_t a, std::int64_t b) {
    return SignExtend64(a - b, bitsOf(&root)) == 0;
  };
  // A limit is the line's last value, or the next.
  const auto limitOf = [&](const Piece &flat, std::int64_t inside,
                           int step) -> std::optional<std::int64_t> {
    if (rises(flat))
      return std::nullopt;
    return line.at(inside) + (agree(line.at(inside), flat.line.offset) ? 0 : step);
  };
  const auto low = limitOf(pieces.front(), first->low, -1);
  const auto high = limitOf(pieces.back(), find_if(reverse(pieces), rises)->high, 1);
  const auto clamped = [&](std::int64_t at) {
    return std::clamp(line.at(at), low.value_or(INT64_MIN), high.value_or(INT64_MAX));
  };
  const bool fits = all_of(pieces, [&](const Piece &piece) {
    if (!rises(piece))
      return clamped(piece.low) == clamped(piece.high) &&
             agree(clamped(piece.low), piece.line.offset);
    return piece.line.shift == line.shift && (line.shift == 0 || piece.line.inner == line.inner) &&
           agree(piece.line.at(piece.low), line.at(piece.low)) &&
           clamped(piece.low) == line.at(piece.low) && clamped(piece.high) == line.at(piece.high);
  });
  if (!fits || (!low && !high) || !isIntN(bitsOf(x), low.value_or(0)) ||
      !isIntN(bitsOf(x), high.value_or(0)))
    return nullptr;
  IRBuilder<> ir(&root);
  if (line.inner != 0)
    x = ir.CreateAdd(x, ConstantInt::getSigned(x->getType(), line.inner, /*ImplicitTrunc=*/true));
  return ir.CreateSExtOrTrunc(
      clampOf(ir, *line.shift ? ir.CreateAShr(x, *line.shift) : x, low, high), root.getType());
}

/// The value that a select or a mask of all bits tests, or null.
Value *testedBy(Instruction &root) {
  if (auto *whole = isa<TruncInst>(root) ? dyn_cast<Instruction>(root.getOperand(0)) : nullptr;
      whole && bitsOf(&root) > 1)
    return testedBy(*whole);
  Value *tested = nullptr;
  const auto test = m_ICmp(m_Value(tested), m_ConstantInt());
  const auto mask =
      m_CombineOr(m_SExt(test), m_TruncOrSelf(m_AShr(m_Value(tested), m_SpecificInt(maxBits - 1))));
  const bool tests = match(&root, m_Select(test, m_Value(), m_Value())) ||
                     match(&root, m_c_BitwiseLogic(m_CombineOr(mask, m_Not(mask)), m_Value()));
  return tests && root.getType()->isIntegerTy() && bitsOf(&root) > 1 && bitsOf(tested) <= maxBits
             ? tested
             : nullptr;
}

Value *fromTests(Instruction &root) {
  constexpr unsigned maxSteps = 4;
  Value *x = testedBy(root);
  for (unsigned step = 0; x && step < maxSteps; ++step) {
    if (Value *clamp = asClamp(root, x, piecesOf(&root, x, ValueRanges().of(x))))
      return clamp;
    // The test may be on something that is computed from the variable.
    const auto *from = dyn_cast<Instruction>(x);
    const bool goesOn = isa_and_nonnull<ZExtInst, SExtInst>(from) ||
                        (isa_and_nonnull<BinaryOperator, MinMaxIntrinsic>(from) &&
                         isa<ConstantInt>(from->getOperand(1)));
    x = goesOn ? from->getOperand(0) : nullptr;
  }
  return nullptr;
}

/// Entry `i` is `i - origin`, or its magnitude, kept within two limits.
struct Ramp {
  static std::optional<Ramp> of(const ConstantDataArray &table) {
    const unsigned bits = 8 * table.getElementByteSize();
    const auto entry = [&](std::int64_t index) -> std::int64_t {
      return table.getElementAsInteger(index);
    };
    const std::int64_t size = table.getNumElements();
    const auto indices = seq<std::int64_t>(size);
    const auto isRight = [&](const Ramp &ramp) {
      return all_of(indices, [&](std::int64_t index) {
        const std::int64_t value =
            ramp.isMagnitude ? std::abs(index - ramp.origin) : index - ramp.origin;
        return SignExtend64(std::clamp(value, ramp.low, ramp.high) - entry(index), bits) == 0;
      });
    };
    const std::int64_t first = *find_if(indices, [&](std::int64_t index) {
      return index + 1 == size || entry(index + 1) != entry(0);
    });
    const std::int64_t last = *find_if(reverse(indices), [&](std::int64_t index) {
      return index == 0 || entry(index - 1) != entry(size - 1);
    });
    const std::int64_t low = SignExtend64(entry(0), bits);
    if (const Ramp ramp{first - low, low, low + last - first}; first < last && isRight(ramp))
      return ramp;
    const std::int64_t zero = *find_if(
        indices, [&](std::int64_t index) { return index + 1 == size || entry(index) == 0; });
    const Ramp magnitude{zero, 0, size, true};
    return isRight(magnitude) ? std::optional(magnitude) : std::nullopt;
  }

  std::int64_t origin;
  std::int64_t low;
  std::int64_t high;
  bool isMagnitude = false;
};

Value *fromTable(LoadInst &load, DenseMap<const Value *, std::optional<Ramp>> &ramps) {
  // A smaller table fits in registers.
  constexpr unsigned minEntries = 65;
  constexpr unsigned maxEntries = 1 << 16;
  const auto *global = dyn_cast<GlobalVariable>(getUnderlyingObject(load.getPointerOperand()));
  const auto *table = global && global->isConstant() && global->hasDefinitiveInitializer()
                          ? dyn_cast<ConstantDataArray>(global->getInitializer())
                          : nullptr;
  if (!table || !load.isSimple() || !load.getType()->isIntegerTy() ||
      table->getElementType() != load.getType() || bitsOf(&load) > maxBits ||
      table->getNumElements() < minEntries || table->getNumElements() > maxEntries)
    return nullptr;
  const auto [known, isNew] = ramps.try_emplace(table);
  if (isNew)
    known->second = Ramp::of(*table);
  SmallMapVector<Value *, APInt, 4> terms;
  APInt offset(64, 0);
  Value *pointer = load.getPointerOperand();
  for (auto *step = dyn_cast<GEPOperator>(pointer);
       step && step->collectOffset(load.getDataLayout(), 64, terms, offset);
       step = dyn_cast<GEPOperator>(pointer))
    pointer = step->getPointerOperand();
  const auto size = static_cast<std::int64_t>(table->getElementByteSize());
  if (!known->second || pointer != global || offset.srem(size) != 0 ||
      any_of(terms, [&](const auto &term) { return term.second.srem(size) != 0; }))
    return nullptr;
  // The index is within the table, so its low bits are all of it.
  const Ramp ramp = *known->second;
  IRBuilder<> ir(&load);
  IntegerType *type =
      table->getNumElements() + std::abs(ramp.low) + std::abs(ramp.origin) <= INT16_MAX
          ? ir.getInt16Ty()
          : ir.getInt64Ty();
  const auto number = [&](const APInt &bytes) {
    return ir.getInt(bytes.sdiv(size).trunc(type->getBitWidth()));
  };
  Value *index = ir.CreateSub(number(offset), ConstantInt::getSigned(type, ramp.origin));
  for (const auto &[term, scale] : terms)
    index = ir.CreateAdd(ir.CreateMul(ir.CreateSExtOrTrunc(term, type), number(scale)), index);
  return ir.CreateSExtOrTrunc(ramp.isMagnitude
                                  ? ir.CreateBinaryIntrinsic(Intrinsic::abs, index, ir.getFalse())
                                  : clampOf(ir, index, ramp.low, ramp.high),
                              load.getType());
}

} // namespace

PreservedAnalyses findClamps(const PassContext &pass) {
  DenseMap<const Value *, std::optional<Ramp>> ramps;
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction &root : instructions(pass.function)) {
    auto *load = dyn_cast<LoadInst>(&root);
    Value *clamp = load ? fromTable(*load, ramps) : fromTests(root);
    clamp = clamp ? clamp : asSaturation(root);
    if (!clamp)
      continue;
    if (replaced.empty())
      pass.remark(root, "minima and maxima").addTechnique("clamp");
    root.replaceAllUsesWith(clamp);
    replaced.emplace_back(&root);
  }
  if (replaced.empty())
    return PreservedAnalyses::all();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace lanewise::vectorize
