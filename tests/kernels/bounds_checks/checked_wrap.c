// From n=15 on the index wraps, so its first and last values say nothing of those between.
// args: n=60; m=4; first=5; forbidden=4100000000; x[n+m]; y[n]
// expect: bounds guard

unsigned checked_wrap(unsigned n, unsigned m, unsigned first, unsigned forbidden,
                      const float *restrict x, float *restrict y) {
  for (unsigned i = 0; i < n; i++) {
    float total = 0;
    for (unsigned j = 0; j < m; j++) {
      if (first + (i + j) * 0x0fffffffU >= forbidden)
        return i;
      total += x[(unsigned long)i + j];
    }
    y[i] = total;
  }
  return 0;
}
