/*
 * At any value of the parameter, evidence = likelihood × prior / posterior. At the posterior's mean
 * all three are moderate, whereas the textbook ratio of gamma functions cancels badly.
 */
#include "math/evidence.h"

#include <Rmath.h>

#include "math/distribution.h"

double
binomial_constant(double successes, double trials)
{
	if (successes == 0 || successes == trials)
		return 0;
	return -log1p(trials) - lbeta(successes + 1, trials - successes + 1);
}

double
poisson_constant(double count, double exposure)
{
	return count == 0 ? 0 : count * log(exposure) - lgamma(count + 1);
}

double
log_rising(double a, double k)
{
	return k == 0 ? 0 : lgamma(k) - lbeta(a, k);
}

double
beta_binomial_log_mass(const double *prior, double successes, double trials)
{
	double failures = trials - successes;
	Distribution before = beta_distribution(prior[0], prior[1]);
	Distribution after = beta_distribution(prior[0] + successes, prior[1] + failures);
	double shift = log1p(successes / prior[0]) - log1p(failures / prior[1]);
	/* libRmath keeps more digits when the count it is given is the smaller. */
	double likelihood = successes <= failures
	                        ? dbinom_raw(successes, trials, after.p, after.q, true)
	                        : dbinom_raw(failures, trials, after.q, after.p, true);

	return likelihood + (before.family->log_density(&before, shift) - after.log_peak);
}

double
binomial_evidence(const double *prior, const Sum *sums)
{
	double successes = sum_value(sums[BINOMIAL_SUCCESSES]);
	double trials = successes + sum_value(sums[BINOMIAL_FAILURES]);

	return beta_binomial_log_mass(prior, successes, trials) +
	       (sum_value(sums[BINOMIAL_TERMS]) - binomial_constant(successes, trials));
}

/* The evidence of `count` events in `exposure`, less poisson_constant if `kernel`. */
static double
poisson_log_mass(const double *prior, double count, double exposure, bool kernel)
{
	Distribution before = gamma_distribution(prior[0], 1);
	Distribution after = gamma_distribution(prior[0] + count, 1);
	double log_odds = log(prior[1]) + log(exposure), log_growth = log1pexp(log_odds);
	double expected = after.a / (1 + 1 / (prior[1] * exposure));
	double likelihood = count * (log(after.a) + log(prior[1]) - log_growth) - expected;

	if (!kernel)
		likelihood = isnormal(expected) ? dpois_raw(count, expected, true)
		                                : likelihood + poisson_constant(count, exposure);
	return likelihood + (before.family->log_density(&before, log1p(count / prior[0]) - log_growth) -
	                     after.log_peak);
}

double
gamma_poisson_log_mass(const double *prior, double count, double exposure)
{
	return poisson_log_mass(prior, count, exposure, false);
}

double
poisson_evidence(const double *prior, const Sum *sums)
{
	return sum_value(sums[POISSON_TERMS]) + poisson_log_mass(prior, sum_value(sums[POISSON_EVENTS]),
	                                                         sum_value(sums[POISSON_EXPOSURE]),
	                                                         true);
}

void
normal_evidence_terms(double x, double sd, double *terms)
{
	Sum weighted = exact_product(terms[NORMAL_PRECISION], x);
	Sum square = exact_product(weighted.high, x);

	terms[NORMAL_WEIGHTED_LOW] = weighted.low;
	terms[NORMAL_SQUARES] = square.high;
	terms[NORMAL_SQUARES_LOW] = square.low + weighted.low * x;
	terms[NORMAL_CONSTANT] = -log(sd) - M_LN_SQRT_2PI;
}

/* The rows' scatter about their mean, then that mean's distance from the prior's. */
double
normal_evidence(const double *prior, const Sum *sums)
{
	double precision = sum_value(sums[NORMAL_PRECISION]);

	if (precision == 0)
		return 0;

	double squares =
	    squares_about_mean(sums[NORMAL_PRECISION], sums + NORMAL_WEIGHTED, sums + NORMAL_SQUARES);
	double error = 1 / sqrt(precision), spread = hypot(prior[1], error);
	double score = (sum_value(sums[NORMAL_WEIGHTED]) / precision - prior[0]) / spread;

	return sum_value(sums[NORMAL_CONSTANT]) - (squares + score * score) / 2 + log(error) -
	       log(spread);
}

double
sample_evidence(const double *prior, const Sum *sums)
{
	double count = sum_value(sums[SAMPLE_COUNT]);
	double gained[4];

	/* From a scale of 0, the update gives just what the scale gains. */
	sample_update((double[]){prior[0], prior[1], prior[2], 0}, sums, gained);
	return log_rising(prior[2], count / 2) - count * M_LN_SQRT_2PI - log1p(count / prior[1]) / 2 -
	       prior[2] * log1pexp(log(gained[3]) - log(prior[3])) -
	       count / 2 * log(prior[3] + gained[3]);
}
