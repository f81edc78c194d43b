#include "bench/rig/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <limits>
#include <regex>
#include <span>
#include <stdexcept>

namespace lanewise::rig {

double toDouble(Number number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

Integer toInteger(Number number) {
  if (const auto *integer = std::get_if<Integer>(&number))
    return *integer;
  throw std::runtime_error(fmt::format("{} is a float where an integer is needed; use int(...)",
                                       std::get<double>(number)));
}

namespace {

bool isFloat(Number number) { return std::holds_alternative<double>(number); }
bool isTrue(Number number) { return toDouble(number) != 0; }

template <typename Operation> Number arithmetic(Number a, Number b) {
  if (isFloat(a) || isFloat(b))
    return Operation{}(toDouble(a), toDouble(b));
  return Operation{}(toInteger(a), toInteger(b));
}

template <typename Relation> Number comparison(Number a, Number b) {
  return Integer{isFloat(a) || isFloat(b) ? Relation{}(toDouble(a), toDouble(b))
                                          : Relation{}(toInteger(a), toInteger(b))};
}

template <typename Operation> Number bitwise(Number a, Number b) {
  return Operation{}(toInteger(a), toInteger(b));
}

Number divisor(Number number) {
  if (!isTrue(number))
    throw std::runtime_error("division by zero");
  return number;
}

Number divide(Number a, Number b) { return toDouble(a) / toDouble(divisor(b)); }

Number modulo(Number a, Number b) {
  const Integer modulus = toInteger(divisor(b));
  return (toInteger(a) % modulus + modulus) % modulus;
}

Number floorDivide(Number a, Number b) {
  const Integer multiple = toInteger(a) - toInteger(modulo(a, b));
  return multiple / toInteger(b);
}

Number power(Number base, Number exponent) {
  const double estimate = std::pow(toDouble(base), toDouble(exponent));
  if (isFloat(base) || isFloat(exponent) || toInteger(exponent) < 0)
    return estimate;
  if (std::abs(estimate) > 0x1p126)
    throw std::runtime_error("an integer is past 2**126");
  Integer product = 1;
  for (Integer left = toInteger(exponent); left > 0; --left)
    product *= toInteger(base);
  return product;
}

Number shiftLeft(Number a, Number b) { return toInteger(a) * toInteger(power(Integer{2}, b)); }
Number shiftRight(Number a, Number b) { return floorDivide(a, power(Integer{2}, b)); }
Number negate(Number a) {
  return std::visit([](auto value) { return Number{-value}; }, a);
}

struct Operator {
  std::string_view token;
  int precedence;
  Number (*apply)(Number, Number);
};

constexpr int comparisonPrecedence = 1;
constexpr auto operators = std::to_array<Operator>({
    {"==", 1, comparison<std::equal_to<>>},
    {"!=", 1, comparison<std::not_equal_to<>>},
    {"<", 1, comparison<std::less<>>},
    {"<=", 1, comparison<std::less_equal<>>},
    {">", 1, comparison<std::greater<>>},
    {">=", 1, comparison<std::greater_equal<>>},
    {"|", 2, bitwise<std::bit_or<>>},
    {"^", 3, bitwise<std::bit_xor<>>},
    {"&", 4, bitwise<std::bit_and<>>},
    {"<<", 5, shiftLeft},
    {">>", 5, shiftRight},
    {"+", 6, arithmetic<std::plus<>>},
    {"-", 6, arithmetic<std::minus<>>},
    {"*", 7, arithmetic<std::multiplies<>>},
    {"/", 7, divide},
    {"//", 7, floorDivide},
    {"%", 7, modulo},
});

// The standard distributions differ between libraries, and a failure must repeat everywhere.
Number draw(Scope &scope, Number low, Number high) {
  const std::uint64_t bits = scope.random();
  if (isFloat(low))
    return toDouble(low) + (toDouble(high) - toDouble(low)) * std::ldexp(bits >> 11U, -53);
  if (toInteger(high) < toInteger(low))
    throw std::runtime_error("rand(low,high) has low above high");
  return toInteger(low) + bits % (toInteger(high) - toInteger(low) + 1);
}

Number call(std::string_view name, std::span<const Number> arguments, Scope &scope) {
  constexpr std::string_view prose = "the quick brown fox, 42 Lazy dogs\nand 7 jugs of Ale. ";
  const auto less = [](Number a, Number b) { return isTrue(comparison<std::less<>>(a, b)); };
  const std::size_t count = arguments.size();
  if (name == "rand" && count == 2)
    return draw(scope, arguments[0], arguments[1]);
  if (name == "pick" && count >= 1)
    return arguments[scope.random() % count];
  if (name == "prose" && count == 0)
    return Integer{prose[scope.random() % prose.size()]};
  if (name == "min" && count >= 2)
    return std::ranges::min(arguments, less);
  if (name == "max" && count >= 2)
    return std::ranges::max(arguments, less);
  if (name == "abs" && count == 1)
    return toDouble(arguments[0]) < 0 ? negate(arguments[0]) : arguments[0];
  if (name == "int" && count == 1)
    return std::visit([](auto value) { return static_cast<Integer>(value); }, arguments[0]);
  if (name == "float" && count == 1)
    return toDouble(arguments[0]);
  throw std::runtime_error(fmt::format("there is no function {} of {} arguments", name, count));
}

template <typename Element> const Element &at(const std::vector<Element> &elements, Number index) {
  const Integer size = elements.size();
  const Integer position = toInteger(index);
  if (position < -size || position >= size)
    throw std::runtime_error(fmt::format("index {} is outside {} elements", position, size));
  return elements[(position + size) % size];
}

template <typename Map> const auto &lookUp(const Map &map, const std::string &name) {
  const auto found = map.find(name);
  if (found == map.end())
    throw std::runtime_error(fmt::format("no earlier clause gives {}", name));
  return found->second;
}

Expression constant(Number value) {
  return [value](Scope &) { return value; };
}

/// Recursive descent, with one method for each level of precedence.
class Parser {
public:
  explicit Parser(std::string_view text) {
    static const std::regex token(
        R"(0x[\da-fA-F]+|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|\w+|\*\*|//|<<|>>|[<>=!]=|\S)");
    for (std::cregex_iterator match(text.begin(), text.end(), token), end; match != end; ++match)
      tokens_.push_back(match->str());
    tokens_.emplace_back();
  }

  Expression whole() {
    Expression expression = conditional();
    if (!peek().empty())
      reject("the end");
    return expression;
  }

private:
  const std::string &peek() const { return tokens_[next_]; }

  bool accept(std::string_view token) {
    const bool found = peek() == token;
    next_ += found;
    return found;
  }

  [[noreturn]] void reject(std::string_view wanted) const {
    throw std::runtime_error(fmt::format("expected {} but found '{}'", wanted, peek()));
  }

  void expect(std::string_view token) {
    if (!accept(token))
      reject(fmt::format("'{}'", token));
  }

  Expression conditional() {
    Expression yes = disjunction();
    if (!accept("if"))
      return yes;
    Expression test = disjunction();
    expect("else");
    return [yes, test, no = conditional()](Scope &scope) {
      return isTrue(test(scope)) ? yes(scope) : no(scope);
    };
  }

  static Expression shortCircuit(const Expression &left, bool decisive, const Expression &right) {
    return [=](Scope &scope) {
      const Number first = left(scope);
      return isTrue(first) == decisive ? first : right(scope);
    };
  }

  Expression disjunction() {
    Expression left = conjunction();
    return accept("or") ? shortCircuit(left, true, disjunction()) : left;
  }

  Expression conjunction() {
    Expression left = inversion();
    return accept("and") ? shortCircuit(left, false, conjunction()) : left;
  }

  Expression inversion() {
    if (!accept("not"))
      return binary(comparisonPrecedence);
    return [operand = inversion()](Scope &scope) { return Integer{!isTrue(operand(scope))}; };
  }

  static Expression combine(const Expression &left, Number (*apply)(Number, Number),
                            const Expression &right) {
    return [=](Scope &scope) {
      const Number first = left(scope);
      return apply(first, right(scope));
    };
  }

  Expression binary(int lowest) {
    Expression left = unary();
    for (bool compared = false;;) {
      const auto *found = std::ranges::find(operators, peek(), &Operator::token);
      if (found == operators.end() || found->precedence < lowest)
        return left;
      if (compared)
        reject("'and' between two comparisons");
      compared = found->precedence == comparisonPrecedence;
      ++next_;
      left = combine(left, found->apply, binary(found->precedence + 1));
    }
  }

  Expression unary() {
    if (accept("-"))
      return [operand = unary()](Scope &scope) { return negate(operand(scope)); };
    if (accept("~"))
      return [operand = unary()](Scope &scope) { return ~toInteger(operand(scope)); };
    Expression base = primary();
    return accept("**") ? combine(base, power, unary()) : base;
  }

  /// The expressions up to and including the closing parenthesis.
  std::vector<Expression> list() {
    std::vector<Expression> items;
    while (!accept(")")) {
      if (!items.empty())
        expect(",");
      items.push_back(conditional());
    }
    return items;
  }

  Expression subscript() {
    Expression index = conditional();
    expect("]");
    return index;
  }

  Expression primary() {
    if (accept("(")) {
      std::vector<Expression> items = list();
      if (items.size() == 1)
        return items[0];
      expect("[");
      return [items, index = subscript()](Scope &scope) { return at(items, index(scope))(scope); };
    }
    const std::string token = peek();
    const unsigned char first = token[0];
    if (!std::isalnum(first) && first != '_' && (first != '.' || token == "."))
      reject("a number, a name or '('");
    ++next_;
    if (std::isalpha(first) || first == '_')
      return named(token);
    if (token.starts_with("0x") || token.find_first_of(".e") == std::string::npos)
      return constant(Integer{std::stoull(token, nullptr, 0)});
    return constant(std::stod(token));
  }

  Expression named(const std::string &name) {
    if (accept("("))
      return [name, items = list()](Scope &scope) {
        std::vector<Number> arguments;
        arguments.reserve(items.size());
        for (const Expression &item : items)
          arguments.push_back(item(scope));
        return call(name, arguments, scope);
      };
    if (accept("["))
      return [name, index = subscript()](Scope &scope) {
        return at(lookUp(scope.arrays, name), index(scope));
      };
    if (name == "nan")
      return constant(std::numeric_limits<double>::quiet_NaN());
    if (name == "inf")
      return constant(std::numeric_limits<double>::infinity());
    return [name](Scope &scope) { return lookUp(scope.scalars, name); };
  }

  /// The last token is empty.
  std::vector<std::string> tokens_;
  std::size_t next_ = 0;
};

} // namespace

Expression parseExpression(std::string_view text) { return Parser(text).whole(); }

} // namespace lanewise::rig
