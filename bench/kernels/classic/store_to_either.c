// Control flow: a pointer selects the array that is written.
// args: n=4000; x[n]; gains[n]; losses[n]

void store_to_either(int n, const float *restrict x, float *restrict gains,
                     float *restrict losses) {
  for (int i = 0; i < n; i++) {
    float *book = x[i] > 0 ? gains : losses;
    book[i] += x[i];
  }
}
