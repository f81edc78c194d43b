// A query engine's core: it writes one loop for a filter and an aggregate that it learns at run
// time.
#include <lanewise/lanewise.hpp>

#include <iostream>
#include <numeric>
#include <vector>

namespace {

/// A column, a number, or an operator and its two operands, as a query's parser would give them.
struct Expression {
  std::string text;
  std::vector<Expression> operands;
};

Expression column(const std::string &name) { return {name + "[i]", {}}; }
Expression number(long value) { return {std::to_string(value), {}}; }
Expression apply(Expression left, std::string operation, Expression right) {
  return {std::move(operation), {std::move(left), std::move(right)}};
}

std::string toC(const Expression &expression) {
  const auto &[text, operands] = expression;
  return operands.empty() ? text
                          : "(" + toC(operands[0]) + " " + text + " " + toC(operands[1]) + ")";
}

/// SELECT SUM(value) WHERE filter
std::string sumWhere(const lanewise::Arguments &table, const Expression &value,
                     const Expression &filter) {
  std::string source = "#include <stdint.h>\nint64_t query(int64_t rows";
  for (const auto &[name, data] : table)
    source.append(", const ")
        .append(nameOf(std::get<lanewise::Array>(data).kind()))
        .append("_t " + name + "[rows]");
  return source + ") {\n  int64_t sum = 0;\n  for (int64_t i = 0; i < rows; i++)\n    if (" +
         toC(filter) + ")\n      sum += " + toC(value) + ";\n  return sum;\n}\n";
}

} // namespace

int main() try {
  std::vector<std::int64_t> price(10'000);
  std::vector<std::int32_t> quantity(price.size());
  std::iota(price.begin(), price.end(), 0);
  for (std::size_t row = 0; row < price.size(); ++row)
    quantity[row] = static_cast<std::int32_t>(row % 50);
  const lanewise::Arguments table{{"price", lanewise::Array::view(price)},
                                  {"quantity", lanewise::Array::view(quantity)}};

  const Expression filter = apply(apply(column("quantity"), "<", number(24)), "&",
                                  apply(column("price"), ">=", number(500)));
  const std::string source =
      sumWhere(table, apply(column("price"), "*", column("quantity")), filter);
  // A query that comes again is not compiled again.
  const lanewise::Engine engine({{"cache", "memory"}});
  for (int round = 0; round < 2; ++round) {
    const lanewise::Module module = engine.compile(source);
    std::cout << std::get<std::int64_t>(module.call("query", table).result)
              << (module.report().timings.cached ? " from the cache\n" : " compiled\n");
  }
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
