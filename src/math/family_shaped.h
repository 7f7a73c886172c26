/* What the beta and gamma families share. In t, a gamma is a beta whose b is infinite. */
#ifndef CONJHMM_FAMILY_SHAPED_H
#define CONJHMM_FAMILY_SHAPED_H

#include <math.h>

#include "math/distribution.h"

/* From this shape on, libRmath's rounding of x costs more than the saddlepoint's error. */
#define SADDLEPOINT_SHAPE 1e10
/* Below this x, probability is a power of x to every digit. */
#define TINY_VALUE 1e-280

/* exp(s) − 1 − s, also near 0. */
extern double exp_excess(double s);

/* log(a^a exp(−a) / Γ(a)). */
extern double log_gamma_peak(double a);

/* log((a b) / (c d)), to full precision near 0 and with no overflow. */
extern double log_ratio(double a, double b, double c, double d);

/* What skewness adds to the signed root of the deviance to make it a normal score. */
static inline double
skew_shift(const Distribution *d)
{
	return (d->q - d->p) / (3 * sqrt(d->a * d->q));
}

extern double saddlepoint_tail(const Distribution *d, double t, bool upper);

/* A tail at some x below TINY_VALUE, from both tails at TINY_VALUE. */
extern double power_law_tail(double below, double above, double shape, double log_x, bool upper);

extern double unit_gamma_tail(double shape, double t, bool upper);
extern double shaped_tail_inverse(const Distribution *d, double probability, bool upper);

/* The density at an end of the support: 0, infinite, or `if_flat`. */
static inline double
end_density(double shape, double if_flat)
{
	return shape == 1 ? if_flat : shape < 1 ? INFINITY : 0;
}

#endif
