/* Sums of log(Γ(a + k) / (Γ(a) k!)) over counts k, the costly part of a marginal likelihood. */
#ifndef CONJHMM_RISING_H
#define CONJHMM_RISING_H

#include "math/digest.h"

typedef struct Rising
{
	double value;
	double magnitude;     /* of the terms of value */
	double first, second; /* derivatives in log a */
} Rising;

extern Rising rising(const DigestPoints *counts, double a);

#endif
