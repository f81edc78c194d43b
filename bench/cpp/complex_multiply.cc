// std::complex
#include <complex>

void complex_multiply(std::size_t n, const float *__restrict a, const float *__restrict b,
                      float *__restrict out) {
  using Number = std::complex<float>;
  const auto *p = reinterpret_cast<const Number *>(a);
  const auto *q = reinterpret_cast<const Number *>(b);
  auto *products = reinterpret_cast<Number *>(out);
  // As in the C form, no infinity is recovered from a NaN.
  for (std::size_t i = 0; i < n; i++)
    products[i] = {p[i].real() * q[i].real() - p[i].imag() * q[i].imag(),
                   p[i].real() * q[i].imag() + p[i].imag() * q[i].real()};
}
