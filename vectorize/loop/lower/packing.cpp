// Compress and expand: accesses that move on by one element in each lane of a mask. The fields of a
// record move as rows, under a mask that has each lane once for each field.
//
// AVX-512 has both as instructions, and masks the memory access to the elements that count. Other
// CPUs look the permutation up in a table, by the mask's bits. Their stores cannot be masked
// cheaply, and may not touch a byte past the kept elements, so whole vectors go to a buffer on the
// stack, each over the unused end of the one before, and the stage copies the result out.
#include "vectorize/analysis/accesses.hpp"
#include "vectorize/loop/lower/planes.hpp"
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
  return info.packing->descends()
             ? build.offset(first, build.sub(build.index(1), build.count(mask)),
                            -info.packing->stride)
             : first;
}

/// The accesses that together move whole records, or none if there are gaps.
Recipes fieldsOf(const LoopPlan &source, const Recipe *access) {
  const Access &info = source.accessOf(access);
  const Recipes fields = groupOf(source, access).members;
  const bool isWhole = info.packing && !is_contained(fields, nullptr) &&
                       std::ssize(fields) * info.bytes == std::abs(info.packing->stride);
  return isWhole ? fields : Recipes();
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

void compressDirectly(Step &step, ArrayRef<Recipe *> stores, const Packing &packing) {
  Builder &build = step.build;
  const unsigned bits = stores.front()->data()->bits();
  for (unsigned part = 0; part < step.parts; ++part) {
    Recipe *written = writtenLanes(step, stores.front(), packing, part);
    Recipe *address = lowestAddress(step, stores.front(), part, written);
    for (auto [number, row] : enumerate(rowsToStore(
             step, stores, part, step.active(part, stores.front()->mask()), packing.descends()))) {
      Recipe *values =
          build.resize(asIntegers(build, row), step.target.compresses(bits) ? bits : 32);
      Recipe *kept = spreadOverRows(step, written, stores.size(), number, packing.descends());
      for (auto [index, piece] : enumerate(native::registersOf(build, step.target, values))) {
        const unsigned lanes = piece->width();
        Recipe *mask = build.slice(kept, index * lanes, lanes);
        Recipe *count = build.count(mask);
        Recipe *packed = build.resize(native::compress(build, piece, mask), bits);
        step.note("compress", build.store(address, packed, step.firstLanes(count, lanes)));
        address = build.offset(address, count, bits / 8);
      }
    }
  }
}

void compressThroughBuffer(Step &step, ArrayRef<Recipe *> stores, const Packing &packing) {
  Builder &build = step.build;
  Recipe *store = stores.front();
  const unsigned bits = store->operand(1)->bits();
  Recipe *buffer = build.ahead(
      step.loop(), [&] { return build.scratch(bufferBytes + step.target.vectorBits / 8); });
  Recipe *filled = step.carry(build.index(0));
  const auto fill = [&] {
    Recipe *next = filled;
    for (unsigned part = 0; part < step.parts; ++part)
      for (auto [number, row] :
           enumerate(rowsToStore(step, stores, part, step.active(part, store->mask()), false))) {
        Recipe *values = asIntegers(build, row);
        Recipe *kept = spreadOverRows(step, writtenLanes(step, store, packing, part), stores.size(),
                                      number, false);
        forEachTablePiece(step, kept, bits, [&](unsigned start, unsigned lanes, Recipe *mask) {
          build.store(build.offset(buffer, next, bits / 8),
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
  if (!store->mask() && packing.mask()) {
    Recipe *isDropped = build.invert(step.lane(packing.mask(), step.lanes() - 1));
    next = build.sub(next, build.mul(build.resize(isDropped, 64), stores.size()));
  }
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

/// The elements from `address` on, in the lanes of the mask. Moves the address past them.
Recipe *expand(Step &step, Recipe *&address, Recipe *mask, unsigned bits) {
  Builder &build = step.build;
  const bool isDirect = step.target.maskRegisters && fillsRegister(step, bits);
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
          native::expand(build, build.resize(loadNext(build.count(piece), lanes), workBits), piece),
          bits));
    }
  } else {
    forEachTablePiece(step, mask, bits, [&](unsigned, unsigned lanes, Recipe *piece) {
      pieces.push_back(permuteByTable(
          step, loadNext(build.intrinsic(Intrinsic::ctpop, {piece}), lanes), piece, false));
    });
  }
  return build.concat(pieces);
}

} // namespace

std::optional<unsigned> packingLimit(const LoopPlan &source, const Recipe *store) {
  const TargetDescription &target = source.analyses.target;
  const Recipes stores = fieldsOf(source, store);
  const auto &packing = source.accessOf(store).packing;
  if (stores.empty() || packing->descends() || target.maskRegisters || !target.byteShuffle ||
      any_of(stores, [&](const Recipe *field) { return source.accessOf(field).hasDependence; }))
    return std::nullopt;
  return bit_floor<unsigned>(bufferBytes / packing->stride);
}

bool lowerCompress(Step &step, Recipe *store) {
  const Access &access = step.source.accessOf(store);
  const Recipes stores = fieldsOf(step.source, store);
  const bool isDirect = step.target.maskRegisters && fillsRegister(step, 8 * access.bytes);
  if (stores.empty() ||
      (!isDirect && (!packingLimit(step.source, store) || step.width == 1 || step.isMasked)))
    return false;
  if (store != groupOf(step.source, store).leader)
    return true;
  if (isDirect)
    step.unlessEmpty(store->mask(), {}, [&] {
      compressDirectly(step, stores, *access.packing);
      return Recipes();
    });
  else
    compressThroughBuffer(step, stores, *access.packing);
  return true;
}

bool lowerExpand(Step &step, Recipe *load) {
  const auto &packing = step.source.accessOf(load).packing;
  const Recipes loads = fieldsOf(step.source, load);
  const unsigned bits = load->bits();
  const bool isDirect = step.target.maskRegisters && fillsRegister(step, bits);
  if (loads.empty() || !packing->mask() ||
      (!isDirect && (!step.target.masksMemory(bits) || step.width <= 1)))
    return false;
  if (load != groupOf(step.source, load).leader)
    return true;
  std::vector<Recipes> planes;
  for (unsigned part = 0; part < step.parts; ++part) {
    Recipe *mask = step.active(part, packing->mask());
    Recipe *address = lowestAddress(step, loads.front(), part, mask);
    Recipes rows;
    for (unsigned number = 0; number < loads.size(); ++number)
      rows.push_back(step.build.cast(
          load->type()->isPointerTy() ? Op::IntToPtr : Op::BitCast,
          expand(step, address,
                 spreadOverRows(step, mask, loads.size(), number, packing->descends()), bits),
          load->type()));
    planes.push_back(
        splitRows(step, loads, part, step.build.concat(rows), {}, packing->descends()));
  }
  for (size_t field = 0; field < loads.size(); ++field)
    step.define(loads[field], step.eachPart([&](unsigned part) { return planes[part][field]; }));
  return true;
}

} // namespace lanewise::vectorize
