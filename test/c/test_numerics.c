/* The root finder, the quadrature, condensed counts and the search for a prior's highest peak. */
#include "tap.h"

#include "math/empirical_bayes.h"
#include "math/host.h"
#include "math/quadrature.h"
#include "math/random.h"
#include "math/rising.h"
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

static void
test_condensing(void)
{
	static const double shapes[] = {1e-3, 2.5, 4000, 1e9};
	UnitList counts = {host_alloc(5000 * sizeof(Unit)), 5000};
	Random random = random_seeded(1);
	Rising direct[4];
	double worst = 0;

	for (size_t i = 0; i < counts.count; i++)
		counts.units[i] = (Unit){0, 1 + 3.0 * i, ceil(9 * random_uniform(&random))};
	for (int i = 0; i < 4; i++)
		direct[i] = rising(counts, shapes[i]);
	counts = condense_counts(counts);
	for (int i = 0; i < 4; i++)
	{
		Rising condensed = rising(counts, shapes[i]);

		worst = fmax(worst, discrepancy(condensed.value, direct[i].value));
		worst = fmax(worst, discrepancy(condensed.first, direct[i].first));
	}
	at_most(counts.count, 700, "counts condense");
	at_most(worst, 1e-12, "and give the same sums");
	host_free(counts.units);
}

/* The log likelihood at that sd and its best mean, written out plainly. */
static double
normal_profile(UnitList list, double sd)
{
	double weights = 0, total = 0, squares = 0, logs = 0;

	for (const Unit *unit = list.units; unit < list.units + list.count; unit++)
	{
		double weight = 1 / (unit->y * unit->y + sd * sd);

		weights += weight;
		total += weight * unit->x;
		squares += weight * unit->x * unit->x;
		logs += log(weight);
	}
	return (logs - squares + total * total / weights) / 2;
}

/* A few units of very unequal precision often give the likelihood two peaks. */
static void
test_highest_peak(void)
{
	Random random = random_seeded(2);
	double shortfall = 0;

	for (int trial = 0; trial < 1000; trial++)
	{
		UnitTable table = unit_table_create();
		double prior[2];

		for (int i = 0; i < 2 + trial % 9; i++)
		{
			double error = exp(8 * random_uniform(&random) - 4);

			unit_table_add(&table, (Unit){10 * error * (random_uniform(&random) - 0.5), error, 1});
		}

		UnitList list = unit_table_sorted(&table);

		fit_normal_prior(list, prior);
		for (int step = -200; step < 140; step++)
			shortfall = fmax(shortfall, normal_profile(list, exp(step / 20.0)) -
			                                normal_profile(list, prior[1]));
		host_free(list.units);
		host_free(table.slots);
	}
	at_most(shortfall, 1e-9, "no sd on a fine grid beats the fitted one");
}

int
main(void)
{
	test_root();
	test_quadrature();
	test_condensing();
	test_highest_peak();
	return done_testing();
}
