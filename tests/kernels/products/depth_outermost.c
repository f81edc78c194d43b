// A sum of outer products, with unsigned indices that could wrap.
// args: n=21; depth=6; a[depth*n]; b[depth*n]; c[n*n]
// expect: unroll and jam, interchange

void depth_outermost(unsigned n, unsigned depth, const int *a, const int *b, unsigned *c) {
  for (unsigned k = 0; k < depth; k++)
    for (unsigned i = 0; i < n; i++)
      for (unsigned j = 0; j < n; j++)
        c[i * n + j] += (unsigned)a[k * n + i] * b[k * n + j];
}
