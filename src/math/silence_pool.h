/*
 * The silences of many customers, counted in a hash table that is one block with no pointers.
 * Its size follows the number of different lengths, and not the number of customers.
 *
 * A pool may come from a user. Once silence_pool_fits has passed it, which takes constant time,
 * no call is unsafe, and those that return bool report any other damage they meet as false.
 */
#ifndef CONJHMM_SILENCE_POOL_H
#define CONJHMM_SILENCE_POOL_H

#include "math/silences.h"

#define POOL_MAX_LENGTHS 250000

typedef struct PoolSlot
{
	uint64_t key;   /* kind, then length */
	uint64_t count; /* 0 in a free slot */
} PoolSlot;

typedef struct SilencePool
{
	uint32_t bits; /* of the number of slots */
	uint32_t used;
} SilencePool; /* its slots follow */

static inline size_t
silence_pool_bytes(uint32_t bits)
{
	return sizeof(SilencePool) + (sizeof(PoolSlot) << bits);
}

extern bool silence_pool_fits(const SilencePool *pool, size_t bytes);

/* The size that a pool must have before the history, or the other pool, is added. */
extern uint32_t silence_pool_bits_to_add(const SilencePool *pool, const History *history);
extern uint32_t silence_pool_bits_to_merge(const SilencePool *pool, const SilencePool *other);

#define POOL_LEAST_BITS 4

/* Makes an empty pool of silence_pool_bytes(bits). */
extern void silence_pool_init(SilencePool *pool, uint32_t bits);

extern bool silence_pool_add(SilencePool *pool, const History *history);
extern bool silence_pool_merge(SilencePool *pool, const SilencePool *other);

/* Release with silences_free, whatever the outcome. */
extern bool silence_pool_histograms(const SilencePool *pool, Silences *silences);

#endif
