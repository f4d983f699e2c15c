// bench/workloads/sparks.ts: sparks TICKS DT COUNT
// The source computes in doubles and rounds as it stores, so this does too wherever float32 would give other bits.

#include "harness.h"
#include "pcg64.h"
#include <math.h>

#define GRAVITY 98.1
#define DRAG 0.995
#define FLOOR 500.0f
#define TAU (2.0 * (float)M_PI)

// Bounces and deaths are rare, so a block is first searched for one in vectors.
enum { BLOCK = 16 };

static int count, dead_count, *dead;
static double dt;
static float *restrict x, *restrict y, *restrict vx, *restrict vy, *restrict left;
static uint32_t bounces;
static Pcg64 fountain;

// sin(angle + phase * pi) as retick/math computes it, for angles below 2^20.
static float sine(float angle, double phase) {
  static const double FACTORIALS[] = {355687428096000, 1307674368000, 6227020800, 39916800, 362880, 5040, 120, 6};
  double whole = floor(angle * (1 / M_PI) + (phase + 0.5)), half_turns = whole - phase;
  double rest = angle - half_turns * 3.1415926534682512 - half_turns * 1.2154201013012384e-10;
  rest *= 1 - 2 * ((int)whole & 1);
  double square = rest * rest, sum = 1 / 121645100408832e3;
  for (int term = 0; term < 8; term++) sum = 1 / FACTORIALS[term] - square * sum;
  return rest * (1 - square * sum);
}

static void emit(void) {
  for (int at = 0; at < dead_count; at++) {
    int id = dead[at];
    float angle = pcg64_float(&fountain) * TAU;
    double speed = 40 + pcg64_float(&fountain) * 300.0;
    y[id] = 400;
    vx[id] = sine(angle, 0.5) * speed;
    vy[id] = sine(angle, 0) * speed;
    left[id] = 0.2 + pcg64_float(&fountain) * 5.0;
  }
  dead_count = 0;
}

// After `emit`, every slot is alive.
static void fall_and_move(void) {
#pragma omp simd
  for (int id = 0; id < count; id++) {
    float across = vx[id] * DRAG, down = vy[id] * DRAG + GRAVITY * dt;
    vx[id] = across;
    vy[id] = down;
    x[id] += across * dt;
    y[id] += down * dt;
  }
}

static void bounce(void) {
  for (int first = 0; first < count; first += BLOCK) {
    int any = 0;
#pragma omp simd reduction(| : any)
    for (int lane = 0; lane < BLOCK; lane++) any |= y[first + lane] > FLOOR;
    for (int id = first; any && id < first + BLOCK; id++) {
      if (y[id] <= FLOOR) continue;
      y[id] = FLOOR;
      vy[id] *= -0.6;
      bounces++;
    }
  }
}

static void bury(int first, int end) {
  for (int id = first; id < end && id < count; id++) {
    if (left[id] > 0) continue;
    x[id] = y[id] = vx[id] = vy[id] = left[id] = 0;
    dead[dead_count++] = id;
  }
}

static void fade(void) {
  const float step = dt;
  for (int first = 0; first < count; first += BLOCK) {
    int any = 0;
#pragma omp simd reduction(| : any)
    for (int lane = 0; lane < BLOCK; lane++) any |= (left[first + lane] -= step) <= 0;
    if (any) bury(first, first + BLOCK);
  }
}

static void tick(void) {
  emit();
  fall_and_move();
  bounce();
  fade();
}

static void transfer_state(Transfer transfer) {
  float *columns[] = {x, y, vx, vy, left};
  for (int at = 0; at < 5; at++) transfer(columns[at], sizeof(float), count);
  transfer(&bounces, sizeof bounces, 1);
  transfer(&fountain, sizeof fountain, 1);
  if (transfer == take) bury(0, count);
}

static float *column(void) { return calloc(count + BLOCK, sizeof(float)); }

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  dt = atof(argv[2]), count = atoi(argv[3]);
  x = column(), y = column(), vx = column(), vy = column(), left = column();
  dead = calloc(count, sizeof *dead);
  return run(atoi(argv[1]), transfer_state, tick);
}
