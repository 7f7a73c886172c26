/* The EM driver that every model shares: stopping rule, acceleration and cancel check. */
#ifndef CONJHMM_EM_H
#define CONJHMM_EM_H

#include <stdbool.h>

/* A model, as a vector of non-negative parameters. A parameter at zero stays at zero. */
typedef struct EmProblem
{
	int size;
	void *context;

	/*
	 * One E-step and M-step. Returns the objective at `current` (-INFINITY for impossible data)
	 * and writes its successor to `next`, which is NULL when only the objective is wanted.
	 */
	double (*step)(void *context, const double *current, double *next);

	/* Rescales extrapolated parameters so that each distribution among them sums to 1. */
	void (*normalise)(void *context, double *parameters);
} EmProblem;

typedef struct EmOptions
{
	int max_iterations; /* M-steps */
	double tolerance;   /* on the objective's gain, relative to its size; 0 never stops early */
	bool accelerate;
} EmOptions;

typedef struct EmResult
{
	double objective; /* at the returned parameters */
	int iterations;
	bool converged;
} EmResult;

/* Climbs from `parameters` and leaves the result there. The objective never falls. */
extern EmResult em_run(const EmProblem *problem, const EmOptions *options, double *parameters);

#endif
