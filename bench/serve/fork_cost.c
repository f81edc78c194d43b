// Prints the median microseconds to fork a process that exits at once, and to wait for it.
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { FORKS = 2000 };

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int ascending(const void *left, const void *right) {
  const double a = *(const double *)left;
  const double b = *(const double *)right;
  return (a > b) - (a < b);
}

int main(void) {
  static double times[FORKS];
  for (int i = 0; i < FORKS; i++) {
    const double start = microseconds();
    const pid_t child = fork();
    if (child == 0)
      _exit(0);
    if (child < 0 || waitpid(child, NULL, 0) != child) {
      perror("fork");
      return 1;
    }
    times[i] = microseconds() - start;
  }
  qsort(times, FORKS, sizeof *times, ascending);
  printf("%.1f\n", times[FORKS / 2]);
  return 0;
}
