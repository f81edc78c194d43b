// Runs IR by its definition. Native execution gives poison some value, which hides wrong flags.
#pragma once

#include "tests/property/lanes.hpp"

#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace lanewise::property {

struct Byte {
  /// Nothing for poison.
  std::optional<std::uint8_t> value;
  bool isRead = false;
  bool isWritten = false;
};

struct Run {
  std::vector<Byte> memory;
  Lanes result;
  /// Why the behaviour is undefined; empty if it is not.
  std::string fault;
  /// If so, other results are right too.
  bool frozePoison = false;
};

/// A pointer is a position in `memory`.
Run evaluate(const llvm::Function &function, llvm::ArrayRef<Lanes> arguments,
             std::vector<Byte> memory);

Lane readLane(llvm::ArrayRef<Byte> memory, std::size_t position, unsigned bits);
void writeLane(llvm::MutableArrayRef<Byte> memory, std::size_t position, unsigned bits,
               const Lane &lane);

} // namespace lanewise::property
