/*
 * Conjugate models. Each row gives a few terms, the terms are summed, and the sums update a prior.
 * Priors and posteriors are arrays in the order of their SQL type's fields. The terms are inline
 * because they run once a row.
 */
#ifndef CONJHMM_CONJUGATE_H
#define CONJHMM_CONJUGATE_H

#include "math/sum.h"

/* Returns false where the posterior is improper. */
typedef bool ConjugateUpdate(const double *prior, const Sum *sums, double *posterior);

enum
{
	BINOMIAL_SUCCESSES,
	BINOMIAL_FAILURES,
	BINOMIAL_TERMS
};

static inline void
binomial_terms(double successes, double trials, double *terms)
{
	terms[BINOMIAL_SUCCESSES] = successes;
	terms[BINOMIAL_FAILURES] = trials - successes;
}

/* Censored exponential durations have this likelihood too: events seen in the time at risk. */
enum
{
	POISSON_EVENTS,
	POISSON_EXPOSURE,
	POISSON_TERMS
};

static inline void
poisson_terms(double events, double exposure, double *terms)
{
	terms[POISSON_EVENTS] = events;
	terms[POISSON_EXPOSURE] = exposure;
}

enum
{
	NORMAL_PRECISION,
	NORMAL_WEIGHTED,
	NORMAL_TERMS
};

static inline void
normal_terms(double x, double sd, double *terms)
{
	terms[NORMAL_PRECISION] = 1 / (sd * sd);
	terms[NORMAL_WEIGHTED] = terms[NORMAL_PRECISION] * x;
}

/* A square is summed in two parts, so that none of it is lost before the mean's is taken away. */
enum
{
	SAMPLE_COUNT,
	SAMPLE_TOTAL,
	SAMPLE_SQUARES,
	SAMPLE_SQUARES_LOW,
	SAMPLE_TERMS
};

static inline void
sample_terms(double x, double *terms)
{
	Sum square = exact_product(x, x);

	terms[SAMPLE_COUNT] = 1;
	terms[SAMPLE_TOTAL] = x;
	terms[SAMPLE_SQUARES] = square.high;
	terms[SAMPLE_SQUARES_LOW] = square.low;
}

extern ConjugateUpdate binomial_update;
extern ConjugateUpdate poisson_update;
extern ConjugateUpdate normal_update;
extern ConjugateUpdate sample_update;

/* Σw(x − mean)², from Σw and from Σwx and Σwx² as two sums each. */
extern double squares_about_mean(Sum weight, const Sum total[2], const Sum squares[2]);

#endif
