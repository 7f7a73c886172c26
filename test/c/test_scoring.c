/* Scores, values, intervals and decoding, against calculations that walk every period. */
#include <string.h>

#include "math/btydti_decode.h"
#include "math/host.h"
#include "math/population.h"
#include "math/purchase_interval.h"

#include "btydti_oracle.h"
#include "tap.h"

#define MAX_PERIODS 5001
#define MAX_HORIZON 150
#define MAX_NODES 64

static bool bought[MAX_PERIODS];
static uint8_t bytes[MAX_PERIODS];

typedef struct Truth
{
	double log_likelihood;
	double smoothed[MAX_PERIODS][3];
	double discounted;
	double counts[MAX_HORIZON + 1]; /* the distribution of purchases over the horizon */
} Truth;

static struct
{
	double likelihood, state, value, any, pairs, smoothed, interval;
} worst;

/* `mass` is by state and purchases so far, at the start of the horizon's first period. */
static void
walk_horizon(const Matrices *m, double mass[][3], const Question *question, Truth *truth)
{
	for (int t = 1; t <= question->horizon; t++)
		for (int n = t - 1; n >= 0; n--)
		{
			double buys = mass[n][0] * m->emit[0][1];
			double quiet[3] = {mass[n][0] * m->emit[0][0], mass[n][1], mass[n][2]};

			truth->discounted += buys * exp(-question->discount_rate * t);
			for (int to = 0; to < 3; to++)
			{
				mass[n + 1][to] += buys * m->move[0][to];
				mass[n][to] = quiet[0] * m->move[0][to] + quiet[1] * m->move[1][to] +
				              quiet[2] * m->move[2][to];
			}
		}
	for (int n = 0; n <= question->horizon; n++)
		truth->counts[n] += mass[n][0] + mass[n][1] + mass[n][2];
}

static void
find_truth(const Mixture *mixture, int periods, const Question *question, Truth *truth)
{
	static double smoothed[MAX_PERIODS][3];
	long double joint[MAX_NODES];
	long double total = 0;
	ExpectedCounts unused;

	memset(truth, 0, sizeof(Truth));
	for (int i = 0; i < mixture->size; i++)
		total += joint[i] =
		    expl((long double) mixture->log_weights[i] +
		         forward_backward(&mixture->nodes[i], bought, periods, &unused, NULL));
	truth->log_likelihood = logl(total);
	for (int i = 0; total > 0 && i < mixture->size; i++)
	{
		Matrices m = matrices_of(&mixture->nodes[i]);
		double mass[MAX_HORIZON + 1][3] = {{0}};
		double weight = joint[i] / total;

		forward_backward(&mixture->nodes[i], bought, periods, &unused, smoothed);
		for (int to = 0; to < 3; to++)
		{
			for (int t = 0; t < periods; t++)
				truth->smoothed[t][to] += weight * smoothed[t][to];
			for (int from = 0; from < 3; from++)
				mass[0][to] += weight * (periods ? smoothed[periods - 1][from] * m.move[from][to]
				                                 : m.start[to] / 3);
		}
		walk_horizon(&m, mass, question, truth);
	}
}

static double
expect(const Belief *belief, Question question)
{
	double outlook[OUTLOOK_ROWS * MAX_NODES];

	return outlook_fill(outlook, belief->size, belief->nodes, &question)
	           ? belief_expect(belief, outlook)
	           : INFINITY;
}

static void
note(double *worst_so_far, double got, double expected)
{
	*worst_so_far = fmax(*worst_so_far, discrepancy(got, expected));
}

static void
compare_counts(const Belief *belief, int horizon, const Truth *truth)
{
	PurchaseCounts *counts = purchase_counts_new(belief->size, horizon);
	const double level = 0.8765;
	double below = 0;
	double pairs = 0;
	int ends[2] = {0, 0};
	int got[2];

	for (int n = 0; n <= horizon; n++)
	{
		below += truth->counts[n];
		pairs += truth->counts[n] * n * (n - 1) / 2;
		ends[0] += below < (1 - level) / 2;
		ends[1] += below < (1 + level) / 2;
	}
	purchase_interval(counts, belief, level, got);
	purchase_counts_free(counts);
	note(&worst.interval, got[0], ends[0]);
	note(&worst.interval, got[1], ends[1]);
	note(&worst.any, expect(belief, (Question){ANY_PURCHASE, horizon}), 1 - truth->counts[0]);
	note(&worst.pairs, expect(belief, (Question){PURCHASE_PAIRS, horizon}), pairs);
}

static void
compare(Random *random, const Mixture *mixture, const Belief *belief, const History *history)
{
	static Truth truth;
	static double smoothed[MAX_PERIODS][3];
	int horizon = (int) (pow(random_uniform(random), 2) * MAX_HORIZON);
	Question question = {DISCOUNTED_PURCHASES, horizon, 0.02 * random_uniform(random)};
	double state[3];

	find_truth(mixture, history->periods, &question, &truth);
	note(&worst.likelihood, belief->log_likelihood, truth.log_likelihood);
	if (isinf(truth.log_likelihood))
		return;
	note(&worst.value, expect(belief, question), truth.discounted);
	compare_counts(belief, horizon, &truth);
	belief_state(belief, state);
	btydti_smooth(belief, history, smoothed);
	for (int s = 0; s < 3 && history->periods > 0; s++)
	{
		note(&worst.state, state[s], truth.smoothed[history->periods - 1][s]);
		for (int t = 0; t < history->periods; t++)
			note(&worst.smoothed, smoothed[t][s], truth.smoothed[t][s]);
	}
}

static void
compare_model(Random *random, BtydtiParameters model, int periods)
{
	History history = history_of(bought, periods, bytes);
	double state[3];
	Belief belief = belief_of_model(&model, &history, state);

	compare(random, &(Mixture){1, &model, &(double){0}}, &belief, &history);
}

static void
compare_population(Random *random)
{
	Population population = {{4, {-6, -3, -1, 2}},
	                         {[MEMBER_HEAVY_TAILED] = {0.5, {-3, 0.5, -6, 0}},
	                          [MEMBER_SHARED_SPELLS] = {0.2, {-2, 0, -7, 0, -4, -5, 1}},
	                          [MEMBER_VARIED_SPELLS] = {0.3, {-4, 0.3, -5, 0.2, -3, -2, 0}}}};
	Mixture mixture = population_mixture(&population);
	Scorer *scorer = scorer_new(mixture);

	for (int trial = 0; trial < 60; trial++)
	{
		/* The last two are silences that displace each other in the scorer's cache. */
		int periods = trial < 58 ? trial * trial / 8 : 900 + 4096 * (trial - 58);
		BtydtiParameters source = trial < 58 ? awkward_model(random) : (BtydtiParameters){1};

		simulate(random, &source, periods, bought, NULL);

		History history = history_of(bought, periods, bytes);
		Belief belief = scorer_believe(scorer, &history);

		compare(random, &mixture, &belief, &history);
	}
	scorer_free(scorer);
}

static void
test_for_ever(Random *random)
{
	const double alive[3] = {0.7, 0.2, 0.1};
	double error = 0;

	for (int trial = 0; trial < 1000; trial++)
	{
		BtydtiParameters model = awkward_model(random);
		Belief belief = belief_of_state(&model, alive);
		double rate = trial % 2 ? 1e-4 : 0;
		double for_ever = expect(&belief, (Question){DISCOUNTED_PURCHASES, FOR_EVER, rate});
		double far = expect(&belief, (Question){DISCOUNTED_PURCHASES, 1000000000, rate});
		double half = expect(&belief, (Question){DISCOUNTED_PURCHASES, 500000000, rate});

		/* A sum that still grows so far out must be called infinite, unless someone dies. */
		if (far <= half * (1 + 1e-12))
			note(&error, for_ever, far);
		else if (model.s2 == 0)
			note(&error, for_ever, INFINITY);
	}
	at_most(error, 1e-6, "for ever is the limit of long horizons");
}

static void
test_viterbi(Random *random)
{
	double error = 0;

	for (int trial = 0; trial < 1500; trial++)
	{
		BtydtiParameters model = awkward_model(random);
		Matrices m = matrices_of(&model);
		int periods = 1 + trial % 7;
		int path[7] = {0};
		uint8_t got[7];
		long double best = 0;

		simulate(random, &model, periods, bought, NULL);
		do
			best = fmaxl(best, path_probability(&m, bought, path, periods));
		while (next_path(path, periods));
		btydti_viterbi(&model, bought, periods, got);
		for (int t = 0; t < periods; t++)
			path[t] = got[t];
		note(&error, path_probability(&m, bought, path, periods) / best, 1);
	}
	at_most(error, 1e-12, "the Viterbi path is the best of all paths");
}

int
main(void)
{
	Random random = random_seeded(2);

	for (int trial = 0; trial < 800; trial++)
	{
		BtydtiParameters source = awkward_model(&random);

		simulate(&random, &source, trial % 400, bought, NULL);
		compare_model(&random, trial % 3 ? source : awkward_model(&random), trial % 400);
	}
	for (int t = 0; t < MAX_PERIODS; t++)
		bought[t] = t < 3000 || t == 5000;
	compare_model(&random, (BtydtiParameters){1, 0.8, 0.01, 0.01, 0}, 5001);
	compare_model(&random, (BtydtiParameters){1, 0.8, 0.01, 0, 0.5}, 5000);
	compare_population(&random);

	at_most(worst.likelihood, 1e-10, "log-likelihood");
	at_most(worst.state, 1e-10, "the last period's state");
	at_most(worst.value, 1e-10, "discounted purchases");
	at_most(worst.any, 1e-10, "the chance of any purchase");
	at_most(worst.pairs, 1e-10, "the second moment");
	at_most(worst.interval, 0, "the predictive interval");
	at_most(worst.smoothed, 1e-9, "every period's state");
	test_for_ever(&random);
	test_viterbi(&random);
	return done_testing();
}
