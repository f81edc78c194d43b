// Later tests load only where earlier ones leave the answer open.
// args: n=1100; a[n]; b[n]; c[n]; out[n]
// expect: masked load, masked store
// chosen: znver4 x86-64-v3

void short_circuit(int n, const float *a, const float *b, const float *c, float *out) {
  for (int i = 0; i < n; i++)
    if ((a[i] > 0 && b[i] > 0) || c[i] < -0.5f)
      out[i] += 1;
}
