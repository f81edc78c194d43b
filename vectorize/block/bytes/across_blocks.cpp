// Bytes that must change their 128-bit block. Without AVX-512 only whole words can, so that is done
// before or after the moves within blocks. Bytes in memory need no crossing at all, if each block
// is loaded from where its own bytes are:
//
//     8 records of 3 bytes, padded to 4        pshufb of [load 16 at 0, load 16 at 8]
//
// No window reads a byte that the region did not.
#include "vectorize/block/bytes/router.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/IR/Instruction.h>

using namespace llvm;

namespace lanewise::vectorize::bytes {
namespace {

constexpr int wordBytes = 4;
constexpr int wordsInBlock = blockBytes / wordBytes;

/// The map in which each entry of `pieces` stands for so many bytes.
ByteMap spelledOut(const ByteMap &pieces, int unit) {
  ByteMap map;
  for (const Byte &piece : pieces)
    for (const int byte : seq(unit))
      map.push_back(piece.hasSource() ? Byte{piece.source, piece.index * unit + byte} : piece);
  return map;
}

/// The one block from which all these bytes come. It is -1 for none, and -2 for several.
int blockOf(ArrayRef<Byte> bytes) {
  int block = -1;
  for (const Byte &byte : bytes)
    if (byte.hasSource())
      block = block == -1 || block == byte.index / blockBytes ? byte.index / blockBytes : -2;
  return block;
}

bool staysInBlocks(const ByteMap &map) {
  return all_of(seq<int>(map.size()), [&](int at) {
    return !map[at].hasSource() || map[at].index / blockBytes == at / blockBytes;
  });
}

template <typename List> int placeIn(List &list, const typename List::value_type &item) {
  const int place = find(list, item) - list.begin();
  if (place == std::ssize(list))
    list.push_back(item);
  return place;
}

} // namespace

int Router::load(int source, int offset, int size) {
  // A wide load off the grid of the region's own is more likely to span two cache lines.
  const float weight = size > blockBytes && offset % size != 0 ? 0.6 + size / 80.0 : 0.6;
  return network_.add({.kind = Node::Kind::Load,
                       .size = size,
                       .source = source,
                       .offset = offset,
                       .weight = weight});
}

ByteMap Router::loaded(ByteMap wanted, Windows windows) {
  const int size = wanted.size();
  const int stretch = windows == Windows::Blocks ? blockBytes : size;
  for (int first = 0; first < size; first += stretch)
    for (const auto bytes = MutableArrayRef(wanted).slice(first, stretch);;) {
      const auto waits = [&](const Byte &byte) {
        return byte.hasSource() && network_[byte.source].kind == Node::Kind::Memory;
      };
      auto open = make_filter_range(bytes, waits);
      if (open.empty())
        break;
      const Byte &lowest = *std::ranges::min_element(
          bytes, {}, [&](Byte byte) { return std::pair(!waits(byte), byte); });
      const int memory = lowest.source;
      const int source = network_[memory].source;
      const int end = formula_.sources[source].size;
      int length = std::min<int>(windows == Windows::Blocks ? blockBytes : target_.vectorBits / 8,
                                 bit_floor<unsigned>(end));
      int last = lowest.index;
      for (const Byte &byte : open)
        last = byte.source == memory && byte.index < lowest.index + length
                   ? std::max(last, byte.index)
                   : last;
      int start = lowest.index / length * length;
      if (windows == Windows::Tight || (windows == Windows::Blocks && last >= start + length)) {
        // Best of all, the lowest byte is then in its place.
        const int placed = lowest.index - static_cast<int>(&lowest - bytes.data());
        start = placed >= 0 && last < placed + std::min(length, stretch) ? placed : lowest.index;
        length = std::min<int>(length, bit_ceil<unsigned>(std::max(last + 1 - start, wordBytes)));
      }
      start = std::min(start, end - length);
      const int node = load(source, start, length);
      for (Byte &byte : bytes)
        if (byte.source == memory && byte.index < start + length)
          byte = {node, byte.index - start};
    }
  return wanted;
}

int Router::join(ByteMap blocks) {
  const Sources sources = sourcesOf(blocks);
  const int size = blocks.size() * blockBytes;
  if (sources.empty())
    return network_.constant(ByteMap(size));
  const auto isLoad = [&](int source) { return network_[source].kind == Node::Kind::Load; };
  const auto isSmall = [&](int source) { return network_[source].size <= blockBytes; };
  // The upper half of a register is its own instruction, and leaves a smaller one.
  if (size > blockBytes && none_of(drop_begin(blocks), std::mem_fn(&Byte::hasSource)))
    return join({blocks.front()});
  if (size == blockBytes && blocks.front().index == 0)
    return sources.front();
  if (size > blockBytes && sources.size() <= 2 && none_of(sources, isSmall))
    return shuffle(spelledOut(blocks, blockBytes));
  Node node{.kind = Node::Kind::Join, .size = size};
  for (const Byte &block : blocks) {
    const Byte taken = block.hasSource() ? block : *find_if(blocks, std::mem_fn(&Byte::hasSource));
    node.inputs.push_back(taken.source);
    node.bytes.push_back(static_cast<std::int8_t>(taken.index));
    node.weight += taken.index == 0 ? 0 : 1.1;
  }
  // A load can fill all blocks by itself, or go straight to one.
  const float each = all_of(sources, isLoad) ? 0.7 : 1.1;
  node.weight += sources.size() == 1 && size > blockBytes ? each - 0.6 : each * (blocks.size() - 1);
  return network_.add(std::move(node));
}

int Router::extend(const ByteMap &wanted, int from, int to, bool isSigned) {
  ByteMap narrow;
  for (const int at : seq<int>(wanted.size()))
    if (at % to < from)
      narrow.push_back(wanted[at]);
  narrow.resize(std::max<size_t>(narrow.size(), blockBytes));
  return network_.add({.kind = Node::Kind::Widen,
                       .size = static_cast<int>(wanted.size()),
                       .inputs = {route(narrow)},
                       .source = isSigned,
                       .offset = from,
                       .operation = {.laneBytes = to},
                       .weight = 1});
}

int Router::byExtension(const ByteMap &wanted) {
  const Byte first = wanted.front();
  for (int to = 2; to <= 8 && first.hasSource() && is_contained(wanted, Byte::zero()); to *= 2)
    for (int from = 1; from < to; from *= 2)
      if (all_of(seq<int>(wanted.size()), [&](int at) {
            return wanted[at].isAny() ||
                   wanted[at] == (at % to < from
                                      ? Byte{first.source, first.index + at / to * from + at % to}
                                      : Byte::zero());
          }))
        return extend(wanted, from, to, /*isSigned=*/false);
  return -1;
}

int Router::byPermutes(ByteMap wanted) {
  const int unit = target_.bytePermute ? 1 : 2;
  if (!target_.maskRegisters || any_of(seq<int>(wanted.size()), [&](int at) {
        const Byte own = wanted[at];
        const Byte other = wanted[at ^ (unit - 1)];
        return own.hasSource() &&
               (own.index % unit != at % unit ||
                (!other.isAny() && other != Byte{own.source, own.index ^ (unit - 1)}));
      }))
    return -1;
  for (Sources sources = sourcesOf(wanted); sources.size() > 2; sources = sourcesOf(wanted))
    for (size_t pair = 0; pair + 1 < sources.size(); pair += 2)
      gatherPair(wanted, sources[pair], sources[pair + 1],
                 [&](const ByteMap &own) { return shuffle(own); });
  return shuffle(wanted);
}

/// Each source first gets its words into the blocks that want them.
int Router::wordsFirst(ByteMap wanted) {
  const int size = wanted.size();
  ByteMap moved = wanted;
  for (const int source : sourcesOf(wanted)) {
    ByteMap words(size / wordBytes);
    SmallVector<std::pair<int, int>, 64> places;
    for (const int at : seq(size)) {
      if (wanted[at].source != source)
        continue;
      const Byte word{source, wanted[at].index / wordBytes};
      const auto block = MutableArrayRef(words).slice(at / blockBytes * wordsInBlock, wordsInBlock);
      Byte *slot = find(block, word);
      const bool isAligned =
          wanted[at].index % wordBytes == at % wordBytes &&
          wanted[at | (wordBytes - 1)] == Byte{source, wanted[at].index | (wordBytes - 1)};
      if (slot == block.end())
        slot = isAligned && words[at / wordBytes].isAny() ? &words[at / wordBytes]
                                                          : find(block, Byte());
      if (slot == block.end())
        return -1;
      *slot = word;
      places.emplace_back(at, (slot - words.data()) * wordBytes + wanted[at].index % wordBytes);
    }
    if (all_of(places, [&](auto place) {
          return wanted[place.first].index / blockBytes == place.first / blockBytes;
        }))
      continue;
    const int node = shuffle(spelledOut(words, wordBytes));
    for (const auto &[at, index] : places)
      moved[at] = {node, index};
  }
  return inBlocks(moved);
}

/// Each word is made in the block that has its bytes, and then moved.
int Router::wordsLast(const ByteMap &wanted) {
  const int count = wanted.size() / wordBytes;
  const Sources sources = sourcesOf(wanted);
  SmallVector<std::tuple<int, int, int, int>, 16> order;
  ByteMap words(count);
  for (const int word : seq(count)) {
    const auto bytes = ArrayRef(wanted).slice(word * wordBytes, wordBytes);
    const int block = blockOf(bytes);
    if (block == -2 || (block == -1 && is_contained(bytes, Byte::zero())))
      return -1;
    if (const Byte *first = find_if(bytes, std::mem_fn(&Byte::hasSource)); block >= 0)
      order.emplace_back(block, find(sources, first->source) - sources.begin(), first->index, word);
  }
  sort(order);
  ByteMap early(wanted.size());
  int slot = 0;
  for (const auto &[block, source, index, word] : order) {
    slot = std::max(slot, block * wordsInBlock);
    if (slot / wordsInBlock != block)
      return -1;
    std::copy_n(&wanted[word * wordBytes], wordBytes, &early[slot * wordBytes]);
    words[word] = {0, slot++};
  }
  const int node = inBlocks(early);
  for (Byte &word : words)
    word.source = word.hasSource() ? node : word.source;
  return shuffle(spelledOut(words, wordBytes));
}

/// The first source block that each block wants goes in one register, the second in another.
int Router::blocksFirst(ByteMap wanted) {
  const int count = wanted.size() / blockBytes;
  SmallVector<ByteMap, 4> needs(count);
  size_t most = 0;
  for (const int at : seq<int>(wanted.size()))
    if (Byte &byte = wanted[at]; byte.hasSource()) {
      byte = {placeIn(needs[at / blockBytes], Byte{byte.source, byte.index / blockBytes}),
              at - at % blockBytes + byte.index % blockBytes};
      most = std::max(most, needs[at / blockBytes].size());
    }
  Sources joined;
  for (const size_t rank : seq(most)) {
    ByteMap blocks;
    for (const ByteMap &list : needs)
      blocks.push_back(rank < list.size() ? list[rank] : Byte());
    joined.push_back(join(std::move(blocks)));
  }
  for (Byte &byte : wanted)
    byte.source = byte.hasSource() ? joined[byte.source] : byte.source;
  return inBlocks(wanted);
}

/// Each block is made where its bytes are, and so is its like in all others, for another register.
int Router::blocksLast(const ByteMap &wanted) {
  ByteMap blocks;
  for (size_t first = 0; first < wanted.size(); first += blockBytes) {
    const auto bytes = ArrayRef(wanted).slice(first, blockBytes);
    const int block = blockOf(bytes);
    if (block == -2 || (block == -1 && is_contained(bytes, Byte::zero())))
      return -1;
    int size = blockBytes;
    for (const Byte &byte : bytes)
      size = byte.hasSource() ? std::clamp<int>(network_[byte.source].size, size, wanted.size())
                              : size;
    ByteMap alike;
    for (const int at : seq(size)) {
      const Byte byte = bytes[at % blockBytes];
      alike.push_back(byte.hasSource()
                          ? Byte{byte.source, at - at % blockBytes + byte.index % blockBytes}
                          : byte);
    }
    blocks.push_back(block < 0 ? Byte() : Byte{inBlocks(alike), block});
  }
  return join(std::move(blocks));
}

int Router::fromRegisters(ByteMap wanted) {
  for (const Byte &byte : ByteMap(wanted))
    if (byte.hasSource() && byte.index >= std::ssize(wanted))
      wanted.resize(bit_ceil<unsigned>(byte.index + 1));
  Cheapest best(network_);
  if (staysInBlocks(wanted)) {
    if (!best.consider(inBlocks(wanted)) && sourcesOf(wanted).size() > 1)
      best.consider(byPermutes(wanted));
    return best.node;
  }
  const Sources sources = sourcesOf(wanted);
  const bool areWhole =
      all_of(sources, [&](int source) { return network_[source].size >= std::ssize(wanted); });
  const bool areExact =
      none_of(sources, [&](int source) { return network_[source].bounds != Bounds(); });
  const bool usesOneBlock = none_of(drop_begin(wanted, blockBytes), std::mem_fn(&Byte::hasSource));
  if (best.consider(byPermutes(wanted)) ||
      (best.node >= 0 && areWhole && areExact && sources.size() <= 2 && !usesOneBlock))
    return best.node;
  best.consider(blocksFirst(wanted));
  best.consider(wordsLast(wanted));
  best.consider(blocksLast(wanted));
  best.consider(wordsFirst(wanted));
  return best.node;
}

/// Constant bytes are set at the end. If they are all alike, they may instead be one more source,
/// whose bytes are taken from the same places as their neighbours'.
int Router::withConstants(const ByteMap &wanted) {
  ByteMap rest = wanted;
  ByteMap constants = wanted;
  for (auto [byte, constant] : zip_equal(rest, constants)) {
    constant = byte.hasSource() ? Byte::zero() : byte;
    if (byte.isConstant())
      byte = byte.index == UINT8_MAX ? Byte() : Byte::zero();
  }
  Cheapest best(network_);
  best.consider(compute({Operation::Kind::Binary, Instruction::Or, 4},
                        {route(rest), network_.constant(constants)}, wanted.size()));
  const Byte only = *find_if(wanted, std::mem_fn(&Byte::isConstant));
  const Sources sources = sourcesOf(wanted);
  if (sources.size() % 2 == 0 ||
      any_of(wanted, [&](Byte byte) { return byte.isConstant() && byte != only; }) ||
      any_of(sources, [&](int source) { return network_[source].kind == Node::Kind::Memory; }))
    return best.node;
  const int filler = network_.constant(ByteMap(target_.vectorBits / 8, only));
  rest = wanted;
  for (size_t at = 0; at < rest.size(); ++at)
    if (rest[at].isConstant())
      rest[at] = {filler, rest[at ^ 1].hasSource() ? rest[at ^ 1].index : static_cast<int>(at)};
  best.consider(fromRegisters(rest));
  return best.node;
}

int Router::route(const ByteMap &wanted) {
  const Sources sources = sourcesOf(wanted);
  if (sources.empty())
    return network_.constant(wanted);
  if (any_of(wanted, [](Byte byte) { return byte.isConstant() && !byte.isZero(); }))
    return withConstants(wanted);
  Cheapest best(network_);
  if (none_of(sources, [&](int source) { return network_[source].kind == Node::Kind::Memory; })) {
    if (!best.consider(fromRegisters(wanted)))
      best.consider(byExtension(wanted));
    return best.node;
  }
  SmallVector<ByteMap, 3> tried;
  for (const Windows windows : {Windows::Grid, Windows::Tight, Windows::Blocks}) {
    const ByteMap fromLoads = loaded(wanted, windows);
    if (const size_t known = tried.size();
        std::cmp_equal(placeIn(tried, fromLoads), known) && best.consider(fromRegisters(fromLoads)))
      return best.node;
    if (windows == Windows::Grid)
      best.consider(byExtension(wanted));
  }
  return best.node;
}

} // namespace lanewise::vectorize::bytes
