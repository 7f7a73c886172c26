#include "math/silence_pool.h"

#include <stdlib.h>
#include <string.h>

#include "math/host.h"

/* Room for two pools at the limit, half full. */
#define MOST_BITS 20
#define MOST_PERIODS 0x1p62

static inline PoolSlot *
slots_of(const SilencePool *pool)
{
	return (PoolSlot *) (pool + 1);
}

bool
silence_pool_fits(const SilencePool *pool, size_t bytes)
{
	return bytes >= sizeof(SilencePool) && pool->bits >= POOL_LEAST_BITS &&
	       pool->bits <= MOST_BITS && bytes == silence_pool_bytes(pool->bits) &&
	       pool->used <= POOL_MAX_LENGTHS;
}

static uint32_t
bits_for(uint32_t bits, uint32_t keys)
{
	while (UINT32_C(1) << bits < 2 * keys)
		bits++;
	return bits;
}

uint32_t
silence_pool_bits_to_add(const SilencePool *pool, const History *history)
{
	return bits_for(pool->bits, pool->used + most_different_gaps(history) + 2);
}

/* Never below the other's, whose keys come in hash order and would pile up in a smaller table. */
uint32_t
silence_pool_bits_to_merge(const SilencePool *pool, const SilencePool *other)
{
	return bits_for(pool->bits > other->bits ? pool->bits : other->bits, pool->used + other->used);
}

void
silence_pool_init(SilencePool *pool, uint32_t bits)
{
	memset(pool, 0, silence_pool_bytes(bits));
	pool->bits = bits;
}

static inline bool
count_key(SilencePool *pool, uint64_t key, uint64_t count)
{
	uint64_t mask = (UINT64_C(1) << pool->bits) - 1;
	/* Fibonacci hashing, under which neighbouring lengths hardly ever collide. */
	uint64_t home = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - pool->bits);

	for (uint64_t probe = 0; probe <= mask; probe++)
	{
		PoolSlot *slot = &slots_of(pool)[(home + probe) & mask];

		if (slot->key == key || slot->count == 0)
		{
			pool->used += slot->count == 0;
			slot->key = key;
			slot->count += count;
			return true;
		}
		host_check_cancel();
	}
	return false;
}

static inline uint64_t
key_of(Silence silence)
{
	return (uint64_t) silence.length * SILENCE_KINDS + silence.kind;
}

bool
silence_pool_add(SilencePool *pool, const History *history)
{
	SilenceReader reader = silence_reader(history);

	for (int32_t i = 0; history->periods > 0 && i <= history->purchases; i++)
	{
		if (!count_key(pool, key_of(silence_next(&reader)), 1))
			return false;
		host_check_cancel_at(i);
	}
	return true;
}

bool
silence_pool_merge(SilencePool *pool, const SilencePool *other)
{
	const PoolSlot *slots = slots_of(other);

	for (uint32_t i = 0; i < UINT32_C(1) << other->bits; i++)
		if (slots[i].count > 0 && !count_key(pool, slots[i].key, slots[i].count))
			return false;
	return true;
}

static int
compare_keys(const void *one, const void *other)
{
	uint64_t first = ((const PoolSlot *) one)->key;
	uint64_t second = ((const PoolSlot *) other)->key;

	return (first > second) - (first < second);
}

/* Whether some set of histories has these silences. */
static bool
is_possible(const Silences *silences)
{
	const Histogram *whole = &silences->of[SILENCE_WHOLE];
	double totals[SILENCE_KINDS] = {0};

	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
		for (int i = 0; i < silences->of[kind].size; i++)
			totals[kind] += silences->of[kind].counts[i];
	return totals[SILENCE_LEADING] == totals[SILENCE_TRAILING] &&
	       (totals[SILENCE_GAP] == 0 || totals[SILENCE_LEADING] > 0) &&
	       (whole->size == 0 || whole->lengths[0] > 0) &&
	       silence_totals(silences).periods <= MOST_PERIODS;
}

bool
silence_pool_histograms(const SilencePool *pool, Silences *silences)
{
	PoolSlot *sorted = host_alloc(sizeof(PoolSlot) << pool->bits);
	uint32_t size = 0;

	for (uint32_t i = 0; i < UINT32_C(1) << pool->bits; i++)
		if (slots_of(pool)[i].count > 0)
			sorted[size++] = slots_of(pool)[i];

	bool valid = size == pool->used;

	if (valid)
		qsort(sorted, size, sizeof(PoolSlot), compare_keys);
	for (uint32_t i = 0; valid && i < size; i++)
		valid = sorted[i].key / SILENCE_KINDS <= HISTORY_MAX_PERIODS &&
		        (i == 0 || sorted[i].key != sorted[i - 1].key);

	double *counts = host_alloc(size * (sizeof(double) + sizeof(int32_t)));
	int32_t *lengths = (int32_t *) (counts + size);

	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
	{
		silences->of[kind] = (Histogram){0, lengths, counts};
		for (uint32_t i = 0; valid && i < size; i++)
			if (sorted[i].key % SILENCE_KINDS == kind)
			{
				*lengths++ = (int32_t) (sorted[i].key / SILENCE_KINDS);
				*counts++ = (double) sorted[i].count;
				silences->of[kind].size++;
			}
	}
	host_free(sorted);
	return valid && is_possible(silences);
}
