// Chooses the form of each load and store from the shape of its address.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/combiner.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Copies the first `bytes` of each lane in a mask, one lane at a time. The loop takes as long as
/// they are many.
void copyLanes(Builder &build, Recipe *to, Recipe *from, Recipe *mask, unsigned bytes,
               unsigned pitch) {
  Recipe *bits = build.resize(build.maskBits(mask), 64);
  build.when(build.isNonZero(bits), {}, [&] {
    Recipe *loop = build.openLoop();
    loop->frequency = mask->width() / 2.0;
    Recipe *left = build.phi(loop, bits);
    Recipe *index = build.intrinsic(Intrinsic::cttz, {left, build.boolean(true)});
    const unsigned word = std::min(bit_floor(bytes), 8U);
    for (unsigned start = 0; start < bytes; start += word) {
      const auto placeIn = [&](Recipe *array) {
        return build.offset(build.offset(array, index, pitch),
                            build.index(std::min(start, bytes - word)));
      };
      Recipe *value = build.load(build.intType(8 * word), placeIn(from));
      build.store(placeIn(to), value);
    }
    left->addOperand(build.binary(Op::And, left, build.add(left, -1)));
    build.breakIf(build.invert(build.isNonZero(left->operand(1))));
    build.close();
    return Recipes();
  });
}

Recipe *scratchOf(Step &step, unsigned bytes) {
  return step.build.ahead(step.loop(), [&] { return step.build.scratch(bytes); });
}

/// The lowest address of one part of a consecutive access.
Recipe *partAddress(Step &step, Recipe *first, std::int64_t stride, unsigned part) {
  const unsigned lowestLane = part * step.width + (stride < 0 ? step.width - 1 : 0);
  return step.build.offset(first, step.build.index(stride * lowestLane));
}

/// Puts lanes in the order of their addresses, or back.
Recipe *inMemoryOrder(Step &step, Recipe *vector, std::int64_t stride) {
  if (!vector || stride > 0)
    return vector;
  Recipe *reversed = step.build.reversed(vector);
  step.note("reversed access", reversed);
  return reversed;
}

Recipes loadParts(Step &step, Recipe *load, std::optional<std::int64_t> stride, Recipe *mask) {
  if (Recipes parts = stride || mask ? Recipes() : loadNearby(step, load); !parts.empty())
    return parts;
  if (Recipes parts = stride ? Recipes() : loadFromWindows(step, load, mask); !parts.empty())
    return parts;
  if (!stride || std::abs(*stride) != load->bits() / 8)
    return step.eachPart([&](unsigned part) { return gather(step, load, part, mask); });
  Recipe *first = firstAddress(step, load);
  return step.eachPart([&](unsigned part) {
    Recipe *value =
        loadVector(step, step.vectorType(load->type()), partAddress(step, first, *stride, part),
                   inMemoryOrder(step, step.active(part, mask), *stride), load->details);
    if (mask)
      step.note("masked load", value);
    return inMemoryOrder(step, value, *stride);
  });
}

/// All lanes write one address, so only the last active one matters.
void storeLastLane(Step &step, Recipe *store) {
  Builder &build = step.build;
  Recipe *value = store->operand(1);
  const auto write = [&](Recipe *scalar) {
    build.store(step.uniform(store->operand(0)), scalar, nullptr, store->details);
    return Recipes();
  };
  if (!value->varying) {
    build.when(step.anyActive(store->mask()), {}, [&] { return write(step.uniform(value)); });
    return;
  }
  for (unsigned part = 0; part < step.parts; ++part) {
    Recipe *mask = step.active(part, store->mask());
    build.when(build.any(mask), {}, [&] {
      Recipe *last = build.index(step.width - 1);
      if (mask)
        last = build.sub(build.index(63),
                         build.intrinsic(Intrinsic::ctlz, {build.resize(build.maskBits(mask), 64),
                                                           build.boolean(true)}));
      return write(build.extract(step.vector(value, part), last));
    });
  }
}

} // namespace

Recipe *firstAddress(Step &step, const Recipe *access) {
  Address address = Address::of(access->operand(0));
  Recipe *first = step.addressIn(address, 0);
  if (!access->details.readsAhead)
    return first;
  Builder &build = step.build;
  const Address lowered = Address::of(first);
  Recipe *pointer = build.ahead(
      step.loop(), [&] { return build.make(Op::Opaque, first->type(), {lowered.base}); });
  for (const Address::Term &term : reverse(lowered.terms))
    pointer = build.offset(pointer, term.index, term.scale);
  return build.offset(pointer, build.index(lowered.constant));
}

Recipe *readableLanes(Step &step, Recipe *address, Recipe *mask, unsigned bytes, unsigned pitch) {
  Builder &build = step.build;
  Recipe *scratch = scratchOf(step, mask->width() * pitch);
  const bool readsAround = step.source.analyses.options.readAhead && !step.isMasked;
  constexpr std::int64_t page = TargetDescription::pageBytes;
  Recipe *isByLane = nullptr;
  Recipe *from = scratch;
  if (readsAround) {
    Recipe *offset =
        build.binary(Op::And, build.cast(Op::PtrToInt, address, build.intType(64)), page - 1);
    isByLane =
        build.freeze(build.compare(CmpInst::ICMP_UGT, offset, page - scratch->details.scale));
    from = build.select(build.both(build.any(mask), build.invert(isByLane)), address, scratch);
    from = build.make(Op::Opaque, from->type(), {from});
  }
  build.when(
      isByLane, {},
      [&] {
        copyLanes(build, scratch, address, mask, bytes, pitch);
        return Recipes();
      },
      /*frequency=*/std::max(0.01, static_cast<double>(scratch->details.scale) / page));
  return from;
}

Recipe *loadVector(Step &step, Type *type, Recipe *address, Recipe *mask, const Details &details) {
  const unsigned width = cast<FixedVectorType>(type)->getNumElements();
  if (!mask || (step.target.masksMemory(laneBits(type)) && width > 1))
    return step.build.load(type, address, mask, details);
  const unsigned bytes = laneBits(type) / 8;
  Recipe *whole = step.build.load(type, readableLanes(step, address, mask, bytes, bytes), nullptr,
                                  {.readsAhead = true});
  return step.build.select(mask, whole, step.build.zero(type));
}

Recipe *storeVector(Step &step, Recipe *address, Recipe *value, Recipe *mask,
                    const Details &details) {
  if (!mask || (step.target.masksStoresQuickly(value->bits()) && value->width() > 1))
    return step.build.store(address, value, mask, details);
  step.unlessFull(mask, [&](Recipe *lanes) {
    if (!lanes || (step.target.masksMemory(value->bits()) && value->width() > 1)) {
      step.build.store(address, value, lanes, details);
    } else {
      const unsigned bytes = value->bits() / 8;
      Recipe *scratch = scratchOf(step, value->width() * bytes);
      step.build.store(scratch, value);
      copyLanes(step.build, address, scratch, lanes, bytes, bytes);
    }
  });
  return nullptr;
}

void lowerLoad(Step &step, Recipe *load) {
  if (step.source.accessOf(load).isDeferred)
    return;
  if (!load->varying) {
    lowerOnce(step, load);
    return;
  }
  if (load->type()->isVectorTy()) {
    lowerVectorLoad(step, load);
    return;
  }
  if (lowerForwarded(step, load) || lowerTransposed(step, load))
    return;
  const auto stride = Address::of(load->operand(0)).stride();
  if (stride ? lowerInterleaved(step, load, *stride)
             : lowerExpand(step, load) || lowerTableLookup(step, load) || lowerRingLoad(step, load))
    return;
  const Recipes skipped(step.parts, step.build.zero(step.vectorType(load->type())));
  step.define(load, step.branchOnUniformMask(load, skipped, [&](Recipe *mask) {
    return loadParts(step, load, stride, mask);
  }));
  if (!stride)
    lowerBitTests(step, load);
}

void lowerStore(Step &step, Recipe *store) {
  if (!store->operand(0)->varying) {
    storeLastLane(step, store);
    return;
  }
  if (store->data()->type()->isVectorTy()) {
    lowerVectorStore(step, store);
    return;
  }
  if (lowerTransposed(step, store))
    return;
  const auto stride = Address::of(store->operand(0)).stride();
  if (stride ? lowerInterleaved(step, store, *stride)
             : lowerCompress(step, store) || lowerRingStore(step, store))
    return;
  Recipe *value = store->operand(1);
  step.branchOnUniformMask(store, {}, [&](Recipe *mask) {
    for (unsigned part = 0; part < step.parts; ++part) {
      if (!stride || std::abs(*stride) != value->bits() / 8) {
        scatter(step, store, part, mask);
        continue;
      }
      Recipe *written =
          storeVector(step, partAddress(step, firstAddress(step, store), *stride, part),
                      inMemoryOrder(step, step.vector(value, part), *stride),
                      inMemoryOrder(step, step.active(part, mask), *stride), store->details);
      if (mask)
        step.note("masked store", written ? written : step.loop());
    }
    return Recipes();
  });
}

} // namespace lanewise::vectorize
