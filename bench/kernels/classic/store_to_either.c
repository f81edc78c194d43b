// Control flow: a pointer selects the array that is written.
// args: n=4000; x[n]; gains[n]; losses[n]
// gets: znver4: vectorized, masked store
// gets: x86-64-v3: scalar

void store_to_either(int n, const float *restrict x, float *restrict gains,
                     float *restrict losses) {
  for (int i = 0; i < n; i++) {
    float *book = x[i] > 0 ? gains : losses;
    book[i] += x[i];
  }
}
