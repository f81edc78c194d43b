#include "vectorize/cost/pace.hpp"

#include "vectorize/cost/pricer.hpp"

#include <numeric>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr double never = -1e9;

double together(double busy, double waiting) {
  // Where the two bounds are close, each holds the other up.
  constexpr double interference = 0.15;
  return std::max(busy, waiting) + interference * std::min(busy, waiting);
}

} // namespace

double Pace::cycles() const { return together(busy, chain); }

double Pace::cyclesFor(double passes) const {
  // This many instructions can wait while later ones run.
  constexpr double window = 128;
  const double overlapped = std::min(1.0, window / std::max(1.0, passes * instructions));
  return passes * together(busy, chain * (1 - 0.75 * overlapped));
}

void Path::add(const Instruction &instruction, const Price &price, double frequency,
               ArrayRef<const Value *> stores) {
  if (frequency == 0)
    return;
  total_.add(price, frequency);
  Step step{&instruction, price.latency, {}};
  const auto waitFor = [&](const Value *input) {
    if (const auto known = positions_.find(input); known != positions_.end())
      step.inputs.push_back(known->second);
  };
  for_each(instruction.operands(), waitFor);
  for_each(stores, waitFor);
  positions_[&instruction] = steps_.size();
  steps_.push_back(std::move(step));
}

void Path::propagate(std::vector<double> &times, unsigned first) const {
  for (unsigned position = first; position < steps_.size(); ++position) {
    times[position] = never;
    for (const unsigned input : steps_[position].inputs)
      times[position] = std::max(times[position], times[input] + steps_[position].latency);
  }
}

double Path::latencyBetween(const Instruction *load, const Instruction *store) const {
  if (!positions_.contains(load) || !positions_.contains(store))
    return never;
  std::vector<double> times(steps_.size(), never);
  times[positions_.at(load)] = 0;
  propagate(times, positions_.at(load) + 1);
  return times[positions_.at(store)] - steps_[positions_.at(store)].latency;
}

/// Runs a few iterations with nothing but latencies. A phi on a cycle falls behind steadily, while
/// one that only passes a value on does so once.
double Path::longestCycle() const {
  const unsigned phis =
      find_if(steps_, [](const Step &step) { return !isa<PHINode>(step.instruction); }) -
      steps_.begin();
  constexpr unsigned rounds = 6;
  std::vector<double> times(steps_.size(), 0);
  std::vector<std::array<double, rounds>> history(phis);
  for (unsigned round = 0; round < rounds; ++round) {
    propagate(times, phis);
    for (unsigned phi = 0; phi < phis; ++phi)
      for (const Value *next : steps_[phi].instruction->operands())
        if (const auto known = positions_.find(next); known != positions_.end())
          history[phi][round] = std::max(history[phi][round], times[known->second]);
    for (unsigned phi = 0; phi < phis; ++phi)
      times[phi] = history[phi][round];
  }
  double longest = 0;
  for (const auto &past : history)
    longest = std::max(longest, std::min(past[5] - past[3], past[3] - past[1]) / 2);
  return longest;
}

/// Vectors that live through the whole loop and find no register are reloaded in every pass.
Price Path::spills() const {
  const auto registers = [&](const Value *value) {
    const bool isHeld =
        value->getType()->isVectorTy() && (bitsOf(value) > 1 || !target_->maskRegisters);
    return isHeld ? registersFor(value, *target_) : 0;
  };
  double carried = 0;
  double fixed = 0;
  double masks = 0;
  SmallPtrSet<const Value *, 16> seen;
  for (const Step &step : steps_) {
    if (isa<PHINode>(step.instruction)) {
      const bool isCarried =
          step.instruction->getParent() == steps_.front().instruction->getParent();
      carried += isCarried ? registers(step.instruction) : 0;
      masks +=
          isCarried && step.instruction->getType()->isVectorTy() && !registers(step.instruction);
      continue;
    }
    for (const Value *input : step.instruction->operands())
      if (input->getType()->isVectorTy() && !positions_.contains(input) &&
          !isa<UndefValue>(input) && !(step.instruction->isShift() && isa<Constant>(input)) &&
          seen.insert(input).second)
        fixed += registers(input);
  }
  // The back end shortens many of these lives, and loads and constants need none.
  std::vector<double> changes(steps_.size() + 1);
  std::vector<bool> isRead(steps_.size());
  for (unsigned position = steps_.size(); position-- > 0;)
    for (const unsigned input : steps_[position].inputs)
      if (const Instruction *value = steps_[input].instruction;
          !isRead[input] && !isa<PHINode, LoadInst, ShuffleVectorInst>(value)) {
        isRead[input] = true;
        changes[input] += registers(value);
        changes[position] -= registers(value);
      }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  const double temporaries = std::max(3.0, *max_element(changes) / 2);
  const double room = target_->vectorRegisters - temporaries;
  constexpr double roomForMasks = 5;
  const double spilledMasks = std::max(0.0, masks - roomForMasks);
  const double stored = std::max(0.0, carried - room) + spilledMasks;
  const double loaded = std::max(0.0, carried + fixed - room) + spilledMasks;
  const bool isWide = target_->maskRegisters;
  Price price{.instructions = 0.6 * loaded + stored};
  price.busy[Price::Load] = loaded * target_->cyclesOf(isWide ? Work::WideLoad : Work::VectorLoad);
  price.busy[Price::Store] =
      stored * target_->cyclesOf(isWide ? Work::WideStore : Work::VectorStore);
  price.busy[Price::Stall] = 2 * stored;
  return price;
}

Pace Path::repeated() const {
  Price total = total_;
  total.add(spills(), 1);
  return {total.cycles(*target_->model), longestCycle(), total.instructions};
}

} // namespace lanewise::vectorize
