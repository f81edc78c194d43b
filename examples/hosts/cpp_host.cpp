// Embeds Lanewise in C++: compiles a kernel, calls it natively and by name, and handles an error.
#include <lanewise/lanewise.hpp>

#include <iostream>
#include <vector>

namespace {

constexpr std::string_view source = R"(
#include <stddef.h>
void saxpy(size_t n, float a, const float x[n], float y[n]) {
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
)";

void print(const char *label, std::span<const float> values) {
  std::cout << label << ':';
  for (const float value : values)
    std::cout << ' ' << value;
  std::cout << '\n';
}

void demonstrate() {
  const lanewise::Engine engine;
  const lanewise::Module module = engine.compile(source);
  const std::vector<float> x{1, 2, 3};
  std::vector<float> y{4, 5, 6};

  // The type is checked here, once. The call is a bare indirect call.
  const auto saxpy = module.function<void(size_t, float, const float *, float *)>("saxpy");
  saxpy(x.size(), 2, x.data(), y.data());
  print("typed", y);

  // By name, n is inferred from x, and y starts as zeros.
  const auto call = module.call("saxpy", {{"a", 10}, {"x", lanewise::Array::view(x)}});
  print("by name", call.outputs.at("y").elements<float>());

  try {
    module.call("saxpy", {{"n", 4}, {"a", 10}, {"x", lanewise::Array::view(x)}});
  } catch (const lanewise::Error &error) {
    std::cout << nameOf(error.code()) << ": " << error.what() << '\n';
  }

  for (const lanewise::LoopReport &loop : module.report().loops)
    std::cout << "line " << loop.line << ": "
              << (loop.vectorized ? std::to_string(loop.width) + " lanes" : loop.reason) << '\n';
}

} // namespace

int main() {
  try {
    demonstrate();
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
