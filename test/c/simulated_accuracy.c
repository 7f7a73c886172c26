/* Prints how the population model does on simulated bases, beside classic Buy Till You Die. */
#include <stdio.h>

#include "simulated_base.h"

#define BASES 60

static const struct
{
	const char *name;
	Design design;
} cases[] = {
    {"Dormancy, two years", {3000, 730, 180, {1, 0.06, 0.01, 0.001, 0.01}, 0.7, 0.7}},
    {"Dormancy, one year, rare buyers", {3000, 365, 180, {1, 0.025, 0.01, 0.001, 0.005}, 0.8, 0}},
    {"Dormancy, near-daily buyers", {1000, 365, 90, {1, 0.6, 0.01, 0.001, 0.02}, 1, 0.5}},
    {"Dormancy, 20 customers", {20, 730, 180, {1, 0.06, 0.01, 0.001, 0.01}, 0.7, 0.7}},
    {"No dormancy", {3000, 365, 180, {1, 0.03, 0, 0.003, 0}, 0.9, 1}},
    {"No dormancy, yearly donors", {10000, 8, 5, {1, 0.6, 0, 0.12, 0}, 1.5, 0.8}},
};

int
main(void)
{
	printf(
	    "\n### Simulated bases: means of %d each\n\n| Base | RMSE | Classic | Brier | Classic | "
	    "Calibration gap | Covered: all, and where the interval starts above 0 | Total covered |\n"
	    "|---|---|---|---|---|---|---|---|\n",
	    BASES);
	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++)
	{
		double sums[9] = {0};

		for (int seed = 0; seed < BASES; seed++)
		{
			Base base = base_new(cases[i].design, 1000 * i + seed);
			Outcome with = base_outcome(&base, true);
			Outcome without = base_outcome(&base, false);
			double figures[9] = {with.rmse,
			                     without.rmse,
			                     with.brier,
			                     without.brier,
			                     with.miscalibration,
			                     100 * with.covered,
			                     100 * with.two_sided_covered,
			                     with.two_sided,
			                     100 * with.total_covered};

			for (int j = 0; j < 9; j++)
				sums[j] += figures[j] / BASES;
			base_free(&base);
		}
		printf("| %s | %.3f | %.3f | %.3f | %.3f | %.3f | %.0f%%", cases[i].name, sums[0], sums[1],
		       sums[2], sums[3], sums[4], sums[5]);
		if (sums[7] > 0)
			printf(", %.0f%%", sums[6] / sums[7]);
		printf(" | %.0f%% |\n", sums[8]);
		fflush(stdout);
	}
	return 0;
}
