// The values of a query's IN list.
// args: n=2000; k=4; list[k]=(3,17,42,99)[i]; x[n]=rand(0,120)
// const: k=4
// const: list=[3,17,42,99]
long in_list(long n, long k, const int list[k], const int *x) {
  long count = 0;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < k; j++)
      if (x[i] == list[j]) {
        count++;
        break;
      }
  return count;
}
