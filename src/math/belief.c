#include "math/belief.h"

#include <math.h>
#include <string.h>

#include "math/host.h"
#include "math/simd.h"

/*
 * Of each kind. Lengths that differ by a multiple of their product displace each other. Pages come
 * as needed, since a query may have thousands of scorers.
 */
#define PAGES 64
#define PAGE_LENGTHS 64

typedef struct CachedSilence
{
	int32_t length_plus_one; /* 0 until filled */
	double *rows;            /* log-probability; then alive and dormant, for a last silence */
} CachedSilence;

struct Scorer
{
	Mixture mixture;
	double *weights;
	double *unstarted; /* rows as for a last silence, for a history of no periods */
	double *purchased; /* and for one that ends on a purchase */
	CachedSilence *pages[SILENCE_KINDS][PAGES];
};

Belief
belief_of_state(const BtydtiParameters *model, const double *state)
{
	static const double certain = 1;

	return (Belief){1, model, &certain, 1, &state[STATE_ALIVE], &state[STATE_DORMANT], false, 0};
}

Belief
belief_of_model(const BtydtiParameters *model, const History *history, double *state)
{
	Belief belief = belief_of_state(model, state);
	Silences silences = silences_of_history(history);
	ExpectedCounts expected;

	belief.log_likelihood = btydti_expect(model, &silences, &expected);
	belief.unstarted = history->periods == 0;
	state[STATE_ALIVE] = belief.unstarted ? model->pi : expected.last_state[STATE_ALIVE];
	state[STATE_DORMANT] = belief.unstarted ? 1 - model->pi : expected.last_state[STATE_DORMANT];
	silences_free(&silences);
	return belief;
}

Scorer *
scorer_new(Mixture mixture)
{
	Scorer *scorer = host_alloc_zeroed(sizeof(Scorer));
	int size = mixture.size;

	scorer->mixture = mixture;
	scorer->weights = rows_alloc(7 * size);
	scorer->unstarted = memset(scorer->weights + size, 0, 6 * size * sizeof(double));
	scorer->purchased = scorer->unstarted + 3 * size;
	for (int node = 0; node < size; node++)
	{
		scorer->unstarted[size + node] = mixture.nodes[node].pi;
		scorer->unstarted[2 * size + node] = 1 - mixture.nodes[node].pi;
		scorer->purchased[size + node] = 1;
	}
	return scorer;
}

static void
free_page(CachedSilence *page)
{
	for (int slot = 0; slot < PAGE_LENGTHS; slot++)
		if (page[slot].rows)
			rows_free(page[slot].rows);
	host_free(page);
}

void
scorer_shed(Scorer *scorer)
{
	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
		for (int page = 0; page < PAGES; page++)
			if (scorer->pages[kind][page])
				free_page(scorer->pages[kind][page]);
	memset(scorer->pages, 0, sizeof(scorer->pages));
}

void
scorer_free(Scorer *scorer)
{
	scorer_shed(scorer);
	rows_free(scorer->weights);
	mixture_free(&scorer->mixture);
	host_free(scorer);
}

static CachedSilence *
slot_for(Scorer *scorer, Silence silence)
{
	CachedSilence **page = &scorer->pages[silence.kind][silence.length / PAGE_LENGTHS % PAGES];

	if (*page == NULL)
		*page = host_alloc_zeroed(PAGE_LENGTHS * sizeof(CachedSilence));
	return *page + silence.length % PAGE_LENGTHS;
}

static const double *
rows_for(Scorer *scorer, Silence silence)
{
	CachedSilence *cached = slot_for(scorer, silence);
	bool last = silence_is_last(silence.kind);
	int size = scorer->mixture.size;

	if (silence.kind == SILENCE_TRAILING && silence.length == 0)
		return scorer->purchased;
	if (cached->length_plus_one != silence.length + 1)
	{
		if (cached->rows == NULL)
			cached->rows = rows_alloc(last ? 3 * size : size);

		/* A cancel may come between these lines, and the scorer be used again. */
		cached->length_plus_one = 0;
		mixture_tabulate(&scorer->mixture, silence.kind, &silence.length, 1, cached->rows,
		                 last ? cached->rows + size : NULL, last ? cached->rows + 2 * size : NULL);
		cached->length_plus_one = silence.length + 1;
	}
	return cached->rows;
}

Belief
scorer_believe(Scorer *scorer, const History *history)
{
	int size = scorer->mixture.size;
	Belief belief = {size, scorer->mixture.nodes, scorer->weights};
	Silences silences = silences_of_history(history);
	const double *sum = scorer->mixture.log_weights;
	const double *rows = scorer->unstarted;

	/* A last silence comes last, so `rows` ends on it. */
	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
		for (int i = 0; i < silences.of[kind].size; i++, sum = scorer->weights)
		{
			rows = rows_for(scorer, (Silence){kind, silences.of[kind].lengths[i]});
			row_add(size, scorer->weights, sum, silences.of[kind].counts[i], rows);
		}
	silences_free(&silences);
	belief.unstarted = history->periods == 0;
	if (belief.unstarted)
		memcpy(scorer->weights, sum, size * sizeof(double));

	/* Rounding must not lift a probability above 1. */
	belief.log_likelihood = fmin(row_exponentiate(size, scorer->weights, &belief.total), 0);
	belief.alive = rows + size;
	belief.dormant = rows + 2 * size;
	return belief;
}

VECTORISED static void
sum_states(int size, const double *weights, const double *if_alive, const double *if_dormant,
           double *state)
{
	double alive = 0;
	double dormant = 0;

#pragma omp simd simdlen(8) reduction(+ : alive, dormant)
	for (int node = 0; node < size; node++)
	{
		alive += weights[node] * if_alive[node];
		dormant += weights[node] * if_dormant[node];
	}
	state[STATE_ALIVE] = alive;
	state[STATE_DORMANT] = dormant;
}

void
belief_state(const Belief *belief, double *state)
{
	sum_states(belief->size, belief->weights, belief->alive, belief->dormant, state);
	state[STATE_ALIVE] = fmin(state[STATE_ALIVE] / belief->total, 1);
	state[STATE_DORMANT] = fmin(state[STATE_DORMANT] / belief->total, 1 - state[STATE_ALIVE]);
	state[STATE_DEAD] = 1 - state[STATE_ALIVE] - state[STATE_DORMANT];
}

BtydtiParameters
belief_mean(const Belief *belief)
{
	BtydtiParameters sum = {0};
	double total = 0;
	double sleepers = 0;

	if (belief->size == 1)
		return belief->nodes[0];
	for (int i = 0; i < belief->size; i++)
	{
		const BtydtiParameters *node = &belief->nodes[i];
		double weight = belief->weights[i];

		sum.pi += weight * node->pi;
		sum.p += weight * node->p;
		sum.s1 += weight * node->s1;
		sum.s2 += weight * node->s2;
		sum.r += weight * node->r;
		total += weight;
		sleepers += node->r > 0 ? weight : 0;
	}
	return (BtydtiParameters){sum.pi / total, sum.p / total, sum.s1 / total, sum.s2 / total,
	                          sleepers > 0 ? sum.r / sleepers : 0};
}
