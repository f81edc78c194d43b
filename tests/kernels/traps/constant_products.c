// On a CPU without FMA these round twice, also where unrolling makes the operands constants.
// args: n=64; x[n]

void constant_products(int n, float *x) {
  for (int i = 0; i < n; i++)
    x[i] = (float)(i & 3) * 0.1f - 0.3f;
}
