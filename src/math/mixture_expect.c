#include "math/mixture_expect.h"

#include <string.h>

#include "math/host.h"

/* Shares each history's silences among the nodes, by the nodes' posterior weights. */
static double
apportion(const Mixture *mixture, const HistoryTerms *base, const double *table, double *counts)
{
	size_t size = mixture->size;
	double *posterior = rows_alloc(size);
	double log_likelihood = 0;

	for (int h = 0; h < base->histories; h++)
	{
		const Term *first = base->terms + base->first_term[h];
		const Term *end = base->terms + base->first_term[h + 1];
		double total;

		for (const Term *term = first; term < end; term++)
			row_add(size, posterior, term == first ? mixture->log_weights : posterior, term->times,
			        table + term->row * size);
		log_likelihood += base->weights[h] * row_exponentiate(size, posterior, &total);

		double share = base->weights[h] / total;

		for (const Term *term = first; term < end; term++)
			row_add(size, counts + term->row * size, counts + term->row * size, share * term->times,
			        posterior);
		host_check_cancel();
	}
	rows_free(posterior);
	return log_likelihood;
}

void
workspace_free(Workspace *workspace)
{
	if (workspace->rows)
		rows_free(workspace->rows);
}

static double *
room_for(Workspace *workspace, size_t size)
{
	if (size >= workspace->size)
	{
		workspace_free(workspace);
		*workspace = (Workspace){rows_alloc(size + 1), size + 1};
	}
	return workspace->rows;
}

double
mixture_expect(const Mixture *mixture, const HistoryTerms *base, Workspace *workspace,
               ExpectedCounts *expected)
{
	const int *first = base->first_row;
	size_t size = mixture->size;
	size_t cells = first[SILENCE_KINDS] * size;
	double *table = room_for(workspace, 2 * cells);
	double *counts = memset(table + cells, 0, cells * sizeof(double));

	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
		mixture_tabulate(mixture, kind, base->lengths + first[kind], first[kind + 1] - first[kind],
		                 table + first[kind] * size, NULL, NULL);

	double log_likelihood = apportion(mixture, base, table, counts);

	memset(expected, 0, size * sizeof(ExpectedCounts));
	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
		mixture_count(mixture, kind, base->lengths + first[kind], first[kind + 1] - first[kind],
		              counts + first[kind] * size, expected);
	return log_likelihood;
}
