// The terminator is copied, and nothing after it.
// args: n=1100; from[n+1]=0 if i==n else rand(1,127); to[n+1]
// expect: early exit
// chosen: znver4 x86-64-v3

void copy_until_zero(char *restrict to, const char *restrict from) {
  while ((*to++ = *from++))
    ;
}
