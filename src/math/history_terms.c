#include "math/history_terms.h"

#include "math/host.h"

/* Longer silences are rounded to 7 bits, within 0.8%, which bounds the table. */
#define EXACT_BITS 11
#define ROUNDED_BITS 6
#define BINS ((1 << EXACT_BITS) + ((31 - EXACT_BITS) << ROUNDED_BITS))

static int
bin_of(int32_t length)
{
	if (length < 1 << EXACT_BITS)
		return length;

	int octave = 31 - __builtin_clz(length);

	return (1 << EXACT_BITS) + (octave - EXACT_BITS - 1) * (1 << ROUNDED_BITS) +
	       (length >> (octave - ROUNDED_BITS));
}

/* The middle of the bin. */
static int32_t
length_of(int bin)
{
	if (bin < 1 << EXACT_BITS)
		return bin;

	int beyond = bin - (1 << EXACT_BITS);
	int shift = EXACT_BITS + (beyond >> ROUNDED_BITS) - ROUNDED_BITS;
	int leading = (1 << ROUNDED_BITS) + beyond % (1 << ROUNDED_BITS);

	return (leading << shift) + (1 << (shift - 1));
}

/* Gives each history its terms, whose rows number every kind's every bin. */
static void
collect_terms(HistoryTerms *base, const WeightedHistories *list)
{
	/* The latest term for each bin, so that a history has one for each however often it occurs. */
	int *latest = host_alloc_zeroed(SILENCE_KINDS * BINS * sizeof(int));
	int count = 1;

	for (int h = 0; h < list->size; h++)
	{
		const History *history = &list->items[h].history;
		SilenceReader reader = silence_reader(history);

		base->weights[h] = list->items[h].weight;
		base->first_term[h] = count;
		for (int32_t i = 0; i <= history->purchases; i++)
		{
			Silence silence = silence_next(&reader);
			int row = (int) silence.kind * BINS + bin_of(silence.length);

			if (row == SILENCE_TRAILING * BINS)
				base->just_purchased += base->weights[h];
			else if (latest[row] >= base->first_term[h])
				base->terms[latest[row]].times++;
			else
				base->terms[latest[row] = count++] = (Term){row, 1};
		}
		host_check_cancel();
	}
	base->first_term[list->size] = count;
	host_free(latest);
}

/* Renumbers the rows so that only those in use remain. */
static void
compact_rows(HistoryTerms *base)
{
	int *renumbered = host_alloc_zeroed(SILENCE_KINDS * BINS * sizeof(int));
	Term *first = base->terms + base->first_term[0];
	Term *end = base->terms + base->first_term[base->histories];
	int rows = 0;

	for (Term *term = first; term < end; term++)
		renumbered[term->row] = true;
	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
	{
		for (int bin = 0; bin < BINS; bin++)
			if (renumbered[kind * BINS + bin])
			{
				base->lengths[rows] = length_of(bin);
				renumbered[kind * BINS + bin] = rows++;
			}
		base->first_row[kind + 1] = rows;
	}
	for (Term *term = first; term < end; term++)
		term->row = renumbered[term->row];
	host_free(renumbered);
}

HistoryTerms
history_terms_of(const WeightedHistories *list)
{
	size_t terms = 1;

	for (int h = 0; h < list->size; h++)
		terms +=
		    2 + (list->items[h].history.purchases < BINS ? list->items[h].history.purchases : BINS);

	HistoryTerms base = {.histories = list->size,
	                     .weights = host_alloc(list->size * sizeof(double)),
	                     .first_term = host_alloc((list->size + 1) * sizeof(int)),
	                     .terms = host_alloc(terms * sizeof(Term)),
	                     .lengths = host_alloc(SILENCE_KINDS * BINS * sizeof(int32_t))};

	collect_terms(&base, list);
	compact_rows(&base);
	return base;
}

void
history_terms_free(HistoryTerms *base)
{
	host_free(base->weights);
	host_free(base->first_term);
	host_free(base->terms);
	host_free(base->lengths);
}
