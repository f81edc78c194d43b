// A period that divides no vector width.
// args: n=1100; gain[3]; x[n]
// expect: periodic index, table in registers
// chosen: znver4 x86-64-v3

void period_of_three(int n, const float *restrict gain, float *restrict x) {
  for (int i = 0; i < n; i++)
    x[i] *= gain[i % 3];
}
