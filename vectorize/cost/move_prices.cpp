// A move is priced one register of the result at a time, and in the widest lanes that express it:
// bytes that move in aligned fours are priced as the 32-bit shuffle that they are.
#include "vectorize/cost/move_prices.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Surcharges for a constant read from memory, and for the latency of leaving a 128-bit block.
constexpr double tablePrice = 0.3;
constexpr double crossingPrice = 0.3;

/// The lanes of one register, each from a register.
class RegisterMove {
public:
  RegisterMove(Picks picks, unsigned bits, const TargetDescription &target)
      : picks_(std::move(picks)), bits_(bits), target_(target) {
    picks_.resize(PowerOf2Ceil(picks_.size()));
    while (bits_ < TargetDescription::blockBits && picks_.size() > 1 && widen())
      bits_ *= 2;
    for (const Pick &pick : picks_)
      if (!pick.isFree() && !is_contained(sources_, pick.source))
        sources_.push_back(pick.source);
  }

  double price() const {
    if (sources_.empty())
      return 0;
    if (all([](Pick pick, int lane) { return pick.lane == lane; }))
      return (sources_.size() - 1) * blendPrice();
    if (sources_.size() == 1)
      return permutePrice();
    if (sources_.size() == 2 && isOneInstruction())
      return bits_ == TargetDescription::blockBits ? 1 + crossingPrice : 1;
    double best = std::min({permuteThenBlend(), blendThenPermute(), blockByBlock()});
    // Each byte shuffle clears the lanes of the others, so an `or` joins them.
    if (target_.byteShuffle && staysInBlocks())
      best = std::min(best, sources_.size() * (1.5 + tablePrice) - 0.5);
    if (target_.neon)
      best = std::min(best, sources_.size() + tablePrice);
    if (target_.maskRegisters && target_.permutes(bits_))
      best = std::min(best, (sources_.size() - 1) * (crossingPermutePrice() + tablePrice));
    // One shufps collects the lanes, and another puts them in order.
    if (sources_.size() == 2 && bits_ == 32 && staysInBlocks() && repeatsInBlocks())
      best = std::min(best, 2.0);
    return best;
  }

private:
  template <typename Test> bool all(Test test) const {
    return all_of(seq<int>(picks_.size()),
                  [&](int lane) { return picks_[lane].isFree() || test(picks_[lane], lane); });
  }

  bool widen() {
    Picks wider(picks_.size() / 2);
    const bool pairsUp = all([&](Pick pick, int lane) {
      const Pick whole{pick.source, pick.lane / 2};
      const Pick other = std::exchange(wider[lane / 2], whole);
      return pick.lane % 2 == lane % 2 && (other.isFree() || other == whole);
    });
    if (pairsUp)
      picks_ = std::move(wider);
    return pairsUp;
  }

  int perBlock() const { return TargetDescription::blockBits / bits_; }
  unsigned size() const { return picks_.size() * bits_; }
  bool staysInBlocks() const {
    return all([&](Pick pick, int lane) { return pick.lane / perBlock() == lane / perBlock(); });
  }
  bool repeatsInBlocks() const {
    Picks pattern(perBlock());
    return all([&](Pick pick, int lane) {
      const Pick within{pick.source, pick.lane % perBlock()};
      const Pick other = std::exchange(pattern[lane % perBlock()], within);
      return other.isFree() || other == within;
    });
  }

  /// Each 128-bit block is made by itself, and then they are joined.
  double blockByBlock() const {
    if (size() != 2 * TargetDescription::blockBits || staysInBlocks())
      return std::numeric_limits<double>::infinity();
    double total = 1 + crossingPrice;
    for (const int first : {0, perBlock()}) {
      Picks block(ArrayRef<Pick>(picks_).slice(first, perBlock()));
      for (Pick &pick : block)
        if (!pick.isFree())
          pick = {2 * pick.source + pick.lane / perBlock(), pick.lane % perBlock()};
      total += RegisterMove(std::move(block), bits_, target_).price();
    }
    return total;
  }

  /// An instruction that takes lanes from anywhere in a register.
  double crossingPermutePrice() const {
    return crossingPrice +
           std::max(1.0, target_.cyclesOf(Work::Permute) / target_.cyclesOf(Work::Shuffle));
  }

  double blendPrice() const {
    if (!target_.blends)
      return bits_ >= 64 ? 1 : 2.5;
    const bool hasImmediate = bits_ >= 32 || (bits_ == 16 && repeatsInBlocks());
    return hasImmediate && size() <= 256 ? 1 : 2.2;
  }

  double permutePrice() const {
    if (broadcastLanes(picks_) == 1 && target_.avx2)
      return size() > TargetDescription::blockBits ? 1 + crossingPrice : 1;
    if (staysInBlocks()) {
      if (bits_ >= 32 && (bits_ >= 64 || repeatsInBlocks()))
        return 1;
      return target_.byteShuffle || bits_ >= 32 ? 1 + tablePrice : 64.0 / bits_;
    }
    if (bits_ == TargetDescription::blockBits)
      return 1 + crossingPrice;
    if (target_.permutes(bits_))
      return crossingPermutePrice();
    // A block that feeds the whole result is copied into place first.
    const int block = find_if_not(picks_, std::mem_fn(&Pick::isFree))->lane / perBlock();
    return all([&](Pick pick, int) { return pick.lane / perBlock() == block; }) ? 2.6 : 4.5;
  }

  /// Unpack, align, shufps, insertps and their kin, with the sources in either order.
  bool isOneInstruction() const {
    if (bits_ == TargetDescription::blockBits)
      return size() == 256;
    if (!staysInBlocks())
      return false;
    const int block = perBlock();
    return any_of(sources_, [&](int first) {
      const auto matches = [&](auto wanted) {
        return all([&](Pick pick, int lane) {
          return wanted(pick.source != first, pick.lane % block, lane % block);
        });
      };
      const auto unpacks = [&](int start) {
        return matches([&](bool second, int from, int to) {
          return second == (to % 2 == 1) && from == start + to / 2;
        });
      };
      const auto aligns = [&](int shift) {
        return matches([&](bool second, int from, int to) {
          return from + (second ? block : 0) == to + shift;
        });
      };
      const bool takesHalves =
          bits_ >= 32 && (bits_ == 64 || repeatsInBlocks()) &&
          matches([&](bool second, int, int to) { return second == (to >= block / 2); });
      const bool inserts =
          bits_ == 32 && size() <= TargetDescription::blockBits && target_.blends &&
          count_if(picks_, [&](Pick pick) { return !pick.isFree() && pick.source != first; }) ==
              1 &&
          matches([](bool second, int from, int to) { return second || from == to; });
      return takesHalves || inserts || unpacks(0) || unpacks(block / 2) ||
             (target_.byteShuffle && any_of(seq(1, block), aligns));
    });
  }

  double permuteThenBlend() const {
    double total = (sources_.size() - 1) * blendPrice();
    for (const int source : sources_) {
      Picks own = picks_;
      for (Pick &pick : own)
        pick = pick.source == source ? pick : Pick{};
      total += RegisterMove(std::move(own), bits_, target_).price();
    }
    // Single lanes are inserted or unpacked, with no blend.
    const double lanes = count_if(picks_, [](Pick pick) { return !pick.isFree(); });
    return all([](Pick pick, int) { return pick.lane == 0; }) ? std::min(total, lanes - 1) : total;
  }

  double blendThenPermute() const {
    Picks blend(target_.vectorBits / bits_);
    Picks permute(picks_.size());
    const bool fits = all([&](Pick pick, int lane) {
      permute[lane] = {0, pick.lane};
      const Pick other = std::exchange(blend[pick.lane], pick);
      return other.isFree() || other == pick;
    });
    if (!fits)
      return std::numeric_limits<double>::infinity();
    while (blend.back().isFree())
      blend.pop_back();
    return RegisterMove(std::move(blend), bits_, target_).price() +
           RegisterMove(std::move(permute), bits_, target_).price();
  }

  Picks picks_;
  unsigned bits_;
  const TargetDescription &target_;
  SmallVector<int, 4> sources_;
};

} // namespace

double priceOfMove(ArrayRef<Pick> picks, unsigned laneBits, const TargetDescription &target) {
  // A mask is moved as the data that it came from, most often words; mask registers must be
  // converted there and back.
  if (laneBits == 1)
    return priceOfMove(picks, 32, target) * (target.maskRegisters ? 2 : 1);
  const int perRegister = target.vectorBits / laneBits;
  constexpr int registersPerSource = 256;
  SmallVector<Picks, 4> made;
  double total = 0;
  for (size_t first = 0; first < picks.size(); first += perRegister) {
    Picks part(picks.drop_front(first).take_front(perRegister));
    for (Pick &pick : part)
      if (!pick.isFree())
        pick = {pick.source * registersPerSource + pick.lane / perRegister,
                pick.lane % perRegister};
    if (!is_contained(made, part))
      total += RegisterMove(made.emplace_back(std::move(part)), laneBits, target).price();
  }
  return total;
}

unsigned broadcastLanes(ArrayRef<Pick> picks) {
  const auto *first = find_if_not(picks, std::mem_fn(&Pick::isFree));
  for (unsigned period = 1; period < picks.size() && first != picks.end(); period *= 2)
    if (all_of(seq<int>(picks.size()), [&](int lane) {
          return picks[lane].isFree() ||
                 picks[lane] == Pick{first->source, lane % static_cast<int>(period)};
        }))
      return period;
  return 0;
}

} // namespace lanewise::vectorize
