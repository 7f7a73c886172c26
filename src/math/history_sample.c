#include "math/history_sample.h"

#include <stdlib.h>
#include <string.h>

#include "math/host.h"
#include "math/random.h"

/* A stratum keeps at most this many histories, and about this many purchases. */
#define STRATUM_HISTORIES (1 << 14)
#define STRATUM_PURCHASES (1 << 18)
#define FEWEST_HISTORIES 4

struct SampledHistory
{
	uint64_t hash; /* stands for the history: a collision would only merge two customers */
	double customers;
	int32_t periods;
	int32_t purchases;
	uint8_t silences[];
};

/* Stratum n holds the purchase counts that have n bits. */
static int
stratum_limit(int stratum, int thinning)
{
	int limit = STRATUM_PURCHASES >> stratum;

	limit = (limit < STRATUM_HISTORIES ? limit : STRATUM_HISTORIES) >> thinning;
	return limit > FEWEST_HISTORIES ? limit : FEWEST_HISTORIES;
}

static bool
is_kept(uint64_t hash, int level)
{
	return hash <= UINT64_MAX >> level;
}

/* The calendar plays no part. */
static uint64_t
hash_history(const History *history)
{
	const uint8_t *cursor = history->silences;
	uint64_t hash = scramble(history->periods);

	for (int32_t i = 0; i < history->purchases; i++)
		hash = scramble(hash + history_next_silence(&cursor) + 1);
	return hash;
}

static SampledHistory **
find_slot(const Stratum *stratum, uint64_t hash)
{
	int mask = stratum->slots - 1;
	int slot = (int) (hash & mask);

	while (stratum->table[slot] && stratum->table[slot]->hash != hash)
		slot = (slot + 1) & mask;
	return &stratum->table[slot];
}

/* Moves to a table of `slots`, and drops what the stratum's level excludes. */
static void
rebuild(Stratum *stratum, int slots)
{
	Stratum old = *stratum;

	stratum->table = host_alloc_zeroed(slots * sizeof(SampledHistory *));
	stratum->slots = slots;
	for (int slot = 0; slot < old.slots; slot++)
	{
		SampledHistory *entry = old.table[slot];

		if (entry && is_kept(entry->hash, stratum->level))
			*find_slot(stratum, entry->hash) = entry;
		else if (entry)
		{
			host_free(entry);
			stratum->size--;
		}
	}
	if (old.table)
		host_free(old.table);
}

void
sample_add(HistorySample *sample, const History *history)
{
	sample->totals.customers++;
	sample->totals.periods += history->periods;
	sample->totals.purchases += history->purchases;
	if (history->periods == 0)
	{
		sample->newcomers++;
		return;
	}

	int index = history->purchases ? 32 - __builtin_clz(history->purchases) : 0;
	Stratum *stratum = &sample->strata[index];
	uint64_t hash = hash_history(history);

	stratum->customers++;
	if (!is_kept(hash, stratum->level))
		return;
	if (2 * stratum->size >= stratum->slots)
		rebuild(stratum, stratum->slots ? 2 * stratum->slots : 8);

	SampledHistory **slot = find_slot(stratum, hash);

	if (*slot == NULL)
	{
		size_t bytes = history_silence_bytes(history);

		*slot = host_alloc(sizeof(SampledHistory) + bytes);
		**slot = (SampledHistory){hash, 0, history->periods, history->purchases};
		memcpy((*slot)->silences, history->silences, bytes);
		stratum->size++;
	}
	(*slot)->customers++;
	while (stratum->size > stratum_limit(index, 0))
	{
		stratum->level++;
		rebuild(stratum, stratum->slots);
	}
}

static int
by_hash(const void *a, const void *b)
{
	uint64_t left = ((const WeightedHistory *) a)->hash;
	uint64_t right = ((const WeightedHistory *) b)->hash;

	return (left > right) - (left < right);
}

/* Lists up to `limit` of the smallest hashes, and returns how many. */
static int
list_stratum(const Stratum *stratum, int limit, WeightedHistory *items)
{
	int size = 0;

	for (int slot = 0; slot < stratum->slots; slot++)
	{
		const SampledHistory *entry = stratum->table[slot];

		if (entry)
			items[size++] = (WeightedHistory){
			    {CALENDAR_NONE, 1, entry->periods, entry->purchases, entry->silences},
			    entry->customers,
			    entry->hash};
	}
	qsort(items, size, sizeof(WeightedHistory), by_hash);
	return size < limit ? size : limit;
}

WeightedHistories
sample_list(const HistorySample *sample, int thinning)
{
	WeightedHistories list = {0};
	double evidence = 0;
	int room = 0;

	for (int index = 0; index < SAMPLE_STRATA; index++)
		room += sample->strata[index].size;
	list.items = host_alloc(room * sizeof(WeightedHistory));

	for (int index = 0; index < SAMPLE_STRATA; index++)
	{
		const Stratum *stratum = &sample->strata[index];
		WeightedHistory *items = list.items + list.size;
		int size = list_stratum(stratum, stratum_limit(index, thinning), items);
		double kept = 0;

		for (int i = 0; i < size; i++)
			kept += items[i].weight;
		for (int i = 0; i < size; i++)
			items[i].weight *= stratum->customers / kept;
		if (size > 0)
		{
			/* What a customer tells of the base grows only slowly with their purchases. */
			evidence += stratum->customers * (index + 1);
			list.design_effect += stratum->customers * (index + 1) * (stratum->customers / kept);
		}
		list.size += size;
		host_check_cancel();
	}
	list.design_effect = evidence > 0 ? list.design_effect / evidence : 1;
	return list;
}

void
sample_free(HistorySample *sample)
{
	for (Stratum *stratum = sample->strata; stratum < sample->strata + SAMPLE_STRATA; stratum++)
	{
		for (int slot = 0; slot < stratum->slots; slot++)
			if (stratum->table[slot])
				host_free(stratum->table[slot]);
		if (stratum->table)
			host_free(stratum->table);
	}
}
