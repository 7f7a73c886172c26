/* Puts the sequences of a fit in a canonical order, and merges those that are the same. */
#include <string.h>

#include "math/hmm.h"
#include "math/host.h"
#include "math/random.h"

typedef struct Entry
{
	const HmmSymbol *symbols;
	int32_t length;
	uint32_t hash; /* settles most comparisons without a look at the symbols */
} Entry;

static int
compare(const Entry *a, const Entry *b)
{
	if (a->length != b->length)
		return a->length > b->length ? -1 : 1;
	if (a->hash != b->hash)
		return a->hash < b->hash ? -1 : 1;
	return memcmp(a->symbols, b->symbols, sizeof(HmmSymbol) * a->length);
}

/* Merge sort, since qsort cannot be cancelled. `spare` starts as a copy of `entries`. */
static void
sort(Entry *entries, Entry *spare, int count)
{
	int half = count / 2;

	if (half == 0)
		return;
	sort(spare, entries, half);
	sort(spare + half, entries + half, count - half);
	for (int out = 0, left = 0, right = half; out < count; out++)
	{
		bool takes_left =
		    right == count || (left < half && compare(&spare[left], &spare[right]) <= 0);

		entries[out] = spare[takes_left ? left++ : right++];
		if (out % 1024 == 1023)
			host_check_cancel();
	}
}

/* Tallies a sequence's symbols, and returns its hash. */
static uint32_t
survey(HmmCorpus *corpus, const HmmSymbol *symbols, int length)
{
	uint64_t hash = 0;

	for (int t = 0; t < length; t++)
	{
		if (t % HMM_STEPS_BETWEEN_CHECKS == 0)
			host_check_cancel();
		corpus->tallies[symbols[t]]++;
		hash = hash * 65537 + symbols[t];
	}
	return (uint32_t) scramble(hash);
}

/* Copies the symbols too, so that each E-step reads memory in order. */
static void
keep_distinct(HmmCorpus *corpus, const Entry *entries, int count)
{
	HmmSymbol *next = corpus->storage;

	for (int i = 0; i < count; i++)
	{
		if (i == 0 || compare(&entries[i - 1], &entries[i]) != 0)
		{
			corpus->sequences[corpus->count++] = (HmmSequence){next, entries[i].length, 0};
			next = host_copy(next, entries[i].symbols, sizeof(*next) * entries[i].length);
		}
		corpus->sequences[corpus->count - 1].copies++;
		host_check_cancel();
	}
}

HmmCorpus
hmm_corpus_create(const HmmSymbol *symbols, const int32_t *lengths, int count, int highest_symbol)
{
	HmmCorpus corpus = {.tallies = host_alloc_zeroed(sizeof(int32_t) * (highest_symbol + 1))};
	Entry *entries = host_alloc(sizeof(Entry) * 2 * count);
	size_t steps = 0;

	for (int i = 0; i < count; steps += lengths[i++])
		entries[i] = entries[count + i] =
		    (Entry){symbols + steps, lengths[i], survey(&corpus, symbols + steps, lengths[i])};
	sort(entries, entries + count, count);

	corpus.observations = (int64_t) steps - corpus.tallies[HMM_UNOBSERVED];
	corpus.sequences = host_alloc(sizeof(HmmSequence) * count);
	corpus.storage = host_alloc(sizeof(HmmSymbol) * steps);
	keep_distinct(&corpus, entries, count);
	host_free(entries);
	return corpus;
}

void
hmm_corpus_free(HmmCorpus *corpus)
{
	host_free(corpus->sequences);
	host_free(corpus->storage);
	host_free(corpus->tallies);
}
