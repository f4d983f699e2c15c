// PCG XSL RR 128/64, and the draws that retick makes of it.

#include <stdint.h>

typedef struct {
  unsigned __int128 state, increment;
} Pcg64;

static inline uint64_t pcg64_next(Pcg64 *rng) {
  const unsigned __int128 multiplier = (unsigned __int128)0x2360ed051fc65da4 << 64 | 0x4385df649fccf645;
  rng->state = rng->state * multiplier + rng->increment;
  uint64_t folded = (uint64_t)(rng->state >> 64) ^ (uint64_t)rng->state;
  unsigned rotation = rng->state >> 122;
  return folded >> rotation | folded << (-rotation & 63);
}

static inline float pcg64_float(Pcg64 *rng) { return (int32_t)(pcg64_next(rng) >> 40) * 0x1p-24f; }
