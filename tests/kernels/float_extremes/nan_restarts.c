// The select takes the new value on NaN, so a NaN forgets all before it.
// args: n=1100; x[n]=nan if rand(0,n)==0 else rand(-1.,1.)
// expect: exact float extreme
// chosen: znver4 x86-64-v3

float nan_restarts(unsigned n, const float *x) {
  float high = 0;
  for (unsigned i = 0; i < n; i++)
    high = high > x[i] ? high : x[i];
  return high;
}
