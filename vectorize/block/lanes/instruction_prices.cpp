#include "vectorize/block/lanes/instruction_prices.hpp"

#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/block/lanes/move_prices.hpp"
#include "vectorize/block/lanes/signs.hpp"
#include "vectorize/target/float_risks.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

/// Cores have more integer units than vector units, and more load ports than store ports.
constexpr double integerPrice = 0.8;
constexpr double loadPrice = 0.7;
constexpr double storePrice = 1.3;
constexpr double constantPrice = 0.4;
/// The shuffle that fills a partial vector often merges with a load or with another shuffle.
constexpr double paddingPrice = 0.3;
constexpr double callPrice = 25;

unsigned bitsOf(const Value *value) { return value->getType()->getScalarSizeInBits(); }

/// A select that, with its comparison, is one minimum or maximum instruction.
bool isFloatExtreme(const Instruction &select) {
  const auto *compare = dyn_cast<FCmpInst>(select.getOperand(0));
  return compare && !compare->isEquality() &&
         is_contained(compare->operands(), select.getOperand(1)) &&
         is_contained(compare->operands(), select.getOperand(2));
}

class InstructionPricer {
public:
  InstructionPricer(const Instruction &instruction, const TargetDescription &target)
      : instruction_(instruction), target_(target), bits_(bitsOf(&instruction)) {}

  double run() const {
    if (isa<PHINode, GetElementPtrInst, FreezeInst>(instruction_) ||
        match(&instruction_, m_Intrinsic<Intrinsic::arithmetic_fence>()))
      return 0;
    if (isa<LoadInst>(instruction_))
      return loadPrice * pieces(&instruction_);
    if (isa<StoreInst>(instruction_))
      return storePrice * pieces(operand(0));
    if (isMove(&instruction_))
      return priceMove();
    if (instruction_.getOpcode() == Instruction::FNeg && isFused())
      return 0;
    if (isa<SelectInst>(instruction_) && isFloatExtreme(instruction_))
      return 0;
    const auto isVector = [](const Value *value) { return value->getType()->isVectorTy(); };
    if (!isVector(&instruction_) && none_of(instruction_.operand_values(), isVector))
      return priceScalar();
    const bool readsConstant = any_of(instruction_.operands(), [&](const Use &use) {
      return use->getType()->isVectorTy() && isa<Constant>(use) && !match(use.get(), m_Zero()) &&
             !(instruction_.isShift() && cast<Constant>(use)->getSplatValue(true));
    });
    return priceVector() + (readsConstant ? constantPrice : 0) + pricePadding();
  }

private:
  const Value *operand(unsigned index) const { return instruction_.getOperand(index); }
  bool isFloat() const { return instruction_.getType()->isFPOrFPVectorTy(); }

  double registers(const Value *value) const {
    if (bitsOf(value) == 1)
      return target_.maskRegisters ? 1 : divideCeil(widthOf(value) * 8, target_.vectorBits);
    return std::max(1U, divideCeil(widthOf(value) * bitsOf(value), target_.vectorBits));
  }

  /// An access of three lanes is one of two lanes, one of one lane, and a move between them.
  double pieces(const Value *value) const {
    const unsigned size = widthOf(value) * bitsOf(value);
    const int parts = popcount(size % target_.vectorBits);
    const unsigned whole = size / target_.vectorBits;
    return std::max<double>(1, whole + parts + (parts > 1 ? 0.5 * (parts - 1) : 0));
  }

  /// Where a partial vector enters float arithmetic, it is filled with copies of its lanes.
  double pricePadding() const {
    if (riskOf(instruction_) == FloatRisk::None)
      return 0;
    return paddingPrice * count_if(instruction_.operands(), [&](const Use &input) {
             if (widthOf(input) == 1 || isa<Constant>(input))
               return false;
             const LaneMap lanes = traceLanes(input);
             const bool isPartial = lanes.size() * bitsOf(input) < leastFloatBits(target_) ||
                                    is_contained(lanes, Lane{});
             return isPartial && none_of(sourcesOf(lanes), isLanewise);
           });
  }

  /// Multiply-adds have a form for each sign.
  bool isFused() const {
    return target_.fusesMultiplyAdd() && all_of(instruction_.users(), isMultiplyAdd);
  }

  double priceElement(const Value *vector, const Value *index, bool isInMemory) const {
    const uint64_t lane = cast<ConstantInt>(index)->getZExtValue();
    const unsigned bits = bitsOf(vector) == 1 ? 32 : bitsOf(vector);
    const unsigned offset = lane * bits % target_.vectorBits;
    const double crossing = offset >= TargetDescription::blockBits ? 0.7 : 0;
    if (bitsOf(vector) == 1)
      return 2.5;
    if (offset == 0 && (isa<ExtractElementInst>(instruction_) || isa<UndefValue>(vector)))
      return isFloat() || isInMemory ? 0 : 1;
    const double emulation = target_.blends || bits == 16 || bits == 64 ? 0 : 1;
    return (isFloat() || isInMemory ? 1 : 1.7) + crossing + emulation;
  }

  double priceMove() const {
    if (isa<InsertElementInst>(instruction_))
      return priceElement(operand(0), operand(2), isa<LoadInst>(operand(1)));
    if (isa<ExtractElementInst>(instruction_))
      return priceElement(operand(0), operand(1), all_of(instruction_.users(), IsaPred<StoreInst>));
    auto *self = const_cast<Instruction *>(&instruction_);
    // It takes back the price of one of the two operations.
    if (!target_.neon &&
        isFusedBlend(self, target_.byteShuffle && widthOf(self) * bits_ <= 256, target_.avx2))
      return -registers(self);
    const LaneMap lanes = traceLanes(self, [&](const Instruction &move) { return &move == self; });
    const auto sources = sourcesOf(lanes);
    Picks picks(lanes.size());
    for (auto [index, lane] : enumerate(lanes)) {
      // The lanes of a constant are wherever they are wanted.
      if (lane.value)
        picks[index] = {static_cast<int>(find(sources, lane.value) - sources.begin()),
                        lane.isOfVector() ? lane.index : static_cast<int>(index)};
    }
    const unsigned unit = broadcastLanes(picks) * bits_;
    if ((target_.neon || (target_.avx && unit >= 32)) && unit > 0 && sources.size() == 1 &&
        isLoaded(sources.front(), unit))
      return 0;
    return priceOfMove(picks, bits_, target_);
  }

  /// Whether a load can broadcast the vector by itself.
  static bool isLoaded(const Value *vector, unsigned bits) {
    if (isa<LoadInst>(vector))
      return widthOf(vector) * bitsOf(vector) == bits;
    return match(vector, m_InsertElt(m_Undef(), m_Load(m_Value()), m_Zero()));
  }

  double divisionPrice() const { return bits_ == 64 ? 8 : 6; }

  double priceScalar() const {
    switch (instruction_.getOpcode()) {
    case Instruction::Trunc:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
      return 0;
    case Instruction::ZExt:
    case Instruction::SExt:
      return isa<LoadInst>(operand(0)) ? 0.2 : integerPrice;
    case Instruction::SIToFP:
    case Instruction::UIToFP:
    case Instruction::FPToSI:
    case Instruction::FPToUI:
      return 1.7;
    case Instruction::Mul:
      return 1.2;
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem:
      return isa<Constant>(operand(1)) ? 3.5 : 10;
    case Instruction::FDiv:
      return divisionPrice();
    case Instruction::FRem:
      return callPrice;
    case Instruction::Select:
      return isFloat() ? 1.5 : integerPrice;
    case Instruction::Call:
      if (const std::optional<double> price = priceIntrinsic())
        return isa<MinMaxIntrinsic>(instruction_) ||
                       match(&instruction_, m_Intrinsic<Intrinsic::abs>())
                   ? 2 * integerPrice
                   : *price;
      return isFloat() || !isa<IntrinsicInst>(instruction_) ? callPrice : 2;
    default:
      return isFloat() || isa<FCmpInst>(instruction_) ? 1 : integerPrice;
    }
  }

  double scalarized() const { return widthOf(&instruction_) * (priceScalar() + 4); }

  /// For one register. Nothing if the back end takes the vector apart.
  std::optional<double> priceIntrinsic() const {
    const bool isVector = instruction_.getType()->isVectorTy();
    const bool lacksWideForm = isVector && bits_ == 64 && !target_.maskRegisters;
    const auto given = [](bool has, double price) {
      return has ? std::optional(price) : std::nullopt;
    };
    switch (const Intrinsic::ID code = cast<CallBase>(instruction_).getIntrinsicID()) {
    case Intrinsic::fma:
      return given(target_.fusesMultiplyAdd(), 1);
    case Intrinsic::fmuladd:
      return target_.fusesMultiplyAdd() ? 1 : 2;
    case Intrinsic::sqrt:
      return 1.7 * divisionPrice();
    case Intrinsic::smin:
    case Intrinsic::smax:
    case Intrinsic::umin:
    case Intrinsic::umax:
    case Intrinsic::abs:
      return lacksWideForm || !target_.blends ? 3 : 1;
    case Intrinsic::fabs:
    case Intrinsic::bswap:
      return 1.2;
    case Intrinsic::uadd_sat:
    case Intrinsic::usub_sat:
    case Intrinsic::sadd_sat:
    case Intrinsic::ssub_sat:
      return isVector && (bits_ <= 16 || target_.neon) ? 1 : 4;
    case Intrinsic::copysign:
    case Intrinsic::minnum:
    case Intrinsic::maxnum:
      return 3;
    case Intrinsic::minimum:
    case Intrinsic::maximum:
    case Intrinsic::minimumnum:
    case Intrinsic::maximumnum:
      return 6;
    case Intrinsic::floor:
    case Intrinsic::ceil:
    case Intrinsic::trunc:
    case Intrinsic::rint:
    case Intrinsic::nearbyint:
    case Intrinsic::roundeven:
    case Intrinsic::round:
      return given(target_.blends, code == Intrinsic::round ? 5 : 1.5);
    case Intrinsic::fshl:
    case Intrinsic::fshr:
      return !isVector || (target_.maskRegisters && bits_ >= 32) ? 1 : 1 + 2 * priceShift(2);
    case Intrinsic::ctpop:
      return !isVector || target_.bitCount ? 1 : 9;
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
    case Intrinsic::bitreverse:
      return !isVector && code != Intrinsic::bitreverse ? 1 : 14;
    default:
      return given(Intrinsic::isTargetIntrinsic(code), 1);
    }
  }

  double priceShift(unsigned amount) const {
    const auto *constant = dyn_cast<Constant>(operand(amount));
    const bool isUniform = constant && constant->getSplatValue(/*AllowPoison=*/true);
    if (target_.neon)
      return 1;
    if (!isUniform && !target_.shiftsEachLane(bits_))
      return instruction_.getOpcode() == Instruction::Shl && constant && bits_ != 8 ? 2 : 8;
    const bool lacksSigned =
        instruction_.getOpcode() == Instruction::AShr && bits_ == 64 && !target_.maskRegisters;
    return bits_ == 8 || lacksSigned ? 3 : 1;
  }

  double priceMultiply() const {
    if (match(operand(1), m_Power2()) && bits_ >= 32 && target_.avx2)
      return 1;
    if (bits_ == 64 && !target_.maskRegisters)
      return all_of(instruction_.operands(), IsaPred<ZExtInst, SExtInst>) ? 1 : 7;
    if ((bits_ == 8 && !target_.neon) || (bits_ == 32 && !target_.blends))
      return 6;
    return bits_ == 16 ? 1 : 1.6;
  }

  double priceCast() const {
    const Value *from = operand(0);
    const double widest = std::max(registers(from), registers(&instruction_));
    if (isa<BitCastInst>(instruction_))
      return from->getType()->isVectorTy() == instruction_.getType()->isVectorTy() ? 0 : 1.5;
    if (isa<ZExtInst, SExtInst>(instruction_))
      return (isa<LoadInst>(from) ? 0.5 : 1.2) * (target_.blends ? 1 : 2) * widest;
    if (isa<TruncInst>(instruction_)) {
      // Either packs, or a shuffle of the low pieces.
      Picks pieces;
      for (const int lane : seq<int>(widthOf(from)))
        pieces.push_back({0, lane * static_cast<int>(bitsOf(from) / bits_)});
      const bool crosses = widthOf(from) * bitsOf(from) > TargetDescription::blockBits;
      const double packs = 1.7 * widest + (crosses ? 1 : 0);
      return isLanewise(&instruction_) && bits_ > 1
                 ? std::min(packs, priceOfMove(pieces, bits_, target_))
                 : packs;
    }
    const Value *integer = isFloat() ? from : &instruction_;
    if (!target_.hasEveryIntegerForm() && integer->getType()->isIntOrIntVectorTy(64))
      return scalarized();
    const bool isEmulated = isa<UIToFPInst, FPToUIInst>(instruction_) &&
                            !target_.hasEveryIntegerForm() && bitsOf(integer) == 32;
    return widest * ((isEmulated ? 6 : 1) + (bitsOf(from) == bits_ ? 0 : 1));
  }

  double priceCall() const {
    const auto &call = cast<CallBase>(instruction_);
    if (!isa<IntrinsicInst>(call))
      return 1.5 * callPrice;
    // Only reductions take a vector and give a scalar.
    if (!call.getType()->isVectorTy()) {
      const Value *vector = call.getArgOperand(call.arg_size() - 1);
      return bitsOf(vector) == 1 ? 2 : 2 * Log2_32_Ceil(widthOf(vector)) + (isFloat() ? 0 : 1);
    }
    const std::optional<double> price = priceIntrinsic();
    return price ? *price * registers(&call) : scalarized();
  }

  double priceVector() const {
    if (isa<CastInst>(instruction_))
      return priceCast();
    if (isa<CallBase>(instruction_))
      return priceCall();
    const double count = registers(isa<CmpInst>(instruction_) ? operand(0) : &instruction_);
    if (instruction_.isShift())
      return count * priceShift(1);
    if (instruction_.isIntDivRem())
      return bits_ == 64 || !isa<Constant>(operand(1)) ? scalarized()
                                                       : count * (bits_ == 16 ? 5 : 10);
    switch (instruction_.getOpcode()) {
    case Instruction::Mul:
      return count * priceMultiply();
    case Instruction::FDiv:
      return count * divisionPrice() * (widthOf(&instruction_) * bits_ > 256 ? 2 : 1);
    case Instruction::FRem:
      return scalarized();
    case Instruction::Select:
      return count * (target_.blends ? 1.5 : 3);
    case Instruction::ICmp:
      return count *
             (cast<ICmpInst>(instruction_).isUnsigned() && !target_.hasEveryIntegerForm() ? 2 : 1);
    default:
      return count;
    }
  }

  const Instruction &instruction_;
  const TargetDescription &target_;
  unsigned bits_;
};

} // namespace

double priceOf(const Instruction &instruction, const TargetDescription &target) {
  return InstructionPricer(instruction, target).run();
}

} // namespace lanewise::vectorize
