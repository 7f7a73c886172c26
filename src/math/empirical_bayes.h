/* Priors by maximum marginal likelihood. Each writes the fields of its SQL type. */
#ifndef CONJHMM_EMPIRICAL_BAYES_H
#define CONJHMM_EMPIRICAL_BAYES_H

#include "math/units.h"

/* The beta-binomial likelihood needs these only apart, where they repeat far more than as pairs. */
enum
{
	MARGIN_SUCCESSES,
	MARGIN_FAILURES,
	MARGIN_TRIALS,
	BINOMIAL_MARGINS
};

/* There is at least one unit. They are sorted, and may be overwritten. */
typedef void PriorFit(UnitList units, double *prior);

extern PriorFit fit_beta_prior;   /* count y of margin x, three to a row */
extern PriorFit fit_gamma_prior;  /* x events in exposure y, above 0 */
extern PriorFit fit_normal_prior; /* x estimated with standard error y */

#endif
