/* Where an increasing function crosses zero. */
#ifndef CONJHMM_ROOT_H
#define CONJHMM_ROOT_H

typedef struct RootProblem
{
	double (*function)(const void *data, double x); /* may be infinite */
	const void *data;
	double start;
	double step;      /* a guess at the distance to the root, above 0 */
	double limit;     /* the search ends at plus or minus this */
	double tolerance; /* in x */
} RootProblem;

extern double find_root(RootProblem problem);

#endif
