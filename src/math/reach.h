/* How far a distribution reaches, marked out in its own t for quadrature. */
#ifndef CONJHMM_REACH_H
#define CONJHMM_REACH_H

#include <math.h>
#include <stdlib.h>

#include "math/distribution.h"
#include "math/quadrature.h"

/* The probability left beyond the last landmark: at first, and when the answer itself is tiny. */
#define SHALLOW_TAIL 1e-21
#define DEEP_TAIL 1e-300
#define FARTHEST_LANDMARK 1e215

/* The numbers of the outermost landmarks. Number 0 is the knee. */
typedef struct Reach
{
	int first, last;
} Reach;

/* Landmarks lie 4, 12, 36, ... widths from the knee, which suits bells and long tails alike. */
static inline Landmark
landmark_of(const Distribution *d, int number)
{
	double distance = number == 0 ? 0 : 4 * d->width * pow(3, abs(number) - 1);

	return (Landmark){d->knee + copysign(distance, number), fmax(4 * d->width, distance * 2 / 3)};
}

static inline int
outermost_landmark(const Distribution *d, double tail, int direction)
{
	for (int number = 2 * direction;; number += direction)
	{
		double t = landmark_of(d, number).at;

		if (fabs(t) > FARTHEST_LANDMARK || !(d->family->tail(d, t, direction > 0) > tail))
			return number;
	}
}

static inline Reach
reach_of(const Distribution *d, double tail)
{
	return (Reach){outermost_landmark(d, tail, -1), outermost_landmark(d, tail, 1)};
}

#endif
