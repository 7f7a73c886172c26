/* Comparisons between independent distributions of one family. Ties count half. */
#ifndef CONJHMM_COMPARE_H
#define CONJHMM_COMPARE_H

#include "math/distribution.h"

/* Below this, a Student t has mass beyond the range of a double. */
#define MIN_COMPARED_DF 0.1

extern double prob_greater(const Distribution *a, const Distribution *b);

/* E[max(other − chosen, 0)]. */
extern double expected_loss(const Distribution *chosen, const Distribution *other);

/* For each of one or more arms, the chance that it is the greatest, and E[greatest − it]. */
extern void prob_best(const Distribution *arms, int count, double *probabilities);
extern void expected_losses(const Distribution *arms, int count, double *losses);

/* The equal-tailed interval of treatment / control − 1. NAN if control is certainly 0. */
extern Bounds lift_interval(const Distribution *treatment, const Distribution *control,
                            double level);

#endif
