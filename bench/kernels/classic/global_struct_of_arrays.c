// Global arrays: members of one struct, with a length that no width divides.
// args: x[1999]; out[1999]
// gets: znver4 x86-64-v3: vectorized, reversed access

enum { Size = 1999 };
struct {
  double low[Size], high[Size];
} bounds;

void global_struct_of_arrays(const double *x, double *out) {
  for (int i = 0; i < Size; i++) {
    bounds.low[i] = x[i] - 1;
    bounds.high[i] = x[i] * x[i] + 1;
  }
  for (int i = 0; i < Size; i++)
    out[i] = bounds.high[i] - bounds.low[Size - 1 - i];
}
