/* Priors by maximum marginal likelihood. */
#ifndef CONJHMM_EMPIRICAL_BAYES_H
#define CONJHMM_EMPIRICAL_BAYES_H

#include "math/digest.h"

/* From the digests of at least one unit, writes the fields of the prior's SQL type. */
typedef void PriorFit(const DigestPoints *digests, double *prior);

/* The beta-binomial likelihood needs a unit's three counts only apart. */
enum
{
	OF_SUCCESSES,
	OF_FAILURES,
	OF_TRIALS
};
extern PriorFit fit_beta_prior;

enum
{
	OF_EVENTS,
	OF_EXPOSURES /* with the events as x */
};
extern PriorFit fit_gamma_prior;

/* One digest: of standard errors, with the estimates as x. */
extern PriorFit fit_normal_prior;

#endif
