#include "math/silences.h"

#include <string.h>

#include "math/host.h"

static void
histogram_add(Histogram *histogram, int32_t length)
{
	int low = 0;

	for (int high = histogram->size; low < high;)
	{
		int middle = (low + high) / 2;

		if (histogram->lengths[middle] < length)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == histogram->size || histogram->lengths[low] != length)
	{
		size_t later = histogram->size++ - low;

		memmove(histogram->lengths + low + 1, histogram->lengths + low, later * sizeof(int32_t));
		memmove(histogram->counts + low + 1, histogram->counts + low, later * sizeof(double));
		histogram->lengths[low] = length;
		histogram->counts[low] = 0;
	}
	histogram->counts[low]++;
}

Silences
silences_of_history(const History *history)
{
	/* The other kinds occur once at most. */
	int gaps = most_different_gaps(history);
	int room = gaps + SILENCE_KINDS - 1;
	double *counts = host_alloc(room * (sizeof(double) + sizeof(int32_t)));
	int32_t *lengths = (int32_t *) (counts + room);
	SilenceReader reader = silence_reader(history);
	Silences silences;

	for (int kind = 0, at = 0; kind < SILENCE_KINDS; at += kind++ == SILENCE_GAP ? gaps : 1)
		silences.of[kind] = (Histogram){0, lengths + at, counts + at};

	for (int64_t i = 0; history->periods > 0 && i <= history->purchases; i++)
	{
		Silence silence = silence_next(&reader);

		histogram_add(&silences.of[silence.kind], silence.length);
		host_check_cancel();
	}
	return silences;
}

void
silences_free(Silences *silences)
{
	host_free(silences->of[0].counts);
}

SilenceTotals
silence_totals(const Silences *silences)
{
	SilenceTotals totals = {0, 0, 0};

	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
	{
		const Histogram *histogram = &silences->of[kind];

		for (int i = 0; i < histogram->size; i++)
		{
			totals.periods += histogram->counts[i] * histogram->lengths[i];
			*(silence_is_last(kind) ? &totals.customers : &totals.purchases) +=
			    histogram->counts[i];
		}
	}
	totals.periods += totals.purchases;
	return totals;
}
