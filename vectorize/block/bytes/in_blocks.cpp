// Moves within 128-bit blocks, where x86 has most of its shuffles. Sources are merged in pairs, by
// the instruction that leaves their bytes most nearly in order, and a last byte shuffle does the
// rest:
//
//     [a0, b0, c0, d0, a1...]        unpack16(unpack8(a, b), unpack8(c, d))
//
// The registers of a transpose or an interleave find the same merges, and so share them.
#include "vectorize/block/bytes/router.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/IR/Instruction.h>

using namespace llvm;

namespace lanewise::vectorize::bytes {
namespace {

/// What an instruction on two sources puts in each block: 0 to 15 are the first's bytes.
using Pattern = std::array<int, blockBytes>;

Pattern patternOf(function_ref<int(int)> byteAt) {
  Pattern pattern{};
  for (auto [position, byte] : enumerate(pattern))
    byte = byteAt(position);
  return pattern;
}

/// The instructions that might keep the bytes whose bits are set.
SmallVector<Pattern, 16> patternsFor(unsigned needed) {
  const unsigned first = needed & 0xffff;
  const unsigned second = needed >> blockBytes;
  SmallVector<Pattern, 16> patterns;
  for (const int start : {0, 8})
    if (((first | second) & (0xff00U >> start)) == 0)
      for (const int unit : {8, 4, 2, 1})
        patterns.push_back(patternOf([&](int at) {
          return at / unit % 2 * blockBytes + start + at / (2 * unit) * unit + at % unit;
        }));
  if ((first & second) == 0)
    patterns.push_back(patternOf([&](int at) { return at + (second >> at & 1 ? blockBytes : 0); }));
  if (const int shift = countr_zero(first); second >> shift == 0)
    patterns.push_back(patternOf([&](int at) { return at + shift; }));
  // shufps takes any two words of each.
  std::array<SmallVector<int, 4>, 2> words;
  for (const int word : seq(8))
    if (needed >> 4 * word & 0xf)
      words[word / 4].push_back(word);
  if (words[0].size() <= 2 && words[1].size() <= 2)
    patterns.push_back(patternOf([&](int at) {
      return 4 * (at / 4 % 2 ? words[at / 8].back() : words[at / 8].front()) + at % 4;
    }));
  return patterns;
}

/// How often a byte is not the neighbour of the one before it.
int breaksIn(const ByteMap &map) {
  int breaks = 0;
  Byte last;
  for (const auto [position, byte] : enumerate(map))
    if (byte.hasSource()) {
      const Byte here{byte.source, byte.index - static_cast<int>(position)};
      breaks += last.hasSource() ? here != last : here.index != 0;
      last = here;
    }
  return breaks;
}

bool isInPlace(const ByteMap &map, int source) {
  return all_of(seq<int>(map.size()),
                [&](int at) { return map[at].source != source || map[at].index == at; });
}

/// The largest size in which the shuffle can be spelled, with `mask` filled in for that. Of its
/// entries, -1 is a zero and -2 anything.
int fillIn(MutableArrayRef<std::int8_t> mask) {
  const int size = mask.size();
  // For each piece of `unit` bytes, the entry of its first.
  SmallVector<int, 64> starts(mask);
  int unit = 1;
  for (SmallVector<int, 64> wider; unit < blockBytes; unit *= 2, starts = wider, wider.clear()) {
    for (size_t piece = 0; piece < starts.size(); piece += 2) {
      const int low = starts[piece];
      const int high = starts[piece + 1];
      const int start = low != -2 || high < 0 ? std::max(low, std::min(high, -1)) : high - unit;
      const bool isWhole =
          start < 0 ? high < 0 : (start & unit) == 0 && (high == -2 || high == start + unit);
      if (!isWhole)
        break;
      wider.push_back(start);
    }
    if (2 * wider.size() != starts.size())
      break;
  }
  for (int first = 0, piece = 0; first < size; first += unit, ++piece) {
    int start = starts[piece];
    // An unused piece does what its like does in another block, or else stays where it is.
    for (int other = first % blockBytes; start == -2 && other < size; other += blockBytes)
      if (const int like = starts[other / unit];
          like == -1 || (like >= 0 && (like & (size - 1)) / blockBytes == other / blockBytes))
        start = like < 0 ? like : like + first - other;
    start = start == -2 ? first : start;
    for (int byte = 0; byte < unit; ++byte)
      mask[first + byte] = static_cast<std::int8_t>(start < 0 ? start : start + byte);
  }
  return unit;
}

} // namespace

Router::Sources Router::sourcesOf(const ByteMap &map) {
  Sources sources;
  for (const Byte &byte : map)
    if (byte.hasSource() && (sources.empty() || sources.back() != byte.source) &&
        !is_contained(sources, byte.source))
      sources.push_back(byte.source);
  return sources;
}

int Router::compute(const Operation &operation, ArrayRef<int> inputs, int size, Bounds bounds) {
  float weight = 1;
  if (operation.kind == Operation::Kind::Clamp)
    weight =
        (operation.limits.low != INT64_MIN ? 1 : 0) + (operation.limits.high != INT64_MAX ? 1 : 0);
  else if (operation.kind == Operation::Kind::Binary && operation.code == Instruction::Mul)
    weight = operation.laneBytes == 2 ? 1.1 : 1.4;
  return network_.add({.kind = Node::Kind::Compute,
                       .size = size,
                       .inputs = SmallVector<int, 4>(inputs),
                       .operation = operation,
                       .bounds = bounds,
                       .weight = weight});
}

bool Router::isKnownZero(const ByteMap &wanted, int node, int index) const {
  const Node &known = network_[node];
  const int byte = index % known.operation.laneBytes;
  return wanted[index - byte].hasSource() && known.bounds.low >= 0 &&
         known.bounds.high >> 8 * byte == 0;
}

int Router::shuffle(const ByteMap &wanted) {
  const int size = wanted.size();
  const Sources sources = sourcesOf(wanted);
  if (sources.empty())
    return network_.constant(wanted);
  const bool staysPut =
      all_of(seq(size), [&](int at) { return !wanted[at].hasSource() || wanted[at].index == at; });
  if (staysPut && sources.size() == 1 && !is_contained(wanted, Byte::zero()))
    return sources.front();
  bool clears = false;
  bool crosses = false;
  Node node{.kind = Node::Kind::Shuffle,
            .size = size,
            .inputs = SmallVector<int, 4>(ArrayRef<int>(sources))};
  for (const int at : seq(size)) {
    const Byte byte = wanted[at];
    if (byte.hasSource()) {
      crosses |= byte.index / blockBytes != at / blockBytes;
      node.bytes.push_back(
          static_cast<std::int8_t>(byte.index + (byte.source == sources.front() ? 0 : size)));
    } else {
      const bool isThere = byte.isZero() && staysPut && sources.size() == 1 &&
                           isKnownZero(wanted, sources.front(), at);
      clears |= byte.isZero() && !isThere;
      node.bytes.push_back(byte.isZero() ? -1 : -2);
    }
  }
  if (staysPut && sources.size() == 1 && !clears)
    return sources.front();
  if (sources.size() == 2 && clears) {
    ByteMap both = wanted;
    std::ranges::replace(both, Byte::zero(), Byte());
    const int joined = shuffle(both);
    for (const int at : seq(size))
      both[at] = wanted[at].hasSource() ? Byte{joined, at} : wanted[at];
    return shuffle(both);
  }
  node.offset = fillIn(node.bytes);
  if (staysPut)
    node.weight = node.offset >= 4 || clears || target_.maskRegisters ? 0.8 : 1.2;
  else if (crosses)
    node.weight = sources.size() == 1 || node.offset == blockBytes ? 1.3 : 1.6;
  else
    node.weight = sources.size() == 1 && node.offset < 4 ? 1.1 : 1;
  return network_.add(std::move(node));
}

int Router::pickEach(const ByteMap &wanted) {
  const int size = wanted.size();
  Sources sources = sourcesOf(wanted);
  if (sources.size() <= 1 ||
      (sources.size() == 2 && isInPlace(wanted, sources[0]) && isInPlace(wanted, sources[1])))
    return shuffle(wanted);
  // A source that is in place is blended in, and each of the others clears the bytes of the rest.
  const int *placed = find_if(sources, [&](int source) { return isInPlace(wanted, source); });
  if (placed != sources.end()) {
    ByteMap rest = wanted;
    for (Byte &byte : rest)
      byte = byte.source == *placed ? Byte() : byte;
    const int others = pickEach(rest);
    for (const int at : seq(size))
      rest[at] = rest[at].isAny() ? wanted[at] : Byte{others, at};
    return shuffle(rest);
  }
  int total = -1;
  for (const int source : sources) {
    ByteMap own = wanted;
    for (Byte &byte : own)
      byte = byte.source == source || byte.isAny() ? byte : Byte::zero();
    const int part = shuffle(own);
    total = total < 0 ? part
                      : compute({Operation::Kind::Binary, Instruction::Or, 4}, {total, part}, size);
  }
  return total;
}

void Router::gatherPair(ByteMap &wanted, int first, int second,
                        function_ref<int(const ByteMap &)> make) {
  ByteMap own = wanted;
  for (Byte &byte : own)
    byte = byte.source == first || byte.source == second ? byte : Byte();
  const int node = make(own);
  for (const int at : seq<int>(wanted.size()))
    wanted[at] = own[at].isAny() ? wanted[at] : Byte{node, at};
}

bool Router::pack(ByteMap &wanted, int first, int second) {
  const Node &left = network_[first];
  const Node &right = network_[second];
  const int lane = left.operation.laneBytes;
  const Bounds bounds{std::min(left.bounds.low, right.bounds.low),
                      std::max(left.bounds.high, right.bounds.high)};
  const auto isOwn = [&](Byte byte) { return byte.source == first || byte.source == second; };
  if (lane != right.operation.laneBytes ||
      any_of(wanted, [&](Byte byte) { return isOwn(byte) && byte.index % lane >= lane / 2; }))
    return false;
  // On the way to bytes the words are signed, since the next pack takes them so.
  const bool isSigned = bounds.low < 0 || (lane == 4 && bounds.high <= UINT8_MAX);
  const auto *row = find_if(crossLaneTable(), [&](const CrossLane &each) {
    return each.term == CrossLane::Term::Pack && std::cmp_equal(each.left.bits, 8 * lane) &&
           each.result.isSigned == isSigned && bounds.isWithin(Bounds::of(each.result));
  });
  if (row == crossLaneTable().end())
    return false;
  // The pack saturates, so a clamp can wait until after it, and may then have nothing left to do.
  const int size = wanted.size();
  const bool clamps = left.operation.kind == Operation::Kind::Clamp && left.operation.code &&
                      left.operation == right.operation;
  const Bounds most = Bounds::of(row->result);
  const auto asSigned = [&](Bounds values) {
    return values.isWithin(Bounds::of({row->result.bits, true})) ? values : Bounds();
  };
  int packed = compute(Operation::of(*row),
                       {clamps ? left.inputs[0] : first, clamps ? right.inputs[0] : second}, size,
                       asSigned(clamps ? most : bounds));
  if (const Operation rest = Operation::clamp(lane / 2, isSigned, left.operation.limits, most);
      clamps && rest.limits != Bounds())
    packed = compute(rest, packed, size, asSigned(bounds));
  for (Byte &byte : make_filter_range(wanted, isOwn)) {
    const int within = byte.index % blockBytes;
    byte = {packed, byte.index - within + (byte.source == first ? 0 : blockBytes / 2) +
                        within / lane * (lane / 2) + within % lane};
  }
  return true;
}

bool Router::merge(ByteMap &wanted, int first, int second) {
  const auto slotOf = [&](Byte byte) {
    return byte.index % blockBytes + (byte.source == first ? 0 : blockBytes);
  };
  const auto isOwn = [&](Byte byte) { return byte.source == first || byte.source == second; };
  unsigned needed = 0;
  for (const Byte &byte : make_filter_range(wanted, isOwn))
    needed |= 1U << slotOf(byte);
  std::optional<Pattern> best;
  ByteMap after;
  int fewest = INT_MAX;
  for (const Pattern &pattern : patternsFor(needed)) {
    std::array<int, 2 * size_t{blockBytes}> places{};
    for (const int at : reverse(seq(blockBytes)))
      places[pattern[at]] = at;
    ByteMap moved = wanted;
    for (Byte &byte : make_filter_range(moved, isOwn))
      byte = {first, byte.index - byte.index % blockBytes + places[slotOf(byte)]};
    if (const int breaks = breaksIn(moved); breaks < fewest) {
      fewest = breaks;
      best = pattern;
      after = std::move(moved);
    }
  }
  if (!best)
    return false;
  ByteMap whole;
  for (const int at : seq<int>(wanted.size())) {
    const int slot = (*best)[at % blockBytes];
    whole.push_back({slot < blockBytes ? first : second, at - at % blockBytes + slot % blockBytes});
  }
  const int node = shuffle(whole);
  for (Byte &byte : after)
    byte.source = byte.source == first ? node : byte.source;
  wanted = std::move(after);
  return true;
}

int Router::inBlocks(const ByteMap &wanted) {
  Cheapest best(network_);
  const Sources all = sourcesOf(wanted);
  const bool mayPack = any_of(all, [&](int source) { return network_[source].bounds != Bounds(); });
  for (const bool packs : {true, false}) {
    if (packs ? !mayPack : all.size() < 2)
      continue;
    ByteMap rest = wanted;
    for (Sources sources = all; sources.size() > 1; sources = sourcesOf(rest))
      for (size_t pair = 0; pair < sources.size(); pair += 2) {
        const int first = sources[pair];
        const int second = sources[std::min(pair + 1, sources.size() - 1)];
        if (!(packs && pack(rest, first, second)) && first != second && !merge(rest, first, second))
          gatherPair(rest, first, second, [&](const ByteMap &own) { return pickEach(own); });
      }
    // A register packed with itself still gets its clamp for nothing.
    for (bool goesOn = true; goesOn;) {
      best.consider(shuffle(rest));
      const int last = sourcesOf(rest).front();
      goesOn = packs && pack(rest, last, last);
    }
  }
  best.consider(pickEach(wanted));
  return best.node;
}

} // namespace lanewise::vectorize::bytes
