// The prices of instructions that only move data: to and from memory, or between lanes.
#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/block/lanes/signs.hpp"
#include "vectorize/cost/move_prices.hpp"
#include "vectorize/cost/pricer.hpp"
#include "vectorize/target/float_risks.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

/// Whether a load can broadcast the vector by itself.
bool isLoaded(const Value *vector, unsigned bits) {
  if (isa<LoadInst>(vector))
    return widthOf(vector) * bitsOf(vector) == bits;
  return match(vector, m_InsertElt(m_Undef(), m_Load(m_Value()), m_Zero()));
}

/// How many fields a shuffle takes out of a load or puts into a store, if the back end has a
/// sequence for all of them together; otherwise zero.
unsigned fieldsOf(const ShuffleVectorInst &shuffle, const TargetDescription &target) {
  const Value *whole = shuffle.getOperand(0);
  for (const unsigned fields : {3U, 4U, 8U}) {
    const bool splits =
        isa<LoadInst>(whole) && widthOf(whole) == fields * widthOf(&shuffle) &&
        ShuffleVectorInst::isDeInterleaveMaskOfFactor(shuffle.getShuffleMask(), fields);
    const bool joins =
        widthOf(&shuffle) > fields && shuffle.hasOneUse() && isa<StoreInst>(shuffle.user_back()) &&
        ShuffleVectorInst::isInterleaveMask(shuffle.getShuffleMask(), fields, 2 * widthOf(whole));
    if (fields == 8 ? joins && target.avx && bitsOf(whole) <= 16 && widthOf(&shuffle) > 2 * fields
                    : (splits || joins) && (target.neon || (target.avx && bitsOf(whole) == 8)))
      return fields;
  }
  return 0;
}

} // namespace

const Price &Pricer::move(double shuffles) {
  const double each = shuffles / registers();
  use(Work::Shuffle, each, 0);
  price_.latency += std::min<double>((*target_.model)[Work::Permute].latency, 1.5 * each);
  return price_;
}

void Pricer::priceMasked(const Value *mask, bool stores) {
  const Value *address = operand(stores ? 1 : 0);
  const double lanes = widthOf(like_) / registers();
  if (!address->getType()->isVectorTy()) {
    if (target_.maskRegisters) {
      use(stores ? Work::VectorStore : Work::VectorLoad);
      return;
    }
    use(Work::Shuffle, heldBits(mask) == bitsOf(like_) || isa<Constant>(mask) ? 0 : 1, 0);
    if (stores && !target_.masksStoresQuickly(bitsOf(like_)))
      stall(target_.cyclesOf(Work::MaskedStore) * widthOf(like_) / 8, 0);
    else
      use(stores ? Work::MaskedStore : Work::MaskedLoad);
  } else if (stores) {
    stall(target_.cyclesOf(Work::Scatter16) * widthOf(like_) / 16, 0);
  } else {
    // The probe reads one line, with all lanes on.
    stall(target_.cyclesOf(gatherOf(lanes)) * registers() * (isa<Constant>(mask) ? 1.1 : 1.5), 25);
  }
}

bool Pricer::priceAccess() {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction_);
  const Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  const bool stores = isa<StoreInst>(instruction_) || id == Intrinsic::masked_store ||
                      id == Intrinsic::masked_scatter;
  if (!stores && !isa<LoadInst>(instruction_) && id != Intrinsic::masked_load &&
      id != Intrinsic::masked_gather)
    return false;
  like_ = stores ? operand(0) : &instruction_;
  if (call) {
    priceMasked(operand(stores ? 2 : 1), stores);
  } else if (isVector()) {
    // An access of three lanes is one of two lanes, one of one lane, and a move between them.
    const int extra =
        std::max(0, popcount(widthOf(like_) * bitsOf(like_) % target_.vectorBits) - 1);
    use(stores ? Work::VectorStore : Work::VectorLoad, 1 + extra / registers());
    move(extra / 2.0);
  } else {
    use(stores ? Work::Store : Work::Load);
    // Loads and stores share the units that compute addresses.
    price_.busy[Price::Load] += stores ? target_.cyclesOf(Work::Load) / 2 : 0;
  }
  // Many loads are a part of their user.
  price_.instructions *= stores ? 1 : 0.6;
  return true;
}

void Pricer::priceElement(const Value *vector, const Value *index, bool isInMemory) {
  const bool extracts = isa<ExtractElementInst>(instruction_);
  // From here on, each instruction is charged once.
  like_ = index;
  if (!isa<ConstantInt>(index) || bitsOf(vector) == 1) {
    use(bitsOf(vector) == 1 ? Work::ToScalar : Work::VectorStore, registersFor(vector, target_));
    use(bitsOf(vector) == 1 ? Work::Add : Work::Load);
    return;
  }
  const unsigned bits = bitsOf(vector);
  const unsigned offset = cast<ConstantInt>(index)->getZExtValue() * bits % target_.vectorBits;
  const bool isFirst =
      offset % TargetDescription::blockBits == 0 && (extracts || offset || isa<UndefValue>(vector));
  const bool staysInVectors = isFloat() || isInMemory;
  const double emulation = target_.blends || bits == 16 || bits == 64 ? 0 : 1;
  if (!staysInVectors)
    use(extracts ? Work::ToScalar : Work::FromScalar, 1, extracts || isFirst ? 1 : 0.25);
  if (!isFirst)
    use(Work::Shuffle, (staysInVectors ? 1 : 0.3) + emulation);
  // The lanes of a block share its move into or out of the register.
  if (offset >= TargetDescription::blockBits)
    use(Work::Shuffle, isFirst ? 1 : 0.2);
}

void Pricer::priceShuffle() {
  auto *self = const_cast<Instruction *>(&instruction_);
  // It takes back the price of one of the two operations, or of both if a product does their work.
  if (!target_.neon &&
      isFusedBlend(self, target_.byteShuffle && widthOf(self) * bits_ <= 256, target_.avx2)) {
    const auto sum = matchSignedSum(self);
    use(isMultiplyAdd(operand(1)) ? Work::MultiplyAdd : Work::FloatAdd,
        sum && sum->contracts() && target_.avx2 ? -2 : -1, 0);
    return;
  }
  // The back end puts an odd number of mask bits together one by one.
  if (bits_ == 1 && target_.maskRegisters && !isPowerOf2_32(widthOf(self)))
    stall(widthOf(self) / 2.0, 0);
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(self);
  if (const unsigned fields = shuffle ? fieldsOf(*shuffle, target_) : 0) {
    move((target_.neon ? 1 : 1.5 * fields) * registers());
    return;
  }
  LaneMap lanes;
  for (const int lane : seq<int>(widthOf(self)))
    lanes.push_back(stepBack(*self, lane));
  // Shifts, byte shuffles and masked moves bring in zeros by themselves.
  bool clears = false;
  for (Lane &lane : lanes)
    if (const auto *constant = dyn_cast_if_present<Constant>(lane.value)) {
      clears |= constant->isNullValue();
      lane = {isa<UndefValue>(constant) || constant->isNullValue() ? nullptr : lane.value};
    }
  if (clears)
    simple(0.5, 0);
  const auto sources = sourcesOf(lanes);
  Picks picks(lanes.size());
  for (auto [index, lane] : enumerate(lanes)) {
    // The lanes of a constant are wherever they are wanted.
    if (lane.value)
      picks[index] = {static_cast<int>(find(sources, lane.value) - sources.begin()),
                      lane.isOfVector() ? lane.index : static_cast<int>(index)};
  }
  const unsigned unit = broadcastLanes(picks) * bits_;
  const bool broadcasts = target_.neon ? unit > 0 : target_.avx && unit >= 32;
  if (!broadcasts || sources.size() != 1 || !isLoaded(sources.front(), unit))
    move(priceOfMove(picks,
                     bits_ == 1 && !target_.maskRegisters ? heldBits(self)
                                                          : std::min(bit_ceil(bits_), 64U),
                     target_));
}

/// Where a partial vector enters float arithmetic, it is filled with copies of its lanes. That
/// often merges with a load or with another shuffle.
void Pricer::pricePadding() {
  if (riskOf(instruction_) == FloatRisk::None)
    return;
  for (Value *input : instruction_.operands()) {
    if (widthOf(input) == 1 || isa<Constant>(input))
      continue;
    const bool isShort = widthOf(input) * bitsOf(input) < leastFloatBits(target_);
    if (!isShort && !isMove(input))
      continue;
    const LaneMap lanes = traceLanes(input);
    if ((isShort || is_contained(lanes, Lane{})) && none_of(sourcesOf(lanes), isLanewise))
      use(Work::Shuffle, 0.3, 0);
  }
}

} // namespace lanewise::vectorize
