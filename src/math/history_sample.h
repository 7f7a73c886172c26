/*
 * A customer base in bounded memory. Equal histories collapse into one with a count. Histories are
 * grouped by their number of purchases, and a group with too many different ones keeps those whose
 * hash is small. What is kept therefore depends on the set of rows, and never on their order.
 */
#ifndef CONJHMM_HISTORY_SAMPLE_H
#define CONJHMM_HISTORY_SAMPLE_H

#include "math/silences.h"

#define SAMPLE_STRATA 32

typedef struct SampledHistory SampledHistory;

typedef struct Stratum
{
	double customers; /* whether kept or not */
	int level;        /* a kept hash has this many leading zero bits */
	int size;
	int slots; /* a power of two, or 0 */
	SampledHistory **table;
} Stratum;

/* Starts zeroed. */
typedef struct HistorySample
{
	SilenceTotals totals;
	double newcomers; /* those among totals.customers who have no periods, and are not kept */
	Stratum strata[SAMPLE_STRATA];
} HistorySample;

typedef struct WeightedHistory
{
	History history;
	double weight; /* the customers it stands for */
	uint64_t hash;
} WeightedHistory;

typedef struct WeightedHistories
{
	int size;
	WeightedHistory *items; /* the caller's to free */
	/* How many times the variance of an estimate from these exceeds that from all customers. */
	double design_effect;
} WeightedHistories;

extern void sample_add(HistorySample *sample, const History *history);

/* The kept histories in a fixed order, with each group's limit halved `thinning` times. */
extern WeightedHistories sample_list(const HistorySample *sample, int thinning);

extern void sample_free(HistorySample *sample);

#endif
