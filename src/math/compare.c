/*
 * Every comparison is an integral of densities and tails, all positive, along an axis that the arms
 * share. So a probability of 1e-200 keeps its digits.
 */
#include "math/compare.h"

#include "math/axis.h"
#include "math/host.h"

/* Results smaller than this may owe something to what SHALLOW_TAIL leaves out. */
#define SHALLOW_FLOOR 1e-11

static void
first_wins_at(const void *data, double u, double *value)
{
	const Arm *arms = ((const Axis *) data)->arms;

	*value = arm_density(arms, u) * arm_tail(arms + 1, u, false);
}

static double
integrate_greater(const Distribution *a, const Distribution *b, double tail)
{
	Distribution pair[] = {*a, *b};
	Axis axis = axis_create(pair, 2, tail);
	double probability;

	axis_centre(&axis, axis.origin);
	axis_integrate(&axis, (Integrand){first_wins_at, &axis, 1}, axis.origin->lower,
	               axis.arms->upper, &probability);
	host_free(axis.arms);
	if (probability < SHALLOW_FLOOR && tail == SHALLOW_TAIL)
		return integrate_greater(a, b, DEEP_TAIL);
	return fmin(probability, 1);
}

/* Integrates the smaller of the two chances, so that they sum to 1 and it keeps its digits. */
double
prob_greater(const Distribution *a, const Distribution *b)
{
	double gap = a->family->mean_gap(a, b);

	if (a->a == b->a && a->b == b->b && a->scale == b->scale && gap == 0)
		return 0.5;
	if (a->family->prob_greater)
		return a->family->prob_greater(a, b);
	if (gap > 0)
	{
		double less = integrate_greater(b, a, SHALLOW_TAIL);

		return less < 0.99 ? 1 - less : integrate_greater(a, b, SHALLOW_TAIL);
	}

	double greater = integrate_greater(a, b, SHALLOW_TAIL);

	return greater < 0.99 ? greater : 1 - integrate_greater(b, a, SHALLOW_TAIL);
}

/* Each arm's density times the chance that all the others lie below. */
static void
each_wins_at(const void *data, double u, double *values)
{
	const Axis *axis = data;
	double all_below = 1;

	for (int i = 0; i < axis->count && all_below > 0; i++)
	{
		host_check_cancel_at(i);
		values[i] = u < axis->arms[i].upper ? arm_tail(axis->arms + i, u, false) : 1;
		all_below = all_below * values[i] > SHALLOW_TAIL ? all_below * values[i] : 0;
	}
	for (int i = 0; i < axis->count; i++)
		values[i] = all_below > 0 && u < axis->arms[i].upper
		                ? arm_density(axis->arms + i, u) * (all_below / values[i])
		                : 0;
}

void
prob_best(const Distribution *arms, int count, double *probabilities)
{
	if (count <= 2)
	{
		for (int i = 0; i < count; i++)
			probabilities[i] = count == 1 ? 1 : prob_greater(arms + i, arms + 1 - i);
		return;
	}

	Axis axis = axis_create(arms, count, SHALLOW_TAIL);
	double total = 0;

	axis_centre(&axis, axis.origin);
	axis_integrate(&axis, (Integrand){each_wins_at, &axis, count}, axis.origin->lower,
	               axis_top(&axis, NULL), probabilities);
	host_free(axis.arms);
	for (int i = 0; i < count; i++)
		total += probabilities[i];
	for (int i = 0; i < count; i++)
		probabilities[i] /= total;
}

/* The chance that x lies above the focus and below some other arm, times dx/du. */
static void
regret_at(const void *data, double u, double *value)
{
	const Axis *axis = data;
	const Arm *ruler = shifts_and_scales(axis->focus->d) ? axis->widest : axis->focus;
	double any_above = 0;

	for (int i = 0; i < axis->count && any_above < 1; i++)
	{
		const Arm *arm = axis->arms + i;

		host_check_cancel_at(i);
		if (arm != axis->focus && (u < arm->upper || isfinite(arm->d->df)))
			any_above += (1 - any_above) * arm_tail(arm, u, true);
	}
	*value = exp(log(any_above * arm_tail(axis->focus, u, false)) +
	             ruler->d->family->log_jacobian(ruler->d, u));
}

/* The integral of a power-law tail from u outwards. */
static double
tail_remainder(const Axis *axis, const Arm *arm, double u, bool upper)
{
	if (isinf(arm->d->df))
		return 0;
	return arm_tail(arm, u, upper) * fabs(u - arm->position) / (arm->d->df - 1) *
	       axis->widest->d->scale;
}

static double
integrate_loss(const Distribution *arms, int count, int chosen, double tail)
{
	Axis axis = axis_create(arms, count, tail);
	const Arm *focus = axis.focus = axis.arms + chosen;
	double loss;

	axis_centre(&axis, focus);

	double top = axis_top(&axis, focus);

	axis_integrate(&axis, (Integrand){regret_at, &axis, 1}, focus->lower, top, &loss);
	if (focus->lower < top)
		for (const Arm *arm = axis.arms; arm < axis.arms + count; arm++)
			loss += tail_remainder(&axis, arm, arm == focus ? focus->lower : top, arm != focus);
	host_free(axis.arms);
	return loss;
}

/* Losses differ as the means do, so only the least needs an integral. */
void
expected_losses(const Distribution *arms, int count, double *losses)
{
	const Family *family = arms->family;
	double lead = INFINITY, least = 0;
	bool have_means = true;
	int best = 0;

	for (int i = 0; i < count; i++)
	{
		have_means &= arms[i].df > 1;
		if (family->mean_gap(arms + i, arms + best) > 0)
			best = i;
	}
	for (int i = 0; i < count; i++)
	{
		losses[i] = fmax(0, family->mean_gap(arms + best, arms + i));
		if (i != best)
			lead = fmin(lead, losses[i]);
	}
	if (count == 1)
		return;
	if (!have_means)
		least = INFINITY;
	else if (count == 2 && family->expected_loss)
		least = family->expected_loss(arms + best, arms + 1 - best);
	else
	{
		least = integrate_loss(arms, count, best, SHALLOW_TAIL);
		if (least < SHALLOW_FLOOR * lead)
			least = integrate_loss(arms, count, best, DEEP_TAIL);
	}
	for (int i = 0; i < count; i++)
		losses[i] += least;
}

double
expected_loss(const Distribution *chosen, const Distribution *other)
{
	double losses[2];

	expected_losses((Distribution[]){*chosen, *other}, 2, losses);
	return losses[0];
}
