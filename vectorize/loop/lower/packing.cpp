// Compress and expand: accesses that move on by one element in each lane of a mask.
//
// AVX-512 has both as instructions, and masks the memory access to the elements that count. Other
// CPUs look the permutation up in a table, by the mask's bits. Their stores cannot be masked
// cheaply, and may not touch a byte past the kept elements, so whole vectors go to a buffer on the
// stack, each over the unused end of the one before, and the stage copies the result out.
#include "vectorize/analysis/accesses.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/cycles.hpp"
#include "vectorize/target/instructions.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned bufferBytes = 4096;

/// The address that the first lane in the mask has, when the count ahead of it is `count`.
Recipe *addressAt(Step &step, const Recipe *access, Recipe *count) {
  Builder &build = step.build;
  const Address address = Address::of(access->operand(0));
  const Address::Term *term = address.varyingTerm();
  const CountedIndex index = *countedIndexOf(term->index);
  count = build.add(count, index.constant + (index.isAfter ? countOf(index.scan)->step : 0));
  if (index.extension)
    count = build.cast(index.extension->op(), count, index.extension->type());
  return build.offset(step.addressIn(address, 0, term), count, term->scale);
}

/// The lowest address of one part, of which the lanes in `mask` have an element.
Recipe *lowestAddress(Step &step, const Recipe *access, unsigned part, Recipe *mask) {
  Builder &build = step.build;
  const Access &info = step.source.accessOf(access);
  Recipe *first = addressAt(step, access, step.countBefore(info.packing->counter, part));
  return info.packing->descends
             ? build.offset(first, build.sub(build.index(1), build.count(mask)), info.bytes)
             : first;
}

/// Puts lanes in the order of their addresses, or back.
Recipe *inMemoryOrder(Builder &build, const Packing &packing, Recipe *vector) {
  return packing.descends ? build.reversed(vector) : vector;
}

Recipe *asIntegers(Builder &build, Recipe *vector) {
  return build.cast(vector->type()->isPtrOrPtrVectorTy() ? Op::PtrToInt : Op::BitCast, vector,
                    build.intType(vector->bits()));
}

/// Moves the lanes of one piece by a permutation that `mask` looks up.
Recipe *permuteByTable(Step &step, Recipe *piece, Recipe *maskBits, bool compresses) {
  Builder &build = step.build;
  const unsigned lanes = piece->width();
  const unsigned pieceBits = lanes * piece->bits();
  const unsigned unitBits = pieceBits > TargetDescription::blockBits ? 32 : 8;
  const unsigned unitsPerLane = piece->bits() / unitBits;
  const unsigned units = lanes * unitsPerLane;
  std::vector<std::uint8_t> table(size_t{units} << lanes);
  for (unsigned mask = 0; mask < 1U << lanes; ++mask)
    for (unsigned lane = 0, rank = 0; lane < lanes; rank += (mask >> lane++) & 1)
      for (unsigned unit = 0; unit < unitsPerLane && (mask >> lane) & 1; ++unit)
        table[mask * units + (compresses ? rank : lane) * unitsPerLane + unit] =
            (compresses ? lane : rank) * unitsPerLane + unit;

  Recipe *indices =
      build.load(build.vectorType(8, units), build.offset(build.constants(table), maskBits, units));
  Recipe *source = build.relane(piece, unitBits);
  constexpr unsigned blockBytes = TargetDescription::blockBits / 8;
  Recipe *moved =
      unitBits == 32
          ? native::permute(build, source, build.resize(indices, 32))
          : build.slice(native::shuffleBytes(build, step.target, build.slice(source, 0, blockBytes),
                                             build.slice(indices, 0, blockBytes)),
                        0, units);
  return build.bitCast(moved, piece->type());
}

/// Calls `visit` with each piece's first lane, width and mask bits.
void forEachTablePiece(Step &step, Recipe *mask, unsigned bits,
                       function_ref<void(unsigned, unsigned, Recipe *)> visit) {
  constexpr unsigned maxLanes = 8;
  Builder &build = step.build;
  const unsigned lanes =
      std::min({step.width, maxLanes, std::min(step.target.vectorBits, 256U) / bits});
  Recipe *all = build.resize(build.maskBits(mask), 64);
  for (unsigned start = 0; start < step.width; start += lanes)
    visit(start, lanes, build.binary(Op::And, build.binary(Op::LShr, all, start), maxUIntN(lanes)));
}

/// The lanes whose values end up in memory. A store in every iteration is overwritten by the next
/// unless its lane counts, so besides those only the last lane shows.
Recipe *writtenLanes(Step &step, const Recipe *store, const Packing &packing, unsigned part) {
  Builder &build = step.build;
  Recipe *counted = step.active(part, packing.mask());
  if (!counted)
    return build.integer(build.vectorType(1, step.width), -1);
  if (store->mask() || (!step.activeEnd() && part + 1 < step.parts))
    return counted;
  Recipe *last = step.activeEnd() ? build.add(step.activeEnd(), -1) : build.index(step.lanes() - 1);
  Recipe *lanes =
      build.integers(16, step.width, [&](int lane) { return part * step.width + lane; });
  return build.binary(
      Op::Or, counted,
      build.compare(CmpInst::ICMP_EQ, lanes, build.splat(build.resize(last, 16), step.width)));
}

void compressDirectly(Step &step, Recipe *store, const Packing &packing) {
  Builder &build = step.build;
  for (unsigned part = 0; part < step.parts; ++part) {
    Recipe *values = inMemoryOrder(build, packing, step.vector(store->operand(1), part));
    const unsigned bits = values->bits();
    values = build.resize(asIntegers(build, values), step.target.compresses(bits) ? bits : 32);
    Recipe *written = writtenLanes(step, store, packing, part);
    Recipe *address = lowestAddress(step, store, part, written);
    written = inMemoryOrder(build, packing, written);
    for (auto [index, piece] : enumerate(native::registersOf(build, step.target, values))) {
      const unsigned lanes = piece->width();
      Recipe *mask = build.slice(written, index * lanes, lanes);
      Recipe *count = build.count(mask);
      Recipe *packed = build.resize(native::compress(build, piece, mask), bits);
      step.note("compress", build.store(address, packed, step.firstLanes(count, lanes)));
      address = build.offset(address, count, bits / 8);
    }
  }
}

void compressThroughBuffer(Step &step, Recipe *store, const Packing &packing) {
  Builder &build = step.build;
  const unsigned bits = store->operand(1)->bits();
  Recipe *buffer = build.ahead(
      step.loop(), [&] { return build.scratch(bufferBytes + step.target.vectorBits / 8); });
  Recipe *filled = step.carry(build.index(0));
  const auto fill = [&] {
    Recipe *next = filled;
    for (unsigned part = 0; part < step.parts; ++part) {
      Recipe *values = asIntegers(build, step.vector(store->operand(1), part));
      forEachTablePiece(step, writtenLanes(step, store, packing, part), bits,
                        [&](unsigned start, unsigned lanes, Recipe *mask) {
                          build.store(
                              build.offset(buffer, next, bits / 8),
                              permuteByTable(step, build.slice(values, start, lanes), mask, true));
                          next = build.add(next, build.intrinsic(Intrinsic::ctpop, {mask}));
                        });
    }
    return Recipes{next};
  };
  Recipe *next = step.unlessEmpty(store->mask(), filled, fill).front();
  // A last lane that does not count is written, and then overwritten by the next step.
  Recipe *written = step.carry(build.index(0));
  written->addOperand(next);
  if (!store->mask() && packing.mask())
    next = build.sub(next,
                     build.resize(build.invert(step.lane(packing.mask(), step.lanes() - 1)), 64));
  filled->addOperand(next);
  step.note("compress by table", filled);
  step.afterLoop([=, &step, &build] {
    build.make(Op::Copy, store->type(),
               {addressAt(step, store, step.initial(packing.counter)), buffer,
                build.mul(step.after(written), bits / 8)});
  });
}

bool fillsRegister(const Step &step, unsigned bits) {
  return step.width * (step.target.compresses(bits) ? bits : 32) >= TargetDescription::blockBits;
}

} // namespace

std::optional<unsigned> packingLimit(const LoopPlan &source, const Recipe *store) {
  const TargetDescription &target = source.analyses.target;
  const Access &access = source.accessOf(store);
  if (!access.packing || access.packing->descends || access.hasDependence || target.maskRegisters ||
      !target.byteShuffle)
    return std::nullopt;
  return bufferBytes / access.bytes;
}

bool lowerCompress(Step &step, Recipe *store) {
  const Access &access = step.source.accessOf(store);
  if (access.packing && step.target.maskRegisters && fillsRegister(step, 8 * access.bytes))
    step.unlessEmpty(store->mask(), {}, [&] {
      compressDirectly(step, store, *access.packing);
      return Recipes();
    });
  else if (packingLimit(step.source, store) && step.width > 1 && !step.isMasked)
    compressThroughBuffer(step, store, *access.packing);
  else
    return false;
  return true;
}

bool lowerExpand(Step &step, Recipe *load) {
  Builder &build = step.build;
  const auto &packing = step.source.accessOf(load).packing;
  const unsigned bits = load->bits();
  const bool isDirect = step.target.maskRegisters && fillsRegister(step, bits);
  if (!packing || !packing->mask() ||
      (!isDirect && (!step.target.masksMemory(bits) || step.width <= 1)))
    return false;
  step.define(load, step.eachPart([&](unsigned part) {
    Recipe *mask = step.active(part, packing->mask());
    Recipe *address = lowestAddress(step, load, part, mask);
    mask = inMemoryOrder(build, *packing, mask);
    const auto loadNext = [&](Recipe *count, unsigned lanes) {
      Recipe *dense =
          build.load(build.vectorType(bits, lanes), address, step.firstLanes(count, lanes));
      address = build.offset(address, count, bits / 8);
      step.note(isDirect ? "expand" : "expand by table", dense);
      return dense;
    };
    Recipes pieces;
    if (isDirect) {
      const unsigned workBits = step.target.compresses(bits) ? bits : 32;
      const unsigned lanes = std::min(step.width, step.target.vectorBits / workBits);
      for (unsigned start = 0; start < step.width; start += lanes) {
        Recipe *piece = build.slice(mask, start, lanes);
        pieces.push_back(build.resize(
            native::expand(build, build.resize(loadNext(build.count(piece), lanes), workBits),
                           piece),
            bits));
      }
    } else {
      forEachTablePiece(step, mask, bits, [&](unsigned, unsigned lanes, Recipe *piece) {
        pieces.push_back(permuteByTable(
            step, loadNext(build.intrinsic(Intrinsic::ctpop, {piece}), lanes), piece, false));
      });
    }
    return build.cast(load->type()->isPointerTy() ? Op::IntToPtr : Op::BitCast,
                      inMemoryOrder(build, *packing, build.concat(pieces)), load->type());
  }));
  return true;
}

} // namespace lanewise::vectorize
