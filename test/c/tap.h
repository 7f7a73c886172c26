/* TAP output for the C tests. */
#ifndef CONJHMM_TAP_H
#define CONJHMM_TAP_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

static int tap_run;
static int tap_failed;

static inline void
ok(bool passed, const char *name)
{
	tap_failed += !passed;
	printf("%s %d - %s\n", passed ? "ok" : "not ok", ++tap_run, name);
}

/* Absolute up to 1 and relative beyond. Equal infinities agree, and NaN agrees with nothing. */
static inline double
discrepancy(double got, double expected)
{
	double error = got == expected ? 0 : fabs(got - expected) / fmax(1, fabs(expected));

	return isnan(error) ? INFINITY : error;
}

static inline void
at_most(double got, double limit, const char *name)
{
	ok(got <= limit, name);
	if (!(got <= limit))
		printf("# %.17g exceeds %.17g\n", got, limit);
}

/* main's return value. */
static inline int
done_testing(void)
{
	printf("1..%d\n", tap_run);
	return tap_failed > 0;
}

#endif
