/* Priors by maximum marginal likelihood. Each writes the fields of its SQL type. */
#ifndef CONJHMM_EMPIRICAL_BAYES_H
#define CONJHMM_EMPIRICAL_BAYES_H

#include "math/units.h"

/* There is at least one unit, and each y is above 0. */
typedef void PriorFit(UnitList units, double *prior);

extern PriorFit fit_beta_prior;   /* x successes in y trials */
extern PriorFit fit_gamma_prior;  /* x events in exposure y */
extern PriorFit fit_normal_prior; /* x estimated with standard error y */

#endif
