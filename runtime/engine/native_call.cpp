// libffi has no halves and no 128-bit integers. So the arguments are put in their places here, by
// the rules of the System V ABI for x86-64, and libffi gets a call of plain words that fill those
// places:
//
//     f(_Float16 h, __int128 w)  =>  f(w.low, w.high, 0, 0, 0, 0,  h, 0, 0, 0, 0, 0, 0, 0,
//     stack...)
#include "runtime/engine/native_call.hpp"

#include "support/stopwatch.hpp"

#include <algorithm>
#include <ffi.h>
#include <stdexcept>

namespace lanewise {
namespace {

constexpr std::size_t integerRegisters = 6;
constexpr std::size_t floatRegisters = 8;

bool usesFloatRegisters(Kind kind) { return isFloat(partOf(kind)); }

std::size_t wordsIn(Kind kind) { return isWide(kind) || kind == Kind::Complex128 ? 2 : 1; }

/// A kernel may count on its caller to have extended a short integer. The slot has zeros there.
Slot extended(Kind kind, Slot slot) {
  if (kind == Kind::Int8)
    return {static_cast<std::uint64_t>(static_cast<std::int8_t>(slot[0]))};
  return kind == Kind::Int16 ? Slot{static_cast<std::uint64_t>(static_cast<std::int16_t>(slot[0]))}
                             : slot;
}

/// The integer registers, the float registers, and then the stack.
std::vector<std::uint64_t> placeArguments(const NativeCall &call) {
  constexpr std::size_t registers = integerRegisters + floatRegisters;
  std::vector<std::uint64_t> words(registers);
  std::size_t nextInteger = 0;
  std::size_t nextFloat = integerRegisters;
  for (std::size_t position = 0; position < call.kinds.size(); ++position) {
    const Kind kind = call.kinds[position];
    const Slot slot = extended(kind, call.slots[position]);
    const std::size_t count = wordsIn(kind);
    std::size_t &next = usesFloatRegisters(kind) ? nextFloat : nextInteger;
    if (next + count <= (usesFloatRegisters(kind) ? registers : integerRegisters)) {
      std::copy_n(slot.begin(), count, &words[next]);
      next += count;
      continue;
    }
    // An argument is never split, and on the stack it keeps its alignment.
    if (isWide(kind) && (words.size() - registers) % 2 != 0)
      words.push_back(0);
    words.insert(words.end(), slot.begin(), slot.begin() + count);
  }
  return words;
}

} // namespace

NativeCall::NativeCall(const Signature &signature, std::vector<Slot> slots)
    : result(signature.result.kind), slots(std::move(slots)) {
  for (const Parameter &parameter : signature.parameters)
    kinds.push_back(parameter.type.indirection ? Kind::UInt64 : parameter.type.kind);
}

NativeCall::Outcome NativeCall::invoke(void *entry) const {
  std::vector<std::uint64_t> words = placeArguments(*this);
  std::vector<ffi_type *> types(words.size(), &ffi_type_uint64);
  std::fill_n(&types[integerRegisters], floatRegisters, &ffi_type_double);
  std::vector<void *> addresses(words.size());
  std::ranges::transform(words, addresses.begin(), [](std::uint64_t &word) { return &word; });
  // Any result lies in the first one or two registers of its class.
  ffi_type *word = usesFloatRegisters(result) ? &ffi_type_double : &ffi_type_uint64;
  std::array<ffi_type *, 3> members{word, word, nullptr};
  ffi_type pair{0, 0, FFI_TYPE_STRUCT, members.data()};
  ffi_cif interface;
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, types.size(), &pair, types.data()) != FFI_OK)
    throw std::logic_error("libffi cannot call the kernel");
  Slot returned{};
  const Stopwatch watch;
  ffi_call(&interface, FFI_FN(entry), &returned, addresses.data());
  return {returned, watch.elapsed()};
}

} // namespace lanewise
