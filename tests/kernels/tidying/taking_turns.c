// A float's sign and a pair of integers take turns, and are used after the loop.
// args: n=1100; start=.5; x[n]; out[n]
// expect: alternation

float taking_turns(int n, float start, const float *restrict x, float *restrict out) {
  float sign = start;
  int now = 3, then = n;
  for (int i = 0; i < n; i++) {
    out[i] = sign * x[i] + now;
    sign = -sign;
    const int held = now;
    now = then;
    then = held;
  }
  return sign + then;
}
