// A reduction into part of an array, whose length is known only at run time.
// args: n=1100; size=rand(8,12); x[n]; y[14]
// overlap: never

void reduction_of_section(int n, int size, const int *x, int *y) {
#pragma omp simd reduction(+ : y[2 : size])
  for (int i = 0; i < n; i++)
    y[2 + (x[i] & 7)] += i;
}
