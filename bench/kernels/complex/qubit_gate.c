// Applies a one-qubit gate to the two halves of a state vector.
// args: n=512; gate[8]=(0.6,0.,0.,0.8,0.,0.8,0.6,0.)[i]; state[4*n]
// gets: znver4 x86-64-v3: vectorized, rare call, whole rows
#include <complex.h>
#include <stddef.h>
#include <stdint.h>

void qubit_gate(size_t n, const double *restrict gate, double *restrict state) {
  const double complex *u = (const double complex *)gate;
  double complex *psi = (double complex *)state;
  for (size_t i = 0; i < n; i++) {
    double complex a = psi[i], b = psi[i + n];
    psi[i] = u[0] * a + u[1] * b;
    psi[i + n] = u[2] * a + u[3] * b;
  }
}
