#include "math/btydti_fit.h"

#include <math.h>
#include <stddef.h>

#include "math/btydti_race.h"

/* From about here one customer's data outweigh the prior, and with it its one clear mode. */
#define PURCHASES_THAT_OUTWEIGH_PRIOR 1000

/* The EM driver sees a model as the probability of each BtydtiEvent. */
typedef struct Fitting
{
	const Silences *silences;
	double pseudo_counts[BTYDTI_EVENTS];
} Fitting;

/* Where each distribution's events begin. */
static const BtydtiEvent distributions[] = {START_ALIVE, BUY, STAY_ALIVE, STAY_DORMANT,
                                            BTYDTI_EVENTS};

static void
to_events(const BtydtiParameters *model, double *events)
{
	events[START_ALIVE] = model->pi;
	events[START_DORMANT] = 1 - model->pi;
	events[BUY] = model->p;
	events[IDLE] = 1 - model->p;
	events[STAY_ALIVE] = btydti_stay_alive(model);
	events[ALIVE_TO_DORMANT] = model->s1;
	events[ALIVE_TO_DEAD] = model->s2;
	events[STAY_DORMANT] = 1 - model->r;
	events[DORMANT_TO_ALIVE] = model->r;
}

static BtydtiParameters
from_events(const double *events)
{
	double s1 = events[ALIVE_TO_DORMANT];
	double s2 = events[ALIVE_TO_DEAD];

	return (BtydtiParameters){events[START_ALIVE], events[BUY], s1, s2 < 1 - s1 ? s2 : 1 - s1,
	                          events[DORMANT_TO_ALIVE]};
}

/* The M-step. A distribution that was never drawn from keeps its `current` probabilities. */
static void
maximise(const double *counts, const double *current, double *next)
{
	for (const BtydtiEvent *first = distributions; *first < BTYDTI_EVENTS; first++)
	{
		double total = 0;

		for (BtydtiEvent event = first[0]; event < first[1]; event++)
			total += counts[event];
		for (BtydtiEvent event = first[0]; event < first[1]; event++)
			next[event] = total > 0 ? counts[event] / total : current[event];
	}
}

static void
normalise(void *context, double *events)
{
	maximise(events, events, events);
}

/* The E-step, with the prior's counts added. Returns the objective. */
static double
expect(const void *context, const double *current, double *counts)
{
	const Fitting *fitting = context;
	BtydtiParameters model = from_events(current);
	ExpectedCounts expected;
	double objective = btydti_expect(&model, fitting->silences, &expected);

	for (BtydtiEvent event = 0; event < BTYDTI_EVENTS; event++)
	{
		counts[event] = expected.events[event] + fitting->pseudo_counts[event];
		if (fitting->pseudo_counts[event] > 0)
			objective += fitting->pseudo_counts[event] * log(current[event]);
	}
	return objective;
}

static double
baum_welch_step(void *context, const double *current, double *next)
{
	double counts[BTYDTI_EVENTS];
	double objective = expect(context, current, counts);

	if (next)
		maximise(counts, current, next);
	return objective;
}

/* Pseudo-counts in units of the mean gap, so that days and weeks behave alike. */
static void
weak_prior(double mean_gap, const double *start, double *pseudo_counts)
{
	const double counts[BTYDTI_EVENTS] = {
	    [START_ALIVE] = 1,     [START_DORMANT] = 1,           [BUY] = 0.5,
	    [IDLE] = mean_gap / 2, [STAY_ALIVE] = 5 * mean_gap,   [ALIVE_TO_DORMANT] = 1,
	    [ALIVE_TO_DEAD] = 0.5, [STAY_DORMANT] = 5 * mean_gap, [DORMANT_TO_ALIVE] = 1,
	};

	for (BtydtiEvent event = 0; event < BTYDTI_EVENTS; event++)
		pseudo_counts[event] = start[event] > 0 ? counts[event] : 0;
}

/* One start in each kind of mode that the likelihood has. The first is near the prior's. */
static int
choose_starts(const SilenceTotals *totals, double mean_gap, const BtydtiOptions *options,
              BtydtiParameters *starts)
{
	double rate = 1 / mean_gap;
	double spell = rate / (5 + 2 * rate);
	double once = 1 / (totals->periods / totals->customers + 4);
	int count = 0;

	if (options->has_initial)
	{
		starts[0] = options->initial;
		return 1;
	}
	starts[count++] = (BtydtiParameters){0.6, 1.5 * rate / (1 + rate), spell, spell / 2, spell};
	if (!options->flat_prior && totals->customers == 1 &&
	    totals->purchases < PURCHASES_THAT_OUTWEIGH_PRIOR)
		return count;

	/* One long spell alive, after a late start or before an early end. */
	starts[count++] = (BtydtiParameters){0.1, 3 * rate / (1 + 3 * rate), once / 10, once, once};
	if (!options->dormancy)
		return count;

	/* Buys whenever awake, and sleeps at once. */
	starts[count++] = (BtydtiParameters){0.1, 0.95, 0.8, 0.05, rate / (1 + rate)};
	/* Short bursts. */
	starts[count++] = (BtydtiParameters){0.5, 0.3 + rate / 2, 0.2, 0.02, rate / 2};
	/* A few long spells. */
	starts[count++] = (BtydtiParameters){0.9, 3 * rate / (1 + 3 * rate), 3 * once, once / 2, once};
	/* Awake in every other period. */
	starts[count++] =
	    (BtydtiParameters){0.5, 2 * rate / (1 + 2 * rate), 1 - once, once / 10, 1 - once};
	return count;
}

BtydtiFit
btydti_fit_silences(const Silences *silences, const BtydtiOptions *options)
{
	BtydtiFit fit = {.totals = silence_totals(silences)};
	double mean_gap = (fit.totals.periods + 1) / (fit.totals.purchases + 1);
	BtydtiParameters starts[MAX_STARTS];
	double events[MAX_STARTS][BTYDTI_EVENTS];
	int count = choose_starts(&fit.totals, mean_gap, options, starts);
	Fitting fitting = {silences, {0}};
	EmProblem problem = {BTYDTI_EVENTS, &fitting, baum_welch_step, normalise};

	for (int i = 0; i < count; i++)
	{
		if (!options->dormancy)
			starts[i] = (BtydtiParameters){1, starts[i].p, 0, starts[i].s2, 0};
		to_events(&starts[i], events[i]);
	}
	if (!options->flat_prior)
		weak_prior(mean_gap, events[0], fitting.pseudo_counts);

	EmResult winner = btydti_race(&problem, expect, &options->em, events, count);
	ExpectedCounts expected;

	fit.model = from_events(events[0]);
	fit.iterations = winner.iterations;
	fit.converged = winner.converged;
	fit.log_likelihood = btydti_expect(&fit.model, silences, &expected);

	/* The customers, but summed so that rounding leaves no share above 1. */
	double total = expected.last_state[STATE_ALIVE] + expected.last_state[STATE_DORMANT] +
	               expected.last_state[STATE_DEAD];

	for (BtydtiState state = 0; state < BTYDTI_STATES; state++)
		fit.last_state[state] = expected.last_state[state] / total;
	return fit;
}
