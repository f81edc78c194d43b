// What the generators of random graphs share: dice, types, and lane-wise operations as text.
#pragma once

#include "bench/graphs/graphs.hpp"

#include <fmt/format.h>

#include <functional>
#include <random>
#include <vector>

namespace lanewise::graphs {

/// A value's name or a constant, without its type.
using Operand = std::string;

class Writer {
public:
  Writer(std::uint32_t seed, bool hasHazards);

  /// The standard's distributions differ between libraries, and its engines do not.
  unsigned below(std::size_t limit) { return random_() % limit; }
  bool oneIn(unsigned times) { return below(times) == 0; }
  template <typename T> T pick(const std::vector<T> &choices) {
    return choices[below(choices.size())];
  }

  /// The type of `lanes` lanes, or a scalar for zero.
  std::string typeOf(unsigned lanes) const { return shaped(lane, lanes); }
  static std::string shaped(const std::string &lane, unsigned lanes);
  static Operand vectorOf(const std::string &lane, unsigned lanes,
                          const std::function<Operand(unsigned)> &element);
  Operand constant(unsigned lanes);

  Operand define(const std::string &instruction);
  void append(const std::string &line) { body_ += line + '\n'; }
  Operand load(unsigned lanes, unsigned element);
  void store(const Operand &value, unsigned lanes, unsigned element);

  /// Operations that are near in number are ones that a vectorizer may want to join.
  static constexpr unsigned operations = 20;
  /// A lane-wise operation, which may ignore `right`.
  Operand apply(unsigned operation, unsigned lanes, const Operand &left, const Operand &right);
  Operand negate(unsigned lanes, const Operand &value);

  Graph finish(bool mayOverlap) const;

  bool hasHazards;
  bool isFloat = false;
  unsigned bits = 0;
  std::string lane;

private:
  Operand applyToFloats(unsigned operation, unsigned lanes, const Operand &left,
                        const Operand &right);
  Operand applyToIntegers(unsigned operation, unsigned lanes, const Operand &left,
                          const Operand &right);
  Operand call(const std::string &intrinsic, unsigned lanes, const std::vector<Operand> &operands,
               const char *more = "");
  Operand choose(const std::string &comparison, unsigned lanes, const Operand &left,
                 const Operand &right);
  Operand smallConstant(unsigned lanes, int low, int high);
  std::string flag(const char *name);
  Operand address(const char *array, unsigned element);

  std::mt19937 random_;
  std::string body_;
  unsigned values_ = 0;
};

} // namespace lanewise::graphs
