// Global arrays: passes of a fixed length over aligned arrays.
// args: x[2048]; out[2048]
// gets: znver4: vectorized, previous value
// gets: x86-64-v3: vectorized

enum { Size = 2048 };
_Alignas(64) float squares[Size], slopes[Size];

void global_vectors(const float *restrict x, float *restrict out) {
  for (int i = 0; i < Size; i++)
    squares[i] = x[i] * x[i];
  for (int i = 0; i < Size - 1; i++)
    slopes[i] = squares[i + 1] - squares[i];
  for (int i = 0; i < Size; i++)
    out[i] = slopes[i] * squares[i];
}
