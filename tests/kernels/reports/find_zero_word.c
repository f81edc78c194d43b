// Counts the words before the first zero, at any byte offset. LoopIdiomRecognize calls `wcslen` for
// that, which needs an aligned address (llvm-project#216045).
// args: n=300; text[4*n+8]=rand(1,255)
#include <stddef.h>
#include <stdint.h>
#include <string.h>

size_t find_zero_word(size_t n, uint8_t *text) {
  memset(text + 1 + 4 * n, 0, 4);
  size_t count = 0;
  for (const uint8_t *at = text + 1;; at += 4, count++) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    if (word == 0)
      return count;
  }
}
