/*
 * The gamma-gamma model of spend. A customer's amounts are Gamma(shape p, rate v), and v is
 * Gamma(shape q, rate gamma) over customers.
 */
#ifndef CONJHMM_GAMMA_GAMMA_H
#define CONJHMM_GAMMA_GAMMA_H

#include "math/units.h"

typedef struct GammaGamma
{
	double p;
	double q;
	double gamma;
} GammaGamma;

typedef struct Spender
{
	double purchases;
	double mean_amount;
} Spender;

/* Maximum marginal likelihood. A unit is (purchases, mean amount), both above 0. */
extern GammaGamma gamma_gamma_fit(UnitList spenders);

/* The expected amount of the customer's next purchase. */
extern double gamma_gamma_expect(const GammaGamma *prior, Spender spender);

#endif
