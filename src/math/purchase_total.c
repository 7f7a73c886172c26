#include "math/purchase_total.h"

#include <math.h>

#include <Rmath.h>

#include "math/forecast.h"
#include "math/host.h"

/* Only differences between totals are wanted, and a small sample gives those well. */
#define THINNING 4
/* In standard errors. Short, since a whole one can leave a curved ridge. */
#define NUDGE 1e-3

static double
member_total(const Population *population, Member member, const double *values,
             const WeightedHistories *list, double newcomers, int32_t horizon)
{
	Mixture mixture = member_mixture(&population->rates, member, values);
	Scorer *scorer = scorer_new(mixture);
	double *outlook = rows_alloc(OUTLOOK_ROWS * mixture.size);

	outlook_fill(outlook, mixture.size, mixture.nodes, &(Question){DISCOUNTED_PURCHASES, horizon});

	Belief belief = scorer_believe(scorer, &(History){0});
	double total = newcomers * belief_expect(&belief, outlook);

	for (int h = 0; h < list->size; h++)
	{
		belief = scorer_believe(scorer, &list->items[h].history);
		total += list->items[h].weight * belief_expect(&belief, outlook);
	}
	rows_free(outlook);
	scorer_free(scorer);
	return total;
}

/* The delta method within each member, and the spread between the members. */
double
estimation_variance(const Population *population, const HistorySample *customers, int32_t horizon)
{
	WeightedHistories list = sample_list(customers, THINNING);
	double totals[MEMBERS] = {0};
	double mean = 0;
	double variance = 0;

	for (Member member = 0; member < MEMBERS; member++)
	{
		const MemberFit *fit = &population->members[member];

		if (fit->weight == 0)
			continue;
		totals[member] =
		    member_total(population, member, fit->values, &list, customers->newcomers, horizon);
		mean += fit->weight * totals[member];
		for (int direction = 0; direction < member_hyperparameters(member); direction++)
		{
			double values[HYPERPARAMETERS];

			for (int i = 0; i < HYPERPARAMETERS; i++)
				values[i] = fit->values[i] + NUDGE * fit->errors[direction][i];
			if (!member_in_range(member, values))
				continue;

			double shift =
			    member_total(population, member, values, &list, customers->newcomers, horizon) -
			    totals[member];

			variance += fit->weight * (shift / NUDGE) * (shift / NUDGE);
		}
	}
	for (Member member = 0; member < MEMBERS; member++)
		variance += population->members[member].weight * pow(totals[member] - mean, 2);
	host_free(list.items);
	return variance;
}

void
total_interval(double mean, double variance, double level, double ends[2])
{
	/* Beyond these shapes both ends round to the mean. */
	bool spread =
	    mean * mean > 1e-12 * variance && variance > 1e-3 && mean * mean < 1e24 * variance;

	for (int upper = 0; upper < 2; upper++)
		ends[upper] = round(
		    spread ? qgamma((1 - level) / 2, mean * mean / variance, variance / mean, !upper, false)
		           : mean);
}
