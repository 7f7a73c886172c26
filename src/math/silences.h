/*
 * A purchase shows that the customer is alive, so the chain restarts there, and a history's
 * likelihood is a product over its runs of silent periods. Four histograms of their lengths are
 * sufficient statistics, for one customer or for many, and merge by addition.
 */
#ifndef CONJHMM_SILENCES_H
#define CONJHMM_SILENCES_H

#include <math.h>
#include <stdbool.h>

#include "math/history.h"

typedef enum SilenceKind
{
	SILENCE_LEADING,  /* before the first purchase */
	SILENCE_GAP,      /* between two purchases */
	SILENCE_TRAILING, /* after the last purchase; counted even at length 0 */
	SILENCE_WHOLE     /* a history with no purchase; at least 1 long */
} SilenceKind;

#define SILENCE_KINDS 4

typedef struct Silence
{
	SilenceKind kind;
	int32_t length;
} Silence;

typedef struct Histogram
{
	int size;
	int32_t *lengths; /* strictly ascending */
	double *counts;
} Histogram;

typedef struct Silences
{
	Histogram of[SILENCE_KINDS];
} Silences;

typedef struct SilenceTotals
{
	double customers;
	double periods;
	double purchases;
} SilenceTotals;

/* Whether the history's end, and not a purchase, closes this kind of silence. */
static inline bool
silence_is_last(SilenceKind kind)
{
	return kind >= SILENCE_TRAILING;
}

typedef struct SilenceReader
{
	const uint8_t *cursor;
	int32_t purchases_left;
	int32_t periods_left;
	bool purchased;
} SilenceReader;

static inline SilenceReader
silence_reader(const History *history)
{
	return (SilenceReader){history->silences, history->purchases, history->periods, false};
}

/* A history has one more silence than it has purchases. */
static inline Silence
silence_next(SilenceReader *reader)
{
	if (reader->purchases_left == 0)
		return (Silence){reader->purchased ? SILENCE_TRAILING : SILENCE_WHOLE,
		                 reader->periods_left};

	Silence silence = {reader->purchased ? SILENCE_GAP : SILENCE_LEADING,
	                   history_next_silence(&reader->cursor)};

	reader->purchased = true;
	reader->purchases_left--;
	reader->periods_left -= silence.length + 1;
	return silence;
}

/* n different gaps take at least n^2 / 2 periods. */
static inline int32_t
most_different_gaps(const History *history)
{
	if ((int64_t) history->purchases * history->purchases <= 2 * (int64_t) history->periods)
		return history->purchases;
	return (int32_t) sqrt(2.0 * history->periods);
}

static inline size_t
history_silence_bytes(const History *history)
{
	const uint8_t *cursor = history->silences;

	for (int32_t i = 0; i < history->purchases; i++)
		history_next_silence(&cursor);
	return cursor - history->silences;
}

/* All four are empty for a history of no periods. Release with silences_free. */
extern Silences silences_of_history(const History *history);
extern void silences_free(Silences *silences);

extern SilenceTotals silence_totals(const Silences *silences);

#endif
