/* Several distributions of one family laid on a shared axis, to be integrated along it. */
#ifndef CONJHMM_AXIS_H
#define CONJHMM_AXIS_H

#include "math/reach.h"

/* A distribution on the axis, where u = position + spread × t. */
typedef struct Arm
{
	const Distribution *d;
	double position, spread;
	Reach reach;
	double lower, upper;
} Arm;

typedef struct Axis
{
	Arm *arms;
	int count;
	const Arm *widest; /* whose t has the axis's unit */
	const Arm *focus;  /* the arm that a single integral is about */
	const Arm *origin; /* the arm that reaches least far down */
} Axis;

static inline bool
shifts_and_scales(const Distribution *d)
{
	return d->family->separation == NULL;
}

/* Each arm reaches out to a probability of `tail`. `arms` is the caller's to free. */
extern Axis axis_create(const Distribution *distributions, int count, double tail);

/* Puts u = 0 at this arm's t = 0. Call it once, before the functions below. */
extern void axis_centre(Axis *axis, const Arm *centre);

/* The farthest reach of the arms, but for one. */
extern double axis_top(const Axis *axis, const Arm *except);
extern void axis_integrate(const Axis *axis, Integrand integrand, double lower, double upper,
                           double *integrals);

static inline double
arm_coordinate(const Arm *arm, double u)
{
	return (u - arm->position) / arm->spread;
}

static inline double
arm_tail(const Arm *arm, double u, bool upper)
{
	return arm->d->family->tail(arm->d, arm_coordinate(arm, u), upper);
}

static inline double
arm_density(const Arm *arm, double u)
{
	return exp(arm->d->family->log_density(arm->d, arm_coordinate(arm, u))) / arm->spread;
}

#endif
