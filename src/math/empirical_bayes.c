/*
 * Parameter 0 is the log of the prior's concentration or variance, and parameter 1 places its mean.
 * Complete pooling lies at an infinite parameter 0, so it is tried apart and wins ties.
 */
#include "math/empirical_bayes.h"

#include <math.h>
#include <stdbool.h>

#include "math/host.h"
#include "math/newton.h"
#include "math/rising.h"

/* How far, in logs, a climb may go past the profiled range. */
#define MARGIN 14.0
#define LEAST_PROFILED_SHAPE 0.05
/* A prior with this many times the evidence of the largest unit is hard to tell from pooling. */
#define MOST_PROFILED_RATIO 50.0
#define MAX_LOG_MEAN 600.0

/* Enough to outweigh any unit a million times over. */
static double
pooling_shape(double largest_count)
{
	return fmax(1e12, 1e6 * largest_count);
}

typedef struct Totals
{
	double x, y;
	double largest_x, least_y;
} Totals;

static Totals
totals_of(UnitList list)
{
	Totals totals = {.least_y = INFINITY};

	for (size_t i = 0; i < list.count; i++)
	{
		Unit unit = list.units[i];

		host_check_cancel_at(i);
		totals = (Totals){totals.x + unit.copies * unit.x, totals.y + unit.copies * unit.y,
		                  fmax(totals.largest_x, unit.x), fmin(totals.least_y, unit.y)};
	}
	return totals;
}

/* Finds the best finite concentration, and returns whether it beats `pooled`. */
static bool
is_overdispersed(NewtonProblem problem, double largest_count, const double *pooled, double *best)
{
	double start[] = {log(MOST_PROFILED_RATIO * fmax(1, largest_count)), pooled[1]};

	problem.size = 2;
	problem.lower[0] = log(LEAST_PROFILED_SHAPE) - MARGIN;
	problem.upper[0] = pooled[0];
	problem.lower[1] = -MAX_LOG_MEAN;
	problem.upper[1] = MAX_LOG_MEAN;

	NewtonPoint limit = newton_evaluate(&problem, pooled);
	NewtonPoint peak = newton_search(&problem, start, log(LEAST_PROFILED_SHAPE));

	best[0] = peak.at[0];
	best[1] = peak.at[1];
	return newton_advantage(&peak, &limit) > 0;
}

/* The beta-binomial likelihood factors over successes, failures and trials, taken apart. */
static void
evaluate_beta(const void *data, NewtonPoint *point)
{
	const UnitList *histograms = data;
	double total = exp(point->at[0]);
	double p = 1 / (1 + exp(-point->at[1])), q = 1 / (1 + exp(point->at[1]));
	Rising a = rising(histograms[MARGIN_SUCCESSES], total * p);
	Rising b = rising(histograms[MARGIN_FAILURES], total * q);
	Rising n = rising(histograms[MARGIN_TRIALS], total);

	point->value = a.value + b.value - n.value;
	point->magnitude = a.magnitude + b.magnitude + n.magnitude;
	point->gradient[0] = a.first + b.first - n.first;
	point->gradient[1] = q * a.first - p * b.first;
	point->hessian[0][0] = a.second + b.second - n.second;
	point->hessian[0][1] = q * a.second - p * b.second;
	point->hessian[1][1] = q * q * a.second + p * p * b.second - p * q * (a.first + b.first);
}

/* With no event at all the likeliest mean is 0, which no prior has. Half an event stands in. */
static double
some_events(double events)
{
	return events > 0 ? events : 0.5;
}

void
fit_beta_prior(UnitList units, double *prior)
{
	UnitList histograms[BINOMIAL_MARGINS];
	double sums[BINOMIAL_MARGINS] = {0}, most_trials = units.units[units.count - 1].y;
	Unit *next = units.units;

	for (int margin = 0; margin < BINOMIAL_MARGINS; margin++)
	{
		UnitList counts = {next, 0};

		for (; next < units.units + units.count && next->x == margin; next++)
			counts.count += next->y > 0;
		counts.units = next - counts.count;
		sums[margin] = totals_of(counts).y;
		histograms[margin] = condense_counts(counts);
	}

	NewtonProblem problem = {.evaluate = evaluate_beta, .data = histograms};
	double successes = sums[MARGIN_SUCCESSES], failures = sums[MARGIN_FAILURES];
	double total = pooling_shape(most_trials),
	       odds = some_events(successes) / some_events(failures);
	double best[2];

	if (successes > 0 && failures > 0 &&
	    is_overdispersed(problem, most_trials, (double[]){log(total), log(odds)}, best))
	{
		total = exp(best[0]);
		odds = exp(best[1]);
	}
	prior[0] = total / (1 + 1 / odds);
	prior[1] = total / (1 + odds);
}

/* The negative binomial likelihood. `data` is the units, then the histogram of their counts. */
static void
evaluate_gamma(const void *data, NewtonPoint *point)
{
	const UnitList *lists = data;
	double a = exp(point->at[0]), scale = exp(point->at[1] - point->at[0]);
	Rising counts = rising(lists[1], a);
	double log_zero = 0, log_events = 0, expected = 0, residual = 0, information = 0;

	for (size_t i = 0; i < lists[0].count; i++)
	{
		Unit unit = lists[0].units[i];
		double odds = scale * unit.y, q = 1 / (1 + odds), p = odds * q;
		double small = log1p(odds < 1 ? odds : 1 / odds), large = small + fabs(log(odds));

		host_check_cancel_at(i);
		log_zero -= unit.copies * a * (odds < 1 ? small : large);
		log_events -= unit.x > 0 ? unit.copies * unit.x * (odds < 1 ? large : small) : 0;
		expected += unit.copies * a * p;
		residual += unit.copies * (unit.x * q - a * p);
		information += unit.copies * (unit.x + a) * p * q;
	}
	point->value = counts.value + log_zero + log_events;
	point->magnitude = counts.magnitude - log_zero - log_events;
	point->gradient[0] = counts.first + log_zero - residual;
	point->gradient[1] = residual;
	point->hessian[0][0] = counts.second + log_zero + 2 * expected - information;
	point->hessian[0][1] = information - expected;
	point->hessian[1][1] = -information;
}

/* How often each count of events above 0 occurs. The units are in order of it. */
static UnitList
event_histogram(UnitList list)
{
	UnitList counts = {host_alloc(list.count * sizeof(Unit)), 0};

	for (size_t i = 0; i < list.count; i++)
	{
		host_check_cancel_at(i);
		if (i > 0 && list.units[i].x == list.units[i - 1].x && counts.count > 0)
			counts.units[counts.count - 1].copies += list.units[i].copies;
		else if (list.units[i].x > 0)
			counts.units[counts.count++] = (Unit){0, list.units[i].x, list.units[i].copies};
	}
	return condense_counts(counts);
}

void
fit_gamma_prior(UnitList units, double *prior)
{
	UnitList lists[] = {units, event_histogram(units)};
	NewtonProblem problem = {.evaluate = evaluate_gamma, .data = lists};
	Totals totals = totals_of(units);
	double shape = pooling_shape(totals.largest_x), mean = some_events(totals.x) / totals.y;
	double best[2];

	if (totals.x > 0 &&
	    is_overdispersed(problem, totals.largest_x, (double[]){log(shape), log(mean)}, best))
	{
		shape = exp(best[0]);
		mean = exp(best[1]);
	}
	prior[0] = shape;
	prior[1] = mean / shape;
}

/* The best mean at a given variance between units, and its precision. */
static double
weighted_mean(UnitList list, double variance, double *precision)
{
	double origin = list.units[list.count / 2].x, total = 0, weights = 0;

	for (size_t i = 0; i < list.count; i++)
	{
		Unit unit = list.units[i];
		double weight = unit.copies / (unit.y * unit.y + variance);

		host_check_cancel_at(i);
		weights += weight;
		total += weight * (unit.x - origin);
	}
	*precision = weights;
	return origin + total / weights;
}

/* The mean has a closed form, so this is the profile likelihood of the variance alone. */
static void
evaluate_normal(const void *data, NewtonPoint *point)
{
	const UnitList *list = data;
	double variance = exp(point->at[0]), precision;
	double mean = weighted_mean(*list, variance, &precision);
	double value = 0, magnitude = 0, slope = 0, curvature = 0, drift = 0;

	for (size_t i = 0; i < list->count; i++)
	{
		Unit unit = list->units[i];
		double weight = 1 / (unit.y * unit.y + variance), share = variance * weight;
		double pull = weight * (unit.x - mean), square = pull * (unit.x - mean);
		double log_weight = log(weight);

		host_check_cancel_at(i);
		value += unit.copies * (log_weight - square) / 2;
		magnitude += unit.copies * (1 + fabs(log_weight) + square);
		slope += unit.copies * share * (square - 1) / 2;
		curvature += unit.copies * share * share * (0.5 - square);
		drift += unit.copies * share * pull;
	}
	point->value = value;
	point->magnitude = magnitude;
	point->gradient[0] = slope;
	point->hessian[0][0] = slope + curvature + drift * (drift / precision);
}

void
fit_normal_prior(UnitList units, double *prior)
{
	double range = units.units[units.count - 1].x - units.units[0].x;
	double least_error = totals_of(units).least_y, variance = 0, precision;

	/* Where no residual can exceed its standard error, the likelihood only falls with variance. */
	if (range > least_error)
	{
		double least = 2 * log(least_error) - log(MOST_PROFILED_RATIO), most = 2 * log(range);
		NewtonProblem problem = {1, evaluate_normal, &units, {least - MARGIN}, {most}};
		NewtonPoint peak = newton_search(&problem, &least, most);
		NewtonPoint pooled = {.at = {-INFINITY}};

		evaluate_normal(&units, &pooled);
		if (!isfinite(pooled.value) || newton_advantage(&peak, &pooled) > 0)
			variance = exp(peak.at[0]);
	}
	prior[0] = weighted_mean(units, variance, &precision);
	prior[1] = sqrt(variance);
}
