/* Sums of log(Γ(a + k) / (Γ(a) k!)) over counts k, the costly part of a marginal likelihood. */
#ifndef CONJHMM_RISING_H
#define CONJHMM_RISING_H

#include "math/units.h"

typedef struct Rising
{
	double value;
	double magnitude;     /* of the terms of value */
	double first, second; /* derivatives in log a */
} Rising;

/* The counts are the units' y, each above 0. */
extern Rising rising(UnitList counts, double a);

/* Replaces ascending counts, in place, by far fewer weighted ones that give the same sums. */
extern UnitList condense_counts(UnitList counts);

#endif
