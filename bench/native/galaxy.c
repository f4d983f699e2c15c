// bench/workloads/galaxy.ts: galaxy TICKS DT COUNT SOFTENING

#include "harness.h"
#include <math.h>

// A star in each lane keeps every sum in the source's order. The columns are padded to a whole block.
enum { BLOCK = 4 };

static int count;
static double dt, softening;
static double *x, *y, *z, *vx, *vy, *vz, *mass;
static double **const COLUMNS[] = {&x, &y, &z, &vx, &vy, &vz, &mass};

static void attract(void) {
  for (int first = 0; first < count; first += BLOCK) {
    double px[BLOCK] = {0}, py[BLOCK] = {0}, pz[BLOCK] = {0};
    for (int other = 0; other < count; other++) {
#pragma omp simd
      for (int lane = 0; lane < BLOCK; lane++) {
        double dx = x[other] - x[first + lane], dy = y[other] - y[first + lane], dz = z[other] - z[first + lane];
        double squared = dx * dx + dy * dy + dz * dz + softening;
        double weight = mass[other] / (squared * sqrt(squared));
        px[lane] += dx * weight;
        py[lane] += dy * weight;
        pz[lane] += dz * weight;
      }
    }
    for (int lane = 0; lane < BLOCK; lane++) {
      vx[first + lane] += px[lane] * dt;
      vy[first + lane] += py[lane] * dt;
      vz[first + lane] += pz[lane] * dt;
    }
  }
}

static void drift(double *restrict position, const double *restrict velocity) {
  for (int id = 0; id < count; id++) position[id] += velocity[id] * dt;
}

static void tick(void) {
  attract();
  drift(x, vx);
  drift(y, vy);
  drift(z, vz);
}

static void transfer_state(Transfer transfer) {
  for (int at = 0; at < 7; at++) transfer(*COLUMNS[at], sizeof(double), count);
}

int main(int argc, char **argv) {
  if (argc != 5) return 2;
  dt = atof(argv[2]), count = atoi(argv[3]), softening = atof(argv[4]);
  for (int at = 0; at < 7; at++) *COLUMNS[at] = calloc(count + BLOCK, sizeof(double));
  return run(atoi(argv[1]), transfer_state, tick);
}
