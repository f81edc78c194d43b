// A declared reduction of a structure.
// args: n=1100; x[n]; y[4]
// overlap: never

typedef struct {
  int bins[4];
} Counts;

static void merge(Counts *into, const Counts *from) {
  for (int k = 0; k < 4; k++)
    into->bins[k] += from->bins[k];
}

#pragma omp declare reduction(merge:Counts : merge(&omp_out, &omp_in))

void reduction_of_structure(int n, const int *x, int *y) {
  Counts counts = {{0}};
#pragma omp simd reduction(merge : counts)
  for (int i = 0; i < n; i++)
    counts.bins[x[i] & 3] += i;
  for (int k = 0; k < 4; k++)
    y[k] = counts.bins[k];
}
