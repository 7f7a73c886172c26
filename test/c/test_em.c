/* The EM driver, on the weight of a mixture of two known coins, whose optimum has a closed form. */
#include "math/em.h"

#include "tap.h"

#define HEADS_A 0.45
#define HEADS_B 0.55

static double
coin_step(void *context, const double *weight, double *next)
{
	double seen = *(double *) context;
	double heads = weight[0] * HEADS_A + weight[1] * HEADS_B;

	if (next)
	{
		next[0] = weight[0] * (seen * HEADS_A / heads + (1 - seen) * (1 - HEADS_A) / (1 - heads));
		next[1] = weight[1] * (seen * HEADS_B / heads + (1 - seen) * (1 - HEADS_B) / (1 - heads));
	}
	return seen * log(heads) + (1 - seen) * log(1 - heads);
}

static void
coin_normalise(void *context, double *weight)
{
	double total = weight[0] + weight[1];

	weight[0] /= total;
	weight[1] /= total;
}

static double
fitted_weight(double seen, double start, EmOptions options, EmResult *result)
{
	EmProblem problem = {2, &seen, coin_step, coin_normalise};
	double weight[2] = {start, 1 - start};

	*result = em_run(&problem, &options, weight);
	return weight[0];
}

int
main(void)
{
	const EmOptions fast = {100000, 1e-12, true};
	EmResult plain;
	EmResult result;

	at_most(fabs(fitted_weight(0.53, 0.5, fast, &result) - 0.2), 1e-5, "finds the optimum");
	fitted_weight(0.53, 0.5, (EmOptions){100000, 1e-12, false}, &plain);
	ok(result.converged && plain.converged, "reports convergence");
	at_most(result.iterations * 10, plain.iterations, "acceleration saves most steps");
	at_most(fitted_weight(0.6, 0.5, fast, &result), 1e-6, "reaches an optimum on the boundary");
	at_most(fabs(fitted_weight(0.53, 1e-30, fast, &result) - 0.2), 1e-5,
	        "does not stop while a tiny parameter grows back");
	ok(fitted_weight(0.53, 0, fast, &result) == 0, "a zero stays zero");

	bool counted = true;
	bool climbed = true;
	double previous = -INFINITY;

	for (int steps = 0; steps < 12; steps++)
	{
		fitted_weight(0.53, 0.99, (EmOptions){steps, 1e-12, true}, &result);
		counted &= result.iterations == steps && !result.converged;
		climbed &= result.objective >= previous;
		previous = result.objective;
	}
	ok(counted, "stops at max_iterations, and does not call that convergence");
	ok(climbed, "more steps never lower the objective");
	return done_testing();
}
