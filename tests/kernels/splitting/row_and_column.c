// A flat index is taken apart into a row and a column.
// args: n=1100; width=70; x[n]; gain[n//70+1]; bias[70]; out[n]
// expect: split range

void row_and_column(int n, int width, const float *x, const float *gain, const float *bias,
                    float *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = x[i] * gain[i / width] + bias[i % width];
}
