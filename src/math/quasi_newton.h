/* BFGS for a few unbounded parameters, where each evaluation is dear. */
#ifndef CONJHMM_QUASI_NEWTON_H
#define CONJHMM_QUASI_NEWTON_H

#include <stdbool.h>

#define ASCENT_MAX_SIZE 7

typedef double AscentMatrix[ASCENT_MAX_SIZE][ASCENT_MAX_SIZE];

/* Returns -INFINITY, and no gradient, outside its domain. */
typedef double (*AscentObjective)(void *context, const double *at, double *gradient);

/* A climb in progress. It may go on under another objective that is much like the last. */
typedef struct Ascent
{
	int size;
	double at[ASCENT_MAX_SIZE];
	double objective;
	double gradient[ASCENT_MAX_SIZE];
	AscentMatrix metric; /* estimates the inverse of the negative Hessian */
	AscentMatrix root;   /* after a climb: lower triangular, and metric = root' root */
	int iterations;
	bool converged;
} Ascent;

/* `curvature` is a guess at the Hessian's scale. */
extern Ascent ascent_start(int size, const double *at, double curvature);

/*
 * From an objective and gradient that are up to date, steps until `max_iterations` in all, or until
 * the metric promises no more than `tolerance`.
 */
extern void ascent_approach(Ascent *ascent, AscentObjective objective, void *context,
                            int max_iterations, double tolerance);

/*
 * Climbs until `max_iterations` in all, or until a Newton step on the measured Hessian would gain
 * no more than `tolerance`.
 */
extern void ascent_climb(Ascent *ascent, AscentObjective objective, void *context,
                         int max_iterations, double tolerance);

#endif
