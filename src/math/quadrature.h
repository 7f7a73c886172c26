/* Adaptive Gauss-Kronrod integration of several non-negative functions at once. */
#ifndef CONJHMM_QUADRATURE_H
#define CONJHMM_QUADRATURE_H

typedef struct Integrand
{
	void (*function)(const void *data, double x, double *values);
	const void *data;
	int count;
} Integrand;

/* A place where an integrand may change over a distance of about `spacing`. */
typedef struct Landmark
{
	double at;
	double spacing;
} Landmark;

/*
 * Integrates over [lower, upper], which may be empty, to about 1e-10 of the integrals' total.
 * The first panels follow the landmarks, which come in any order and are overwritten.
 */
extern void integrate(Integrand integrand, double lower, double upper, Landmark *landmarks,
                      int landmark_count, double *integrals);

#endif
