#include "math/conjugate.h"

bool
binomial_update(const double *prior, const Sum *sums, double *posterior)
{
	posterior[0] = prior[0] + sum_value(sums[BINOMIAL_SUCCESSES]);
	posterior[1] = prior[1] + sum_value(sums[BINOMIAL_FAILURES]);
	return true;
}

/* An infinite scale is a rate of 0. */
bool
poisson_update(const double *prior, const Sum *sums, double *posterior)
{
	double exposure = sum_value(sums[POISSON_EXPOSURE]);

	posterior[0] = prior[0] + sum_value(sums[POISSON_EVENTS]);
	posterior[1] = exposure == 0 ? prior[1] : 1 / (1 / prior[1] + exposure);
	return exposure != 0 || isfinite(prior[1]);
}

/* Written in standard deviations, not precisions, so that the prior's may be 0 or infinite. */
bool
normal_update(const double *prior, const Sum *sums, double *posterior)
{
	double precision = sum_value(sums[NORMAL_PRECISION]);

	if (precision == 0)
	{
		posterior[0] = prior[0];
		posterior[1] = prior[1];
		return isfinite(prior[1]);
	}

	double mean = sum_value(sums[NORMAL_WEIGHTED]) / precision;
	double error = 1 / sqrt(precision);
	double from_prior = error / hypot(prior[1], error);
	double from_data = isfinite(prior[1]) ? prior[1] / hypot(prior[1], error) : 1;

	posterior[0] = prior[0] * from_prior * from_prior + mean * from_data * from_data;
	posterior[1] = from_data > from_prior ? error * from_data : prior[1] * from_prior;
	return true;
}

/* Appends the exact products of each part of a with each part of b. */
static double *
append_products(double *next, Sum a, Sum b)
{
	Sum products[] = {exact_product(a.high, b.high), exact_product(a.high, b.low),
	                  exact_product(a.low, b.high), exact_product(a.low, b.low)};

	for (int i = 0; i < 4; i++)
	{
		*next++ = products[i].low;
		*next++ = products[i].high;
	}
	return next;
}

/*
 * Σw Σwx² − (Σwx)² may cancel to its last digits, so it is expanded into exact parts. Each pass of
 * two-sums over them (Ogita, Rump and Oishi) gains another 53 bits.
 */
double
squares_about_mean(Sum weight, const Sum total[2], const Sum squares[2])
{
	double parts[48];
	double *end = parts;
	double result = 0;

	for (int i = 0; i < 2; i++)
	{
		end = append_products(end, weight, squares[i]);
		for (int j = 0; j < 2; j++)
			end = append_products(end, total[i], (Sum){-total[j].high, -total[j].low});
	}
	for (int pass = 0; pass < 2; pass++)
		for (double *part = parts + 1; part < end; part++)
		{
			Sum sum = exact_sum(part[-1], part[0]);

			part[-1] = sum.low;
			part[0] = sum.high;
		}
	for (double *part = parts; part < end; part++)
		result += *part;
	return result < 0 ? 0 : result / sum_value(weight);
}

/* The fields are mean, weight, shape and scale. */
bool
sample_update(const double *prior, const Sum *sums, double *posterior)
{
	double count = sum_value(sums[SAMPLE_COUNT]);

	for (int i = 0; i < 4; i++)
		posterior[i] = prior[i];
	if (count != 0)
	{
		Sum total[2] = {sums[SAMPLE_TOTAL]};
		double squares = squares_about_mean(sums[SAMPLE_COUNT], total, sums + SAMPLE_SQUARES);
		double mean = sum_value(total[0]) / count;
		double surprise = mean - prior[0];
		double from_prior = prior[1] / (prior[1] + count);

		posterior[0] = prior[0] * from_prior + mean * (count / (prior[1] + count));
		posterior[1] += count;
		posterior[2] += count / 2;
		posterior[3] += (squares + from_prior * count * surprise * surprise) / 2;
	}
	return posterior[3] != 0;
}
