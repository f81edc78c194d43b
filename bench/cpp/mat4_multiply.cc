// std::array
#include <array>

using Matrix = std::array<std::array<float, 4>, 4>;

void mat4_multiply(const Matrix &__restrict a, const Matrix &__restrict b, Matrix &__restrict c) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      c[i][j] = a[i][0] * b[0][j] + a[i][1] * b[1][j] + a[i][2] * b[2][j] + a[i][3] * b[3][j];
}
