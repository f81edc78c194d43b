// Arithmetic over the bands of an image, by a formula such as "(b[1] - b[0]) / (b[1] + b[0])".
#include <lanewise/lanewise.hpp>

#include <array>
#include <iostream>
#include <vector>

namespace {

constexpr std::string_view source = R"(
#include <math.h>
#include <stddef.h>
#include <stdint.h>

void band_math(size_t pixels, const uint16_t *const bands[BANDS], float *restrict out) {
  for (size_t i = 0; i < pixels; i++) {
    float b[BANDS];
    for (int band = 0; band < BANDS; band++)
      b[band] = bands[band][i];
    out[i] = FORMULA;
  }
}
)";

} // namespace

int main(int argc, char **argv) try {
  const std::string formula = argc > 1 ? argv[1] : "(b[1] - b[0]) / (b[1] + b[0])";
  const std::vector<std::uint16_t> red(std::size_t{640} * 480, 1000);
  const std::vector<std::uint16_t> infrared(red.size(), 3000);
  const std::array bands{red.data(), infrared.data()};

  const lanewise::Module module =
      lanewise::Engine().compile(source, {{"define", "BANDS=" + std::to_string(bands.size())},
                                          {"define", "FORMULA=" + formula}});
  const auto kernel = module.function<void(std::size_t, const std::uint16_t *const *, float *)>();
  std::vector<float> out(red.size());
  kernel(out.size(), bands.data(), out.data());
  std::cout << out.back() << ", in " << module.report().loops.front().width << " lanes\n";
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
