// A row starts from the result of the last, so none can start early.
// args: n=70; l[n*n]=rand(0.,.02); x[n+1]
// refuse: recurrence
#include <stddef.h>
#include <stdint.h>

void start_needs_last_row(int n, const float *restrict l, float *restrict x) {
  for (long i = 0; i < n; i++) {
    float s = x[i];
    for (long j = 0; j < i; j++)
      s -= l[i * n + j] * x[j];
    x[i + 1] = s;
  }
}
