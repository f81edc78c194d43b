// Calls the named kernels of this program, and prints a hash of each one's results.
//
//     large_driver [--once] NAME...
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint32_t Kernel(int, int, int, uint32_t *, uint32_t *, uint32_t *);

enum { margin = 20000, each = 160000 + 2 * margin, mostThreads = 8 };
static uint32_t memory[3 * each];

// Plain threads, whose order the sanitizer knows.
void GOMP_parallel(void (*work)(void *), void *job, unsigned count, unsigned flags) {
  pthread_t threads[mostThreads];
  for (unsigned i = 0; i < count; ++i)
    pthread_create(&threads[i], NULL, (void *(*)(void *))work, job);
  for (unsigned i = 0; i < count; ++i)
    pthread_join(threads[i], NULL);
}

int main(int count, char **words) {
  // Rows, their length, steps, and how far the second array is from the first.
  static const int trials[][4] = {{390, 410, 2, each}, {39, 4001, 19, each}, {1500, 97, 9, each},
                                  {20, 20, 3, each},   {390, 410, 2, 0},     {390, 410, 2, 1000}};
  const int isOnce = strcmp(words[1], "--once") == 0;
  for (int word = 1 + isOnce; word < count; ++word) {
    char flag[100];
    snprintf(flag, sizeof flag, "%s_may_overlap", words[word]);
    const int all = *(const int *)dlsym(RTLD_DEFAULT, flag) ? 6 : 4;
    uint64_t hash = 0;
    for (int trial = 0; trial < (isOnce ? 1 : all); ++trial) {
      for (uint32_t i = 0; i < 3 * each; ++i)
        memory[i] = i * i * 2654435761U >> 3;
      const int *size = trials[trial];
      uint32_t *first = memory + margin;
      hash += ((Kernel *)dlsym(RTLD_DEFAULT, words[word]))(size[0], size[1], size[2], first,
                                                           first + size[3], first + 2 * each);
      for (uint32_t i = 0; i < 3 * each; ++i)
        hash = hash * 0x9e3779b97f4a7c15U + memory[i];
    }
    printf("%016llx\n", (unsigned long long)hash);
  }
}
