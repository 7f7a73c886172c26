/* The root finder and the quadrature. */
#include "tap.h"

#include "math/quadrature.h"
#include "math/root.h"

static double
log_less_three(const void *data, double x)
{
	return log(fmax(x, 0)) - 3;
}

static void
test_root(void)
{
	RootProblem problem = {log_less_three, .start = -1e6, .step = 1e-3, .limit = 1e300};

	at_most(discrepancy(find_root(problem), exp(3)), 1e-14, "a root beside infinite values");
	problem.limit = 5;
	ok(find_root(problem) == 5, "a root out of bounds gives the bound");
}

static void
power_and_spike(const void *data, double x, double *values)
{
	values[0] = 31 * pow(x, 30);
	values[1] = 1e6 * exp(-1e6 * fabs(x - 0.3)) / 2;
}

static void
test_quadrature(void)
{
	Landmark landmarks[] = {{0.3 + 4e-5, 0}, {7, 0}, {0.3, 0}, {0.3 - 4e-5, 0}};
	double integrals[2];

	integrate((Integrand){power_and_spike, NULL, 2}, 0, 1, landmarks, 4, integrals);
	at_most(discrepancy(integrals[0], 1), 1e-14, "the rule is exact at degree 30");
	at_most(discrepancy(integrals[1], 1), 1e-9, "landmarks reveal a spike");
}

int
main(void)
{
	test_root();
	test_quadrature();
	return done_testing();
}
