// args: n=1100; size=rand(1,300); head=rand(0,1000); ring[size]; out[n]
// expect: split range
// chosen: znver4 x86-64-v3

void read_ring(int n, int size, int head, const float *ring, float *out) {
  for (int i = 0; i < n; i++)
    out[i] = ring[(head + i) % size];
}
