// The arguments are put in their places here, by the rules of the System V ABI for x86-64. Every
// kernel is then called as a function of plain words that fill those places:
//
//     f(_Float16 h, __int128 w)  =>  f(w.low, w.high, 0, 0, 0, 0,  h, 0, 0, 0, 0, 0, 0, 0,  stack)
//
// libffi has no halves and no 128-bit integers, and takes longer than a short kernel does.
#include "runtime/engine/native_call.hpp"

#include "support/stopwatch.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lanewise {
namespace {

constexpr std::size_t integerRegisters = 6;

bool usesFloatRegisters(Kind kind) { return isFloat(partOf(kind)); }

std::size_t wordsIn(Kind kind) {
  return isWide(kind) || kind == Kind::Complex128 || kind == Kind::Record ? 2 : 1;
}

/// A kernel may count on its caller to have extended a short integer. The slot has zeros there.
Slot extended(Kind kind, Slot slot) {
  if (kind == Kind::Int8)
    return {static_cast<std::uint64_t>(static_cast<std::int8_t>(slot[0]))};
  return kind == Kind::Int16 ? Slot{static_cast<std::uint64_t>(static_cast<std::int16_t>(slot[0]))}
                             : slot;
}

using Word = std::uint64_t;

/// Any result lies in the first one or two registers of its class. A large struct is passed on the
/// stack, just where the arguments that follow the registers go.
template <typename Part, std::size_t stackWords>
Slot callAs(void *entry, std::span<const Word> in) {
  struct Pair {
    Part first, second;
  };
  std::array<Word, stackWords> stack;
  std::copy_n(&in[registerWords],
              registerWords + stackWords == leastWords ? stackWords : in.size() - registerWords,
              stack.begin());
  const auto real = [&](std::size_t index) {
    return std::bit_cast<double>(in[integerRegisters + index]);
  };
  using Prototype = Pair(Word, Word, Word, Word, Word, Word, double, double, double, double, double,
                         double, double, double, std::array<Word, stackWords>);
  return std::bit_cast<Slot>(reinterpret_cast<Prototype *>(entry)(
      in[0], in[1], in[2], in[3], in[4], in[5], real(0), real(1), real(2), real(3), real(4),
      real(5), real(6), real(7), stack));
}

template <typename Part> Slot callAs(void *entry, std::span<const Word> words) {
  return words.size() == leastWords ? callAs<Part, leastWords - registerWords>(entry, words)
                                    : callAs<Part, 3 * maxParameters>(entry, words);
}

} // namespace

Slot callWithWords(void *entry, std::span<const Word> words, Kind result) {
  return usesFloatRegisters(result) ? callAs<double>(entry, words) : callAs<Word>(entry, words);
}

NativeCall::NativeCall(const Signature &signature, std::vector<Slot> slots)
    : result(signature.result.kind), slots(std::move(slots)) {
  for (const Parameter &parameter : signature.parameters) {
    const Kind pointer = parameter.type.isSpan() ? Kind::Record : Kind::UInt64;
    kinds.push_back(parameter.type.indirection ? pointer : parameter.type.kind);
  }
}

std::vector<std::size_t> NativeCall::places() const {
  std::vector<std::size_t> places;
  std::size_t nextInteger = 0;
  std::size_t nextFloat = integerRegisters;
  std::size_t nextOnStack = registerWords;
  for (const Kind kind : kinds) {
    const std::size_t count = wordsIn(kind);
    std::size_t *next = usesFloatRegisters(kind) ? &nextFloat : &nextInteger;
    // An argument is never split, and on the stack it keeps its alignment.
    if (*next + count > (usesFloatRegisters(kind) ? registerWords : integerRegisters)) {
      nextOnStack += isWide(kind) ? (nextOnStack - registerWords) % 2 : 0;
      next = &nextOnStack;
    }
    places.push_back(std::exchange(*next, *next + count));
  }
  places.push_back(std::max(nextOnStack, leastWords));
  return places;
}

NativeCall::Outcome NativeCall::invoke(void *entry) const {
  const std::vector<std::size_t> firstWords = places();
  std::vector<Word> words(firstWords.back());
  for (std::size_t position = 0; position < kinds.size(); ++position)
    std::copy_n(extended(kinds[position], slots[position]).begin(), wordsIn(kinds[position]),
                &words[firstWords[position]]);
  const Stopwatch watch;
  const Slot returned = callWithWords(entry, words, result);
  return {returned, watch.elapsed()};
}

} // namespace lanewise
