#include "vectorize/normalize/lines.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include <functional>
#include <utility>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

/// Sums of a few steps must not overflow.
constexpr unsigned maxStepBits = 40;
constexpr unsigned maxDepth = 6;

bool hasLine(const Type *type) {
  return type->isIntegerTy() ? type->getIntegerBitWidth() <= 64
                             : type->isPointerTy() && type->getPointerAddressSpace() == 0;
}

/// Splits off a constant term of moderate size.
std::pair<Value *, std::int64_t> splitTerm(Value *value) {
  Value *rest = nullptr;
  const APInt *term = nullptr;
  if (match(value, m_AddLike(m_Value(rest), m_APInt(term))) && term->isSignedIntN(32))
    return {rest, term->getSExtValue()};
  APInt bytes(64, 0);
  if (auto *address = dyn_cast<GetElementPtrInst>(value);
      address && address->accumulateConstantOffset(address->getDataLayout(), bytes) &&
      bytes.isSignedIntN(32))
    return {address->getPointerOperand(), bytes.getSExtValue()};
  return {value, 0};
}

/// The constant that some path from `phi` to `value` adds, if it does not wrap on the way.
std::optional<std::int64_t> likelyStep(const Body &body, Value *value, const PHINode &phi,
                                       unsigned depth = 0) {
  if (value == &phi)
    return 0;
  if (depth == maxDepth || !body.contains(value) || isa<PHINode, LoadInst, CmpInst>(value))
    return std::nullopt;
  if (const auto [rest, term] = splitTerm(value); rest != value) {
    const auto step = likelyStep(body, rest, phi, depth + 1);
    return step ? std::optional(*step + term) : std::nullopt;
  }
  for (Value *operand : cast<Instruction>(value)->operands())
    if (const auto step = likelyStep(body, operand, phi, depth + 1))
      return step;
  return std::nullopt;
}

/// Whether the value is a counter that is reset between two close constants.
bool hasShortPeriod(Value *next) {
  const APInt *end = nullptr;
  const APInt *start = nullptr;
  return match(next, m_c_Select(m_APInt(start), m_Value())) &&
         match(cast<User>(next)->getOperand(0), m_ICmp(m_Value(), m_APInt(end))) &&
         (end->sextOrTrunc(64) - start->sextOrTrunc(64)).abs().ule(Lines::shortPeriod);
}

/// The most by which `value` is past `phi`, if it is never short of it.
std::optional<std::int64_t> longestStep(const Body &body, Value *value, const PHINode &phi,
                                        unsigned depth = 0) {
  if (value == &phi)
    return 0;
  auto *instruction = dyn_cast<Instruction>(value);
  if (depth == maxDepth || !body.contains(value))
    return std::nullopt;
  auto [rest, term] = splitTerm(value);
  Value *flag = nullptr;
  Value *counter = nullptr;
  if (match(value, m_c_Add(m_ZExt(m_Value(flag)), m_Value(counter))) &&
      flag->getType()->isIntegerTy(1))
    std::tie(rest, term) = std::pair(counter, 1);
  SmallVector<Value *> arms;
  if (term > 0)
    arms = {rest};
  else if (isa<SelectInst>(value))
    arms = {instruction->getOperand(1), instruction->getOperand(2)};
  else if (isa<PHINode>(value) && instruction->getParent() != body.header())
    append_range(arms, instruction->operands());
  constexpr size_t maxArms = 4;
  if (arms.empty() || arms.size() > maxArms)
    return std::nullopt;
  std::int64_t longest = 0;
  for (Value *arm : arms) {
    const auto step = longestStep(body, arm, phi, depth + 1);
    if (!step)
      return std::nullopt;
    longest = std::max(longest, *step + term);
  }
  return longest;
}

} // namespace

Lines::Lines(const Body &body, Limits &limits) : body_(body), limits_(limits) {}

std::optional<Line> Lines::addressOf(Instruction *access) {
  const Found course = courseOf(getLoadStorePointerOperand(access));
  return course ? std::optional(course->line) : std::nullopt;
}

std::optional<Course> Lines::courseOf(Value *value) {
  if (!hasLine(value->getType()))
    return std::nullopt;
  if (!body_.contains(value))
    return ofInvariant(value);
  // A cycle can only be solved from its phi.
  if (!std::exchange(knowsPhis_, true))
    for (PHINode &phi : body_.header()->phis())
      courseOf(&phi);
  if (const auto [known, isNew] = courses_.try_emplace(value); !isNew)
    return known->second;
  Found course = derive(*cast<Instruction>(value));
  if (course) {
    Line &line = course->line;
    if (!isIntN(std::min(maxStepBits, line.bits()), line.step))
      return courses_[value] = std::nullopt;
    line.offset = SignExtend64(line.offset, line.bits());
    course->isLimited = course->limit != nullptr;
    for (const Value *premise : course->premises)
      if (const Found known = courses_.lookup(premise)) {
        course->isLimited |= known->isLimited;
        course->bends |= known->bends;
      }
  }
  return courses_[value] = course;
}

Lines::Found Lines::ofInvariant(Value *value) const {
  if (const auto *constant = dyn_cast<ConstantInt>(value))
    return Course{.line = {Constant::getNullValue(value->getType()), constant->getSExtValue()}};
  if (isa<Constant>(value) && value->getType()->isPointerTy()) {
    APInt bytes(64, 0);
    Value *object =
        value->stripAndAccumulateConstantOffsets(body_.header()->getDataLayout(), bytes, true);
    return Course{.line = {object, bytes.getSExtValue()}};
  }
  Line line{value};
  for (unsigned depth = 0; depth < maxDepth; ++depth) {
    const auto [rest, term] = splitTerm(line.base);
    line = {rest, line.offset + term};
  }
  return Course{.line = line};
}

Lines::Found Lines::derive(Instruction &instruction) {
  if (auto *phi = dyn_cast<PHINode>(&instruction))
    return phi->getParent() == body_.header() ? ofPhi(*phi) : std::nullopt;
  if (auto *choice = dyn_cast<SelectInst>(&instruction))
    return ofSelect(*choice);
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!isa<BinaryOperator, CastInst, ICmpInst, GetElementPtrInst>(instruction) && !call)
    return std::nullopt;
  const SmallVector<Value *, 2> inputs(call ? call->args() : instruction.operands());
  SmallVector<Line, 2> operands;
  for (Value *input : inputs) {
    const Found course = courseOf(input);
    if (!course)
      return std::nullopt;
    operands.push_back(course->line);
  }

  Found course = [&]() -> Found {
    if (Found linear = ofLinear(instruction, operands))
      return linear;
    if (isa<SExtInst, ZExtInst>(instruction) && !operands[0].isFixed())
      return ofExtension(instruction, operands[0]);
    if (!all_of(operands, [](const Line &line) { return line.isExact; }))
      return std::nullopt;
    if (auto *test = dyn_cast<ICmpInst>(&instruction))
      return ofComparison(*test, operands[0], operands[1]);
    if (instruction.getOpcode() == Instruction::UDiv ||
        instruction.getOpcode() == Instruction::SDiv)
      return ofQuotient(instruction, operands[0], operands[1]);
    if (all_of(operands, std::mem_fn(&Line::isFixed)) &&
        isSafeToSpeculativelyExecuteWithVariableReplaced(&instruction))
      return ofFixed(instruction, operands);
    if (call)
      return ofClamp(*call, operands);
    if (instruction.isShift())
      return ofShift(instruction, operands[0]);
    return operands.size() == 2 ? ofRemainder(instruction, operands[0], operands[1]) : std::nullopt;
  }();
  if (course)
    course->premises = inputs;
  return course;
}

std::optional<Line> Lines::sum(const Line &first, const Line &second) {
  const bool isExact = first.isExact && second.isExact;
  if (!isExact && (first.step < 0) != (second.step < 0) && first.step != 0 && second.step != 0)
    return std::nullopt;
  Value *base = first.base->getType()->isPointerTy()
                    ? limits_.ir.CreatePtrAdd(first.base, second.base)
                    : limits_.ir.CreateAdd(first.base, second.base);
  return Line{limits_.shared(base), first.offset, first.step + second.step, isExact}.movedBy(
      second.offset);
}

Line Lines::scaled(const Line &line, std::int64_t factor) {
  auto &ir = limits_.ir;
  Value *base = ir.CreateMul(line.base, ir.CreateTrunc(ir.getInt64(factor), line.base->getType()));
  // A step that saturates is refused later.
  const APInt step = APInt(64, line.step, true).smul_sat(APInt(64, factor, true));
  return {limits_.shared(base),
          static_cast<std::int64_t>(static_cast<std::uint64_t>(line.offset) * factor),
          step.truncSSat(maxStepBits + 8).getSExtValue(), line.isExact};
}

Lines::Found Lines::ofLinear(Instruction &instruction, ArrayRef<Line> operands) {
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return ofAddress(*address);
  const auto constant = operands.size() == 2 ? operands[1].constant() : std::nullopt;
  const unsigned opcode = instruction.getOpcode();
  std::optional<Line> line;
  if (match(&instruction, m_AddLike(m_Value(), m_Value()))) {
    line = sum(operands[0], operands[1]);
  } else if (opcode == Instruction::Sub) {
    line = sum(operands[0], scaled(operands[1], -1));
  } else if (opcode == Instruction::Xor && constant == -1) {
    line = scaled(operands[0], -1).movedBy(-1);
  } else if (opcode == Instruction::Mul && constant) {
    line = scaled(operands[0], *constant);
  } else if (opcode == Instruction::Shl && constant && *constant >= 0 &&
             std::cmp_less(*constant, maxStepBits)) {
    line = scaled(operands[0], std::int64_t{1} << *constant);
  } else if (isa<TruncInst, PtrToIntInst>(instruction)) {
    line = operands[0];
    line->base = limits_.shared(limits_.ir.CreateCast(cast<CastInst>(instruction).getOpcode(),
                                                      line->base, instruction.getType()));
  }
  return line ? Found(Course{.line = *line}) : std::nullopt;
}

Lines::Found Lines::ofAddress(GetElementPtrInst &address) {
  SmallMapVector<Value *, APInt, 4> indices;
  APInt constant(64, 0);
  if (!address.collectOffset(address.getDataLayout(), 64, indices, constant))
    return std::nullopt;
  std::optional line = courseOf(address.getPointerOperand())->line.movedBy(constant.getSExtValue());
  for (const auto &[index, scale] : indices) {
    if (!line || !index->getType()->isIntegerTy(64))
      return std::nullopt;
    line = sum(*line, scaled(courseOf(index)->line, scale.getSExtValue()));
  }
  return line ? Found(Course{.line = *line}) : std::nullopt;
}

Lines::Found Lines::ofFixed(Instruction &instruction, ArrayRef<Line> operands) {
  Instruction *copy = instruction.clone();
  copy->dropPoisonGeneratingAnnotations();
  for (const auto [index, line] : enumerate(operands))
    copy->setOperand(index, limits_.startOf(line));
  limits_.ir.Insert(copy);
  Value *simpler = simplifyInstruction(copy, instruction.getDataLayout());
  return ofInvariant(simpler ? simpler : limits_.shared(copy));
}

/// Supposes a step for the phi. That is right if its next value then has the same step, and starts
/// one step further on.
Lines::Found Lines::ofPhi(PHINode &phi) {
  Value *next = body_.next(phi);
  Course course = *ofInvariant(phi.getIncomingValueForBlock(body_.preheader));
  if (const auto [rest, term] = splitTerm(next); rest == &phi) {
    course.line.step = term;
    return course;
  }
  const auto step = likelyStep(body_, next, phi);
  if (step == 0 || hasShortPeriod(next))
    return ofDrift(phi);
  const auto before = courses_;
  if (step) {
    course.line.step = *step;
    courses_[&phi] = course;
    courses_[&phi]->isLimited = courses_[&phi]->bends = true;
  }
  if (const Found later = courseOf(next);
      later && later->line.isExact && step.value_or(later->line.step) == later->line.step) {
    const Line earlier = later->line.movedBy(-later->line.step);
    Value *fits = limits_.ir.CreateICmpEQ(limits_.startOf(course.line), limits_.startOf(earlier));
    return Course{.line = step ? course.line : earlier,
                  .premises = {next},
                  .limit = limits_.ifTrue(fits, limits_.unlimited()),
                  .bends = true};
  }
  courses_ = before;
  return ofDrift(phi);
}

Lines::Found Lines::ofDrift(PHINode &phi) const {
  const auto longest = longestStep(body_, body_.next(phi), phi);
  if (!longest)
    return std::nullopt;
  Course course = *ofInvariant(phi.getIncomingValueForBlock(body_.preheader));
  course.line.step = *longest;
  course.line.isExact = false;
  return course;
}

} // namespace lanewise::vectorize
