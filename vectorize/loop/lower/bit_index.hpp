// Recognizes bit i of a bitmap, where i counts up: `words[i / 64]` together with `i % 64`.
//
// On a little-endian CPU, bit i of an array of words is bit i of its bytes, whatever the word size.
// Bytes may also be filled from their highest bit.
#pragma once

#include "vectorize/loop/lower/step.hpp"

namespace lanewise::vectorize {

class BitIndex {
public:
  /// For an access to the word that holds the bit, in a step that covers whole bytes.
  static std::optional<BitIndex> of(Step &step, const Recipe *access);

  unsigned wordBits() const { return wordBits_; }
  // The first of these three to succeed fixes the order of the bits.
  /// Whether `amount` is the bit's number within its word.
  bool isNumber(Recipe *amount);
  /// Whether `value` has just the bit set.
  bool isBit(Recipe *value);
  /// Whether `value` has just the bit clear.
  bool isHole(Recipe *value);

  /// The bit of lane zero, as an index.
  Recipe *first() const;
  bool startsAtMultipleOf(unsigned bits) const;
  Recipe *byteOf(unsigned lane) const;
  /// Turns bytes as they are in memory into one bit for each lane, or back.
  Recipe *inLaneOrder(Recipe *bytes) const;

private:
  BitIndex(Step &step, Address address, Recipe *position, unsigned wordBits)
      : step_(step), address_(std::move(address)), position_(position), wordBits_(wordBits) {}

  /// Whether the counter's low bits are the position's, or with `isInverted` their opposite.
  bool follows(const Recipe *counter, bool isInverted) const;
  bool isNumber(Recipe *amount, bool isInverted);
  bool settleOrder(bool isHighFirst);

  Step &step_;
  Address address_;
  Recipe *position_;
  unsigned wordBits_;
  std::optional<bool> isHighFirst_;
};

/// `value` without extensions, and without truncations that keep a byte or more.
Recipe *unresized(Recipe *value);

} // namespace lanewise::vectorize
