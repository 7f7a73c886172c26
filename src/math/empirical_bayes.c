/*
 * Parameter 0 is the log of the prior's concentration or variance, and parameter 1 places its mean.
 * Complete pooling lies at an infinite parameter 0, so it is tried apart and wins ties.
 */
#include "math/empirical_bayes.h"

#include <math.h>
#include <stdbool.h>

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

static double
sum_of(const DigestPoints *list)
{
	double sum = 0;

	for (int i = 0; i < list->count; i++)
		sum += list->points[i].copies * list->points[i].at;
	return sum;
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

static void
evaluate_beta(const void *data, NewtonPoint *point)
{
	const DigestPoints *digests = data;
	double total = exp(point->at[0]);
	double p = 1 / (1 + exp(-point->at[1])), q = 1 / (1 + exp(point->at[1]));
	Rising a = rising(&digests[OF_SUCCESSES], total * p);
	Rising b = rising(&digests[OF_FAILURES], total * q);
	Rising n = rising(&digests[OF_TRIALS], total);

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
fit_beta_prior(const DigestPoints *digests, double *prior)
{
	NewtonProblem problem = {.evaluate = evaluate_beta, .data = digests};
	double successes = sum_of(&digests[OF_SUCCESSES]), failures = sum_of(&digests[OF_FAILURES]);
	double most_trials = digests[OF_TRIALS].at.most;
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

/* The negative binomial likelihood. */
static void
evaluate_gamma(const void *data, NewtonPoint *point)
{
	const DigestPoints *digests = data, *exposures = &digests[OF_EXPOSURES];
	double a = exp(point->at[0]), scale = exp(point->at[1] - point->at[0]);
	Rising counts = rising(&digests[OF_EVENTS], a);
	double log_zero = 0, log_events = 0, expected = 0, residual = 0, information = 0;

	for (int i = 0; i < exposures->count; i++)
	{
		double units = exposures->points[i].copies, events = exposures->points[i].total;
		double odds = scale * exposures->points[i].at, q = 1 / (1 + odds), p = odds * q;
		double small = log1p(odds < 1 ? odds : 1 / odds), large = small + fabs(log(odds));

		log_zero -= units * a * (odds < 1 ? small : large);
		log_events -= events != 0 ? events * (odds < 1 ? large : small) : 0;
		expected += units * a * p;
		residual += events * q - units * a * p;
		information += (events + units * a) * p * q;
	}
	point->value = counts.value + log_zero + log_events;
	point->magnitude = counts.magnitude - log_zero - log_events;
	point->gradient[0] = counts.first + log_zero - residual;
	point->gradient[1] = residual;
	point->hessian[0][0] = counts.second + log_zero + 2 * expected - information;
	point->hessian[0][1] = information - expected;
	point->hessian[1][1] = -information;
}

void
fit_gamma_prior(const DigestPoints *digests, double *prior)
{
	NewtonProblem problem = {.evaluate = evaluate_gamma, .data = digests};
	double events = sum_of(&digests[OF_EVENTS]), most_events = digests[OF_EVENTS].at.most;
	double shape = pooling_shape(most_events);
	double mean = some_events(events) / sum_of(&digests[OF_EXPOSURES]);
	double best[2];

	if (events > 0 &&
	    is_overdispersed(problem, most_events, (double[]){log(shape), log(mean)}, best))
	{
		shape = exp(best[0]);
		mean = exp(best[1]);
	}
	prior[0] = shape;
	prior[1] = mean / shape;
}

/* The best mean at a given variance between units, and its precision. */
static double
weighted_mean(const DigestPoints *list, double variance, double *precision)
{
	double origin = list->points[0].centre, total = 0, weights = 0;

	for (const DigestPoint *point = list->points; point < list->points + list->count; point++)
	{
		double weight = 1 / (point->at * point->at + variance);

		weights += weight * point->copies;
		total += weight * (point->total + point->copies * (point->centre - origin));
	}
	*precision = weights;
	return origin + total / weights;
}

/* The mean has a closed form, so this is the profile likelihood of the variance alone. */
static void
evaluate_normal(const void *data, NewtonPoint *point)
{
	const DigestPoints *list = data;
	double variance = exp(point->at[0]), precision;
	double mean = weighted_mean(list, variance, &precision);
	double value = 0, magnitude = 0, slope = 0, curvature = 0, drift = 0;

	for (const DigestPoint *units = list->points; units < list->points + list->count; units++)
	{
		double weight = 1 / (units->at * units->at + variance), share = variance * weight;
		double offset = units->centre - mean, residuals = units->total + offset * units->copies;
		double squares = weight * (units->squares + offset * (units->total + residuals));
		double log_weight = log(weight);

		value += (units->copies * log_weight - squares) / 2;
		magnitude += fabs(units->copies) * (1 + fabs(log_weight)) + fabs(squares);
		slope += share * (squares - units->copies) / 2;
		curvature += share * share * (units->copies / 2 - squares);
		drift += share * weight * residuals;
	}
	point->value = value;
	point->magnitude = magnitude;
	point->gradient[0] = slope;
	point->hessian[0][0] = slope + curvature + drift * (drift / precision);
}

void
fit_normal_prior(const DigestPoints *units, double *prior)
{
	double range = units->x.most - units->x.least;
	double least_error = units->at.least, variance = 0, precision;

	/* Where no residual can exceed its standard error, the likelihood only falls with variance. */
	if (range > least_error)
	{
		double least = 2 * log(least_error) - log(MOST_PROFILED_RATIO), most = 2 * log(range);
		NewtonProblem problem = {1, evaluate_normal, units, {least - MARGIN}, {most}};
		NewtonPoint peak = newton_search(&problem, &least, most);
		NewtonPoint pooled = {.at = {-INFINITY}};

		evaluate_normal(units, &pooled);
		if (!isfinite(pooled.value) || newton_advantage(&peak, &pooled) > 0)
			variance = exp(peak.at[0]);
	}
	prior[0] = weighted_mean(units, variance, &precision);
	prior[1] = sqrt(variance);
}
