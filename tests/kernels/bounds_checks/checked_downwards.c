// A signed index runs down, and is checked at both ends. It goes below zero from n=32 on.
// args: n=60; taps=5; top=34; x[top+1]; w[taps]; y[n]
// expect: bounds guard

int checked_downwards(int n, int taps, int top, const float *restrict x, const float *restrict w,
                      float *restrict y) {
  for (int i = 0; i < n; i++) {
    float total = 0;
    for (int k = 0; k < taps; k++) {
      const int at = top - i - k;
      if (at < 0 || at > top)
        return at;
      total += x[at] * w[k];
    }
    y[i] = total;
  }
  return 0;
}
