#include "math/predictive.h"

#include <Rmath.h>

#include "math/compare.h"
#include "math/evidence.h"

/* Up to here, adding the masses is quicker than an integral. */
#define SUMMED_COUNTS 4000
/* So that rounding in the cdf does not push a quantile to the next count. */
#define CDF_SLACK 1e-12

/* Works down from the count by the ratio of neighbouring masses, unless that could overflow. */
static double
beta_binomial_cdf(const double *fields, double count, double trials)
{
	double mass = count < SUMMED_COUNTS ? exp(beta_binomial_log_mass(fields, count, trials)) : 0;
	double total = mass;

	if (mass > 1e-30 && fmin(fields[0], fields[1]) > 1e-30)
	{
		for (int k = (int) count; k > 0; k--)
		{
			mass *= k / (trials - k + 1) * ((fields[1] + (trials - k)) / (fields[0] + (k - 1)));
			total += mass;
		}
		return fmin(total, 1);
	}

	/* At most k of n uniforms fall below the probability if the (k + 1)th least lies above it. */
	Distribution order = beta_distribution(count + 1, trials - count);
	Distribution probability = beta_distribution(fields[0], fields[1]);

	return prob_greater(&order, &probability);
}

static double
beta_binomial_guess(const double *fields, double probability, double trials)
{
	double weight = 1 / (1 + (fields[0] + fields[1]) / (trials + 1));
	Distribution share = beta_distribution(fields[0] * weight + 1e-3, fields[1] * weight + 1e-3);

	return trials * distribution_quantile(&share, probability);
}

/* At most k events occur if the (k + 1)th arrives after the exposure is over. */
static double
negative_binomial_cdf(const double *fields, double count, double exposure)
{
	Distribution arrival = gamma_distribution(count + 1, 1 / exposure);
	Distribution rate = gamma_distribution(fields[0], fields[1]);

	return prob_greater(&arrival, &rate);
}

static double
negative_binomial_guess(const double *fields, double probability, double exposure)
{
	double odds = fmin(fields[1] * exposure, MAX_PREDICTED_COUNT);
	Distribution count = gamma_distribution(fields[0] * odds / (1 + odds) + 1e-3, 1 + odds);

	return distribution_quantile(&count, probability);
}

const CountModel beta_binomial_counts = {beta_binomial_log_mass, beta_binomial_cdf,
                                         beta_binomial_guess, true};
const CountModel negative_binomial_counts = {gamma_poisson_log_mass, negative_binomial_cdf,
                                             negative_binomial_guess, false};

static double
largest_count(const CountModel *model, double size)
{
	return model->bounded || size == 0 ? size : INFINITY;
}

double
count_mass(const CountModel *model, const double *fields, double count, double size)
{
	if (count < 0 || count != floor(count) || count > largest_count(model, size) || isinf(count))
		return 0;
	return size == 0 ? 1 : fmin(1, exp(model->log_mass(fields, count, size)));
}

double
count_cdf(const CountModel *model, const double *fields, double count, double size)
{
	if (count < 0)
		return 0;
	return count >= largest_count(model, size) ? 1 : model->cdf(fields, floor(count), size);
}

/* Strides out from a guess, doubling, until halving what is left is the shorter step. */
double
count_quantile(const CountModel *model, const double *fields, double probability, double size)
{
	if (probability == 0 || probability == 1)
		return probability == 0 ? 0 : largest_count(model, size);

	double target =
	    probability - CDF_SLACK * fmin(probability, 1 - probability) - probability * 1e-15;
	double below = -1, above = fmin(largest_count(model, size), MAX_PREDICTED_COUNT + 1);
	double count = fmin(round(model->guess(fields, probability, size)), above - 1), stride = 1;

	while (above - below > 1)
	{
		bool reached = count_cdf(model, fields, count, size) >= target;

		*(reached ? &above : &below) = count;
		count += (reached ? -1 : 1) * fmin(stride, floor((above - below) / 2));
		stride *= 2;
	}
	return above > MAX_PREDICTED_COUNT ? INFINITY : above;
}

/* log(1 + scale × duration), where the product may overflow. */
static double
log_growth(const double *fields, double duration)
{
	double product = fields[1] * duration;

	return isfinite(product) ? log1p(product) : log(fields[1]) + log(duration);
}

double
duration_pdf(const double *fields, double duration)
{
	if (duration < 0)
		return 0;
	return exp(log(fields[0]) + log(fields[1]) - (fields[0] + 1) * log_growth(fields, duration));
}

double
duration_cdf(const double *fields, double duration)
{
	return duration <= 0 ? 0 : -expm1(-fields[0] * log_growth(fields, duration));
}

double
duration_quantile(const double *fields, double probability)
{
	return expm1(-log1p(-probability) / fields[0]) / fields[1];
}

Distribution
sample_mean_distribution(const double *fields)
{
	return student_t_distribution(2 * fields[2], fields[0],
	                              sqrt(fields[3]) / sqrt(fields[2] * fields[1]));
}

Distribution
sample_next_distribution(const double *fields)
{
	return student_t_distribution(2 * fields[2], fields[0],
	                              sqrt(fields[3]) / sqrt(fields[2]) * sqrt(1 + 1 / fields[1]));
}
