/* Newton's method for the one or two parameters of a prior, to the last digits the data fix. */
#ifndef CONJHMM_NEWTON_H
#define CONJHMM_NEWTON_H

#define NEWTON_MAX_SIZE 2

/* An objective near a point. Parameters are on a scale, such as logs, where 1 is a fair step. */
typedef struct NewtonPoint
{
	double at[NEWTON_MAX_SIZE];
	double value;
	double magnitude; /* of the terms summed into value, which sets its rounding error */
	double gradient[NEWTON_MAX_SIZE];
	double hessian[NEWTON_MAX_SIZE][NEWTON_MAX_SIZE]; /* the upper triangle */
} NewtonPoint;

typedef struct NewtonProblem
{
	int size;
	/* Given `at` and the rest zeroed, fills in the rest. */
	void (*evaluate)(const void *data, NewtonPoint *point);
	const void *data;
	double lower[NEWTON_MAX_SIZE];
	double upper[NEWTON_MAX_SIZE];
} NewtonProblem;

extern NewtonPoint newton_evaluate(const NewtonProblem *problem, const double *at);

/*
 * For objectives that may have several maxima in parameter 0: profiles it from start[0] to `last`,
 * climbs from each peak, and gives the highest.
 */
extern NewtonPoint newton_search(const NewtonProblem *problem, const double *start, double last);

/* By how much a is higher than b, beyond what rounding could explain. */
static inline double
newton_advantage(const NewtonPoint *a, const NewtonPoint *b)
{
	return a->value - b->value - 1e-14 * (a->magnitude + b->magnitude);
}

#endif
