// bench/workloads/wildfire.ts: wildfire TICKS DT SIDE

#include "harness.h"
#include "pcg64.h"

enum { BARE, TREE, BURNING };

static int side;
static uint8_t *cells;
static float *heat, *next, *cold_row;
static uint32_t burnt;
static Pcg64 nature;

static inline float blend(double here, double left, double right, double above, double below) {
  return here * 0.5 + (left + right + above + below) * 0.11;
}

static void spread_row(float *restrict out, const float *row, const float *above, const float *below, int last) {
  out[0] = blend(row[0], 0, row[1], above[0], below[0]);
  for (int x = 1; x < last; x++) out[x] = blend(row[x], row[x - 1], row[x + 1], above[x], below[x]);
  out[last] = blend(row[last], row[last - 1], 0, above[last], below[last]);
}

static void spread_heat(void) {
  for (int y = 0; y < side; y++) {
    const float *row = heat + y * side;
    spread_row(next + y * side, row, y > 0 ? row - side : cold_row, y < side - 1 ? row + side : cold_row, side - 1);
  }
  float *spare = heat;
  heat = next;
  next = spare;
}

// The draws must stay in order. Locals keep a store to a cell from aliasing the stream.
static void burn(uint8_t *restrict cell, float *restrict warmth, int count) {
  Pcg64 rng = nature;
  uint32_t lost = 0;
  for (int at = 0; at < count; at++) {
    if (cell[at] == BURNING) {
      warmth[at] += 10;
      cell[at] = BARE;
      lost++;
    } else if (cell[at] == TREE) {
      if (warmth[at] > 1) cell[at] = BURNING;
    } else if (warmth[at] < 0.1 && pcg64_float(&rng) < 0.01f) {
      cell[at] = TREE;
    }
  }
  nature = rng;
  burnt += lost;
}

static void tick(void) {
  spread_heat();
  burn(cells, heat, side * side);
}

static void transfer_state(Transfer transfer) {
  transfer(cells, sizeof *cells, side * side);
  transfer(heat, sizeof *heat, side * side);
  transfer(&burnt, sizeof burnt, 1);
  transfer(&nature, sizeof nature, 1);
}

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  side = atoi(argv[3]);
  cells = calloc(side * side, sizeof *cells);
  heat = calloc(side * side, sizeof *heat), next = calloc(side * side, sizeof *next);
  cold_row = calloc(side, sizeof *cold_row);
  return run(atoi(argv[1]), transfer_state, tick);
}
