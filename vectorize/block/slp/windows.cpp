// Loads are never packed, because the best vector loads depend on the final order of the lanes, and
// one of them often serves several operands:
//
//     [a[0], a[0], a[4], a[4]]  and  [a[1], a[1], a[5], a[5]]   =>   two shuffles of a[0..7]
//
// A window reads no byte outside those that the scalar code reaches in the same object, so three
// lanes at an array's end become a load of exactly three lanes.
#include "vectorize/block/slp/windows.hpp"

#include "vectorize/cost/move_prices.hpp"

using namespace llvm;

namespace lanewise::vectorize::slp {

Windows::Cover Windows::cover(ArrayRef<Wanted> wanted, std::int64_t size, Fit fit) {
  const std::int64_t each = bytesOf(*wanted.front().load);
  Cover windows;
  while (!wanted.empty()) {
    const Wanted &first = wanted.front();
    std::int64_t begin = first.offset;
    if (fit == Fit::Grid)
      begin -= (begin - memory_.startOfRow(*first.load)) % size / each * each;
    const auto loads = wanted.take_while([&](const Wanted &other) {
      return other.run == first.run && other.offset + each <= begin + size &&
             (other.offset - begin) % each == 0;
    });
    const std::int64_t end = loads.back().offset + each;
    if (fit == Fit::Last)
      begin = end - size;
    Window window{loads, {begin, begin + size}};
    if (!memory_.canRead(*first.load, window.bytes))
      window.bytes = {first.offset, end};
    const bool isAlone = end == first.offset + each;
    if ((isAlone && (fit != Fit::Grid || window.bytes.end - window.bytes.begin == each)) ||
        !memory_.canRead(*first.load, window.bytes))
      window = {loads.take_while([&](const Wanted &other) { return other.load == first.load; }),
                {}};
    windows.push_back(window);
    wanted = wanted.drop_front(window.loads.size());
  }
  return windows;
}

Instruction *Windows::existing(const Window &window) const {
  const Wanted &first = window.loads.front();
  const auto found = opened_.find({first.run, window.bytes, first.load->getType()});
  if (found == opened_.end() || Draft::isGone(found->second))
    return nullptr;
  // One that was made for a later seed would come too late for this one's users.
  const auto precedes = [&](const Wanted &wanted) {
    return draft_.precedes(wanted.load, found->second);
  };
  return all_of(window.loads, precedes) && !is_contained(draft_.createdSince({}), found->second)
             ? nullptr
             : found->second;
}

double Windows::priceOf(const Cover &windows, unsigned width) const {
  constexpr double loadPrice = 0.7;
  const std::int64_t each = bytesOf(*windows.front().loads.front().load);
  Picks picks(width);
  double price = 0;
  for (auto [number, window] : enumerate(windows)) {
    const std::uint64_t size = window.bytes.end - window.bytes.begin;
    // A scalar that several lanes want is broadcast, which is free only for whole words.
    const bool isBroadcast = size == 0 && window.loads.size() > 1;
    if (size == 0)
      price += loadPrice + (isBroadcast && each < 4 ? 1 : 0);
    else if (!existing(window))
      price += loadPrice * (1.5 * popcount(size) - 0.5);
    for (const Wanted &load : window.loads) {
      const std::int64_t scalarLane = isBroadcast ? load.lane : 0;
      picks[load.lane] = {
          static_cast<int>(number),
          static_cast<int>(size ? (load.offset - window.bytes.begin) / each : scalarLane)};
    }
  }
  const std::int64_t unit = broadcastLanes(picks) * each;
  if (draft_.target().avx && unit >= 4 &&
      unit == windows.front().bytes.end - windows.front().bytes.begin)
    return price;
  return price + priceOfMove(picks, 8 * each, draft_.target());
}

Instruction *Windows::open(const Window &window) {
  SmallVector<Instruction *, 16> loads;
  for (const Wanted &wanted : window.loads)
    loads.push_back(wanted.load);
  if (Instruction *earlier = existing(window); earlier && memory_.canMove(loads, earlier))
    return earlier;
  const auto [first, last] = std::ranges::minmax(
      loads, [&](const Instruction *a, const Instruction *b) { return draft_.precedes(a, b); });
  for (Instruction *place : {first, last}) {
    if (!memory_.canMove(loads, place))
      continue;
    const IRBuilderBase::InsertPointGuard guard(draft_.ir());
    IRBuilderBase &ir = draft_.at(place);
    const auto [pointer, alignment] = memory_.pointerTo(*place, window.bytes.begin);
    const unsigned width = (window.bytes.end - window.bytes.begin) / bytesOf(*place);
    return opened_[{window.loads.front().run, window.bytes, place->getType()}] =
               ir.CreateAlignedLoad(FixedVectorType::get(place->getType(), width), pointer,
                                    alignment);
  }
  return nullptr;
}

void Windows::serve(MutableArrayRef<Lane> lanes) {
  SmallVector<Wanted, 16> wanted;
  for (auto [index, lane] : enumerate(lanes))
    if (auto *load = dyn_cast_or_null<LoadInst>(lane.value); load && isLaneAccess(load))
      wanted.push_back({memory_.runOf(*load), memory_.addressOf(*load).offset, load,
                        static_cast<unsigned>(index)});
  if (all_of(wanted, [&](const Wanted &each) { return each.load == wanted.front().load; }))
    return;
  sort(wanted, [](const Wanted &a, const Wanted &b) {
    return std::tie(a.run, a.offset, a.lane) < std::tie(b.run, b.offset, b.lane);
  });

  const std::int64_t each = bytesOf(*wanted.front().load);
  Cover best;
  double bestPrice = 0;
  const auto consider = [&](std::int64_t size, Fit fit) {
    Cover windows = cover(wanted, size, fit);
    const double price = priceOf(windows, lanes.size());
    if (best.empty() || price < bestPrice - Draft::tolerance) {
      best = std::move(windows);
      bestPrice = price;
    }
  };
  // Of equal prices the first wins: the operand's own size, which needs no cut.
  const std::int64_t most = draft_.target().vectorBits / 8;
  const std::int64_t own = std::min<std::int64_t>(most, each * PowerOf2Ceil(lanes.size()));
  for (const Fit fit : {Fit::Grid, Fit::First, Fit::Last}) {
    consider(own, fit);
    for (std::int64_t size = 2 * each; size <= most && bestPrice > 1; size *= 2)
      if (size != own)
        consider(size, fit);
  }
  consider(each, Fit::First);

  for (const Window &window : best)
    if (Instruction *vector = window.bytes == Span{} ? nullptr : open(window))
      for (const Wanted &load : window.loads)
        lanes[load.lane] = {vector, static_cast<int>((load.offset - window.bytes.begin) / each)};
}

} // namespace lanewise::vectorize::slp
