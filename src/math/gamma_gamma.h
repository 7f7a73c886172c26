/*
 * The gamma-gamma model of spend. A customer's amounts are Gamma(shape p, rate v), and v is
 * Gamma(shape q, rate gamma) over customers.
 */
#ifndef CONJHMM_GAMMA_GAMMA_H
#define CONJHMM_GAMMA_GAMMA_H

#include "math/digest.h"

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

enum
{
	OF_PURCHASES,
	OF_TOTAL_AMOUNTS /* with the purchases as x */
};

/* Maximum marginal likelihood, from the digests of at least one customer. */
extern GammaGamma gamma_gamma_fit(const DigestPoints *digests);

/* The expected amount of the customer's next purchase. */
extern double gamma_gamma_expect(const GammaGamma *prior, Spender spender);

#endif
