/*
 * Log marginal likelihoods: the log probability of a group's rows, averaged over a proper prior.
 * Each needs its model's terms and, after them, what the likelihood owes to the data alone.
 */
#ifndef CONJHMM_EVIDENCE_H
#define CONJHMM_EVIDENCE_H

#include "math/conjugate.h"

typedef double Evidence(const double *prior, const Sum *sums);

enum
{
	NORMAL_WEIGHTED_LOW = NORMAL_TERMS,
	NORMAL_SQUARES,
	NORMAL_SQUARES_LOW,
	NORMAL_CONSTANT,
	NORMAL_EVIDENCE_TERMS
};

/* The one further term of these two models. */
extern double binomial_constant(double successes, double trials);
extern double poisson_constant(double count, double exposure);

/* Adds to what normal_terms has written. */
extern void normal_evidence_terms(double x, double sd, double *terms);

extern Evidence binomial_evidence;
extern Evidence poisson_evidence;
extern Evidence normal_evidence;
extern Evidence sample_evidence;

/* The same for one row, with no loss of digits at large counts. */
extern double beta_binomial_log_mass(const double *prior, double successes, double trials);
extern double gamma_poisson_log_mass(const double *prior, double count, double exposure);

/* log Γ(a + k) − log Γ(a). */
extern double log_rising(double a, double k);

#endif
