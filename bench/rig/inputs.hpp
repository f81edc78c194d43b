// The values for one call of a kernel, before they have addresses.
#pragma once

#include "bench/rig/kernel_file.hpp"

#include <lanewise/signature.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lanewise::rig {

struct Buffer {
  std::string name;
  Kind kind = Kind::Void;
  bool writable = false;
  std::vector<std::byte> bytes;
};

struct Argument {
  /// The index of the buffer that a pointer points into.
  std::optional<std::size_t> buffer;
  /// A pointer's offset in bytes, or a number's bit pattern.
  std::uint64_t bits = 0;
};

struct Inputs {
  /// The value of `n`, or 0 if the file has none.
  std::size_t n = 0;
  std::vector<Buffer> buffers;
  /// One for each parameter.
  std::vector<Argument> arguments;
};

/// Evaluates the file's clauses, with `n` in place of the file's own size if it is given. The same
/// arguments always give the same values. Throws `std::runtime_error` if the clauses do not fit.
Inputs makeInputs(const KernelFile &file, const Signature &signature,
                  std::optional<std::size_t> n = {}, unsigned seed = 0);

/// Moves parameter `writer`'s array into the buffer of parameter `other`'s, so that it starts
/// `shift` bytes after that one. Where they overlap, `other` keeps its values.
Inputs overlap(Inputs inputs, std::size_t writer, std::size_t other, std::ptrdiff_t shift);

/// The number of that kind at `address`.
Number load(Kind kind, const void *address);

} // namespace lanewise::rig
