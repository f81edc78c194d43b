// Adds an overflow flag to a count, and branches on the count being zero. As `adox`, the addition
// leaves the zero flag alone (llvm-project#220117).
// args: n=300; a[n]=rand(-2**31,2**31-1); b[n]=rand(-2**31,2**31-1); counts[n]=rand(-1,1); out[n]
#include <stddef.h>
#include <stdint.h>

void add_overflow_then_test(size_t n, const int32_t *restrict a, const int32_t *restrict b,
                            const int32_t *restrict counts, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int32_t sum;
    int32_t count = counts[i] + __builtin_add_overflow(a[i], b[i], &sum);
    if (count != 0)
      out[i] = count ^ sum;
  }
}
