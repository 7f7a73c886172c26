/* Simulated customer bases whose future and hidden states are known, and how a fit does on them. */
#ifndef CONJHMM_SIMULATED_BASE_H
#define CONJHMM_SIMULATED_BASE_H

#include "math/host.h"
#include "math/population_fit.h"
#include "math/purchase_interval.h"
#include "math/purchase_total.h"

#include "btydti_oracle.h"
#include "default_options.h"

#define CALIBRATION_BINS 5
#define LEVEL 0.9

/* Rates and leaving vary between customers log-normally, and ages between half and all of
 * `periods`. */
typedef struct Design
{
	int customers;
	int periods;
	int horizon;
	BtydtiParameters typical;
	double rate_sd;
	double leaving_sd;
} Design;

typedef struct KnownCustomer
{
	History history;
	int state;
	int future;
} KnownCustomer;

typedef struct Base
{
	Design design;
	KnownCustomer *customers;
	uint8_t *bytes;
	HistorySample sample;
} Base;

typedef struct Outcome
{
	PopulationFit fit;
	double rmse;
	double brier;
	double miscalibration; /* the mean gap between stated and seen shares, over bins and states */
	double covered;        /* the share of customers whose interval held their purchases */
	double two_sided;      /* the share whose interval starts above 0, and so can miss both ways */
	double two_sided_covered;
	bool total_covered;
} Outcome;

static inline double
log_normal(Random *random, double sd)
{
	double radius = sqrt(-2 * log(random_uniform(random)));

	return exp(sd * radius * cos(2 * M_PI * random_uniform(random)));
}

static inline Base
base_new(Design design, uint64_t seed)
{
	Random random = random_seeded(seed);
	Base base = {design, host_alloc(design.customers * sizeof(KnownCustomer)),
	             host_alloc((size_t) design.customers * design.periods)};
	bool *bought = host_alloc_zeroed(design.periods + design.horizon);
	int *states = host_alloc_zeroed((design.periods + design.horizon) * sizeof(int));

	for (int i = 0; i < design.customers; i++)
	{
		BtydtiParameters model = design.typical;
		double leaving = fmin(log_normal(&random, design.leaving_sd), 0.9 / (model.s1 + model.s2));
		int age = design.periods - (int) (random_uniform(&random) * design.periods / 2);
		KnownCustomer *customer = &base.customers[i];

		model.p = 1 / (1 + (1 / model.p - 1) * log_normal(&random, design.rate_sd));
		model.s1 *= leaving;
		model.s2 *= leaving;
		simulate(&random, &model, age + design.horizon, bought, states);
		*customer = (KnownCustomer){
		    history_of(bought, age, base.bytes + (size_t) i * design.periods), states[age - 1]};
		for (int t = age; t < age + design.horizon; t++)
			customer->future += bought[t];
		sample_add(&base.sample, &customer->history);
	}
	host_free(bought);
	host_free(states);
	return base;
}

static inline void
base_free(Base *base)
{
	host_free(base->customers);
	host_free(base->bytes);
	sample_free(&base->sample);
}

static inline Outcome
base_outcome(const Base *base, bool dormancy)
{
	BtydtiOptions options = BTYDTI_DEFAULT_OPTIONS;

	options.dormancy = dormancy;

	Outcome outcome = {population_fit(&base->sample, &options, NULL)};
	Mixture mixture = population_mixture(&outcome.fit.population);
	Scorer *scorer = scorer_new(mixture);
	double *means = rows_alloc(2 * OUTLOOK_ROWS * mixture.size);
	double *pairs = means + OUTLOOK_ROWS * mixture.size;
	int horizon = base->design.horizon;
	double share = 1.0 / base->design.customers;
	double gaps[3][CALIBRATION_BINS + 1] = {{0}};
	double mean = 0;
	double variance = estimation_variance(&outcome.fit.population, &base->sample, horizon);
	double actual = 0;
	double total[2];
	PurchaseCounts *counts = purchase_counts_new(mixture.size, horizon);

	outlook_fill(means, mixture.size, mixture.nodes, &(Question){DISCOUNTED_PURCHASES, horizon});
	outlook_fill(pairs, mixture.size, mixture.nodes, &(Question){PURCHASE_PAIRS, horizon});
	for (int i = 0; i < base->design.customers; i++)
	{
		const KnownCustomer *customer = &base->customers[i];
		Belief belief = scorer_believe(scorer, &customer->history);
		double expected = belief_expect(&belief, means);
		double state[3];
		int ends[2];

		belief_state(&belief, state);
		for (int s = 0; s < 3; s++)
		{
			double gap = state[s] - (customer->state == s);

			outcome.brier += share * gap * gap;
			gaps[s][(int) (state[s] * CALIBRATION_BINS)] += share * gap / 3;
		}
		purchase_interval(counts, &belief, LEVEL, ends);

		bool covered = customer->future >= ends[0] && customer->future <= ends[1];

		outcome.covered += share * covered;
		outcome.two_sided += share * (ends[0] > 0);
		outcome.two_sided_covered += share * (ends[0] > 0 && covered);
		outcome.rmse += share * pow(expected - customer->future, 2);
		mean += expected;
		variance += 2 * belief_expect(&belief, pairs) + expected - expected * expected;
		actual += customer->future;
	}
	for (int s = 0; s < 3; s++)
		for (int bin = 0; bin <= CALIBRATION_BINS; bin++)
			outcome.miscalibration += fabs(gaps[s][bin]);
	outcome.rmse = sqrt(outcome.rmse);
	total_interval(mean, variance, LEVEL, total);
	outcome.total_covered = actual >= total[0] && actual <= total[1];
	purchase_counts_free(counts);
	rows_free(means);
	scorer_free(scorer);
	return outcome;
}

#endif
