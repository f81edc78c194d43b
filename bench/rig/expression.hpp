// The expressions in a kernel file's `// args:` line: a subset of Python, with Python's meaning.
#pragma once

#include <functional>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace lanewise::rig {

/// Wide enough for every signed and unsigned C integer.
using Integer = __int128;
using Number = std::variant<Integer, double>;

double toDouble(Number number);
/// Throws `std::runtime_error` for a float.
Integer toInteger(Number number);

struct Scope {
  std::map<std::string, Number, std::less<>> scalars;
  std::map<std::string, std::vector<Number>, std::less<>> arrays;
  std::mt19937_64 &random;
};

/// Throws `std::runtime_error` for an unknown name, a bad index or a division by zero.
using Expression = std::function<Number(Scope &)>;

/// Throws `std::runtime_error` for text outside the subset that docs/testing.md lists.
Expression parseExpression(std::string_view text);

} // namespace lanewise::rig
