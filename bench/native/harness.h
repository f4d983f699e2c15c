// A port reads a state from standard input, runs some ticks, and writes the state in the same form, followed by the
// median milliseconds of a tick. bench/compiler/native.ts is the other end.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef size_t (*Transfer)(void *data, size_t size, size_t count);

static size_t take(void *data, size_t size, size_t count) {
  if (fread(data, size, count, stdin) != count) exit(1);
  return count;
}

static size_t give(void *data, size_t size, size_t count) { return fwrite(data, size, count, stdout); }

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec * 1e-6;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int run(int ticks, void (*transfer_state)(Transfer), void (*tick)(void)) {
  double *ms = calloc(ticks, sizeof *ms);
  transfer_state(take);
  for (int at = 0; at < ticks; at++) {
    double started = now_ms();
    tick();
    ms[at] = now_ms() - started;
  }
  transfer_state(give);
  qsort(ms, ticks, sizeof *ms, ascending);
  give(&ms[(ticks - 1) / 2], sizeof *ms, 1);
  return 0;
}
