/* SplitMix64. The project keeps its own generator so that a seed means the same on every server. */
#ifndef CONJHMM_RANDOM_H
#define CONJHMM_RANDOM_H

#include <stdint.h>

typedef struct Random
{
	uint64_t state;
} Random;

/* A bijection under which neighbouring inputs give unrelated outputs. */
static inline uint64_t
scramble(uint64_t bits)
{
	bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
	bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
	return bits ^ (bits >> 31);
}

static inline Random
random_seeded(uint64_t seed)
{
	return (Random){scramble(seed)};
}

static inline uint64_t
random_bits(Random *random)
{
	return scramble(random->state += UINT64_C(0x9e3779b97f4a7c15));
}

/* Uniform, and never 0 or 1. */
static inline double
random_uniform(Random *random)
{
	return ((double) (random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

#endif
