#include "math/mixture_expect.h"

#include <string.h>

#include "math/host.h"

/* Longer silences are rounded to 7 bits, within 0.8%, which bounds the table whatever a period is.
 */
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
collect_terms(Evidence *evidence, const WeightedHistories *list)
{
	/* The latest term for each bin, so that a history has one for each however often it occurs. */
	int *latest = host_alloc_zeroed(SILENCE_KINDS * BINS * sizeof(int));
	int count = 1;

	for (int h = 0; h < list->size; h++)
	{
		const History *history = &list->items[h].history;
		SilenceReader reader = silence_reader(history);

		evidence->weights[h] = list->items[h].weight;
		evidence->first_term[h] = count;
		for (int32_t i = 0; i <= history->purchases; i++)
		{
			Silence silence = silence_next(&reader);
			int row = (int) silence.kind * BINS + bin_of(silence.length);

			if (row == SILENCE_TRAILING * BINS)
				evidence->just_purchased += evidence->weights[h];
			else if (latest[row] >= evidence->first_term[h])
				evidence->terms[latest[row]].times++;
			else
				evidence->terms[latest[row] = count++] = (Term){row, 1};
		}
		host_check_cancel();
	}
	evidence->first_term[list->size] = count;
	host_free(latest);
}

/* Renumbers the rows so that only those in use remain. */
static void
compact_rows(Evidence *evidence)
{
	int *renumbered = host_alloc_zeroed(SILENCE_KINDS * BINS * sizeof(int));
	Term *first = evidence->terms + evidence->first_term[0];
	Term *end = evidence->terms + evidence->first_term[evidence->histories];
	int rows = 0;

	for (Term *term = first; term < end; term++)
		renumbered[term->row] = true;
	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
	{
		for (int bin = 0; bin < BINS; bin++)
			if (renumbered[kind * BINS + bin])
			{
				evidence->lengths[rows] = length_of(bin);
				renumbered[kind * BINS + bin] = rows++;
			}
		evidence->first_row[kind + 1] = rows;
	}
	for (Term *term = first; term < end; term++)
		term->row = renumbered[term->row];
	host_free(renumbered);
}

Evidence
evidence_of(const WeightedHistories *list)
{
	size_t terms = 1;

	for (int h = 0; h < list->size; h++)
		terms +=
		    2 + (list->items[h].history.purchases < BINS ? list->items[h].history.purchases : BINS);

	Evidence evidence = {.histories = list->size,
	                     .weights = host_alloc(list->size * sizeof(double)),
	                     .first_term = host_alloc((list->size + 1) * sizeof(int)),
	                     .terms = host_alloc(terms * sizeof(Term)),
	                     .lengths = host_alloc(SILENCE_KINDS * BINS * sizeof(int32_t))};

	collect_terms(&evidence, list);
	compact_rows(&evidence);
	return evidence;
}

void
evidence_free(Evidence *evidence)
{
	host_free(evidence->weights);
	host_free(evidence->first_term);
	host_free(evidence->terms);
	host_free(evidence->lengths);
}

/* Shares each history's silences among the nodes, by the nodes' posterior weights. */
static double
apportion(const Mixture *mixture, const Evidence *evidence, const double *table, double *counts)
{
	size_t size = mixture->size;
	double *posterior = rows_alloc(size);
	double log_likelihood = 0;

	for (int h = 0; h < evidence->histories; h++)
	{
		const Term *first = evidence->terms + evidence->first_term[h];
		const Term *end = evidence->terms + evidence->first_term[h + 1];
		double total;

		for (const Term *term = first; term < end; term++)
			row_add(size, posterior, term == first ? mixture->log_weights : posterior, term->times,
			        table + term->row * size);
		log_likelihood += evidence->weights[h] * row_exponentiate(size, posterior, &total);

		double share = evidence->weights[h] / total;

		for (const Term *term = first; term < end; term++)
			row_add(size, counts + term->row * size, counts + term->row * size, share * term->times,
			        posterior);
		host_check_cancel();
	}
	rows_free(posterior);
	return log_likelihood;
}

double
mixture_expect(const Mixture *mixture, const Evidence *evidence, ExpectedCounts *expected)
{
	const int *first = evidence->first_row;
	size_t size = mixture->size;
	size_t cells = first[SILENCE_KINDS] * size;
	double *table = rows_alloc(cells);
	double *counts = memset(rows_alloc(cells), 0, cells * sizeof(double));

	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
		mixture_tabulate(mixture, kind, evidence->lengths + first[kind],
		                 first[kind + 1] - first[kind], table + first[kind] * size, NULL, NULL);

	double log_likelihood = apportion(mixture, evidence, table, counts);

	memset(expected, 0, size * sizeof(ExpectedCounts));
	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
		mixture_count(mixture, kind, evidence->lengths + first[kind], first[kind + 1] - first[kind],
		              counts + first[kind] * size, expected);
	rows_free(table);
	rows_free(counts);
	return log_likelihood;
}
