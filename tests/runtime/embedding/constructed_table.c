// The constructor must run before the first call.
// run: at=6
// result: 36

static volatile int squares[16];

__attribute__((constructor)) static void fill(void) {
  for (int i = 0; i < 16; i++)
    squares[i] = i * i;
}

int constructed_table(int at) { return squares[at]; }
