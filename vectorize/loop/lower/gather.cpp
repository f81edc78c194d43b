// Accesses with an address for each lane: by the CPU's gather and scatter, or one lane at a time.
#include "vectorize/analysis/scaled_counter.hpp"
#include "vectorize/loop/lower/techniques.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether each lane's address comes from scalar registers or loads, with nothing to extract.
bool hasCheapLanes(const Address &address) {
  const auto isCheap = [](Recipe *part) {
    part = unextended(part);
    if (!part->varying || part->is(Op::Induction) || isCutFromCounter(part))
      return true;
    return part->is(Op::Load) && !part->mask() && !part->details.readsAhead &&
           Address::of(part->operand(0)).stride() == part->bits() / 8;
  };
  return isCheap(address.base) &&
         all_of(address.terms, [&](const auto &term) { return isCheap(term.index); });
}

bool isQuickerByLane(const Step &step, const Recipe &load) {
  const TargetDescription &target = step.target;
  const unsigned lanes = std::min(step.width, target.vectorBits / load.bits());
  // Each lane is inserted, and perhaps its index is extracted first.
  const double eachLane = hasCheapLanes(Address::of(load.operand(0))) ? 0.7 : 1.8;
  return eachLane * lanes < target.cyclesOf(gatherOf(lanes));
}

/// The hardware takes one scalar base and, best, 32-bit indices.
Recipe *vectorOfAddresses(Step &step, Recipe *pointer, unsigned part) {
  Builder &build = step.build;
  const Address address = Address::of(pointer);
  if (const auto stride = address.stride(); stride && isInt<24>(*stride))
    return build.offset(step.addressIn(address, part * step.width),
                        build.integers(32, step.width, [&](int lane) { return lane * *stride; }));
  const Address::Term *term = address.varyingTerm();
  if (!term)
    return step.vector(pointer, part);
  Recipe *index = step.vector(term->index, part);
  if (index->isExtension()) {
    Recipe *narrow = index->operand(0);
    const bool isSigned = index->is(Op::SExt) || term->index->details.nonNegative;
    if (narrow->bits() < 32 || isSigned)
      index = build.resize(narrow, 32, index->is(Op::SExt));
    if (narrow->bits() > 32)
      index = step.vector(term->index, part);
  }
  return build.offset(step.addressIn(address, 0, term), index, term->scale);
}

Recipes addressesOf(Step &step, Recipe *pointer, unsigned part) {
  Recipes addresses;
  for (unsigned lane = 0; lane < step.width; ++lane)
    addresses.push_back(step.lane(pointer, part * step.width + lane));
  return addresses;
}

/// A choice of address costs less than a branch that may be mispredicted.
Recipes divertInactive(Step &step, ArrayRef<Recipe *> addresses, Recipe *mask) {
  Recipes diverted(addresses);
  if (!mask)
    return diverted;
  Builder &build = step.build;
  Recipe *scratch = build.ahead(step.loop(), [&] { return build.scratch(8); });
  for (auto [lane, address] : enumerate(diverted))
    address = build.select(build.extract(mask, lane), address, scratch);
  return diverted;
}

} // namespace

Recipe *loadLanes(Step &step, Type *lane, ArrayRef<Recipe *> addresses, Recipe *mask,
                  const Details &details) {
  Builder &build = step.build;
  Recipes values;
  for (Recipe *address : divertInactive(step, addresses, mask))
    values.push_back(build.load(lane, address, nullptr, details));
  Recipe *vector = build.vectorOf(values);
  return build.select(mask, vector, build.zero(vector->type()));
}

void storeLanes(Step &step, ArrayRef<Recipe *> addresses, Recipe *value, Recipe *mask,
                const Details &details) {
  Builder &build = step.build;
  for (auto [lane, address] : enumerate(divertInactive(step, addresses, mask)))
    build.store(address, build.extract(value, lane), nullptr, details);
}

Recipe *gather(Step &step, Recipe *load, unsigned part, Recipe *sourceMask) {
  Recipe *pointer = load->operand(0);
  Recipe *mask = step.active(part, sourceMask);
  const bool lanesWin = !mask && isQuickerByLane(step, *load);
  const bool hasGather =
      step.target.avx2 && load->bits() >= 32 && step.width >= 4 && !load->details.readsAhead;
  Recipe *value =
      hasGather && !lanesWin
          ? step.build.load(step.vectorType(load->type()), vectorOfAddresses(step, pointer, part),
                            mask, load->details)
          : loadLanes(step, load->type(), addressesOf(step, pointer, part), mask, load->details);
  step.note("gather", value);
  return value;
}

void scatter(Step &step, Recipe *store, unsigned part, Recipe *sourceMask) {
  Recipe *pointer = store->operand(0);
  Recipe *value = step.vector(store->operand(1), part);
  Recipe *mask = step.active(part, sourceMask);
  if (step.target.maskRegisters && value->bits() >= 32 && step.width >= 4 &&
      (mask || step.target.cyclesOf(Work::Scatter16) < 16 * 1.2))
    step.build.store(vectorOfAddresses(step, pointer, part), value, mask, store->details);
  else if (!sourceMask)
    storeLanes(step, addressesOf(step, pointer, part), value, mask, store->details);
  else
    step.unlessFull(mask, [&](Recipe *lanes) {
      storeLanes(step, addressesOf(step, pointer, part), value, lanes, store->details);
    });
  step.note("scatter", step.loop());
}

} // namespace lanewise::vectorize
