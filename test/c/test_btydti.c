/* The likelihood, the E-step and the fit, against calculations that walk every period. */
#include "math/btydti_fit.h"

#include "btydti_oracle.h"
#include "default_options.h"
#include "tap.h"

#define MAX_PERIODS 1000000
#define MAX_ENUMERATED 7

static bool bought[MAX_PERIODS];
static uint8_t bytes[MAX_PERIODS];

static double
enumerate_paths(const BtydtiParameters *model, int periods, ExpectedCounts *counts)
{
	Matrices m = matrices_of(model);
	int path[MAX_ENUMERATED] = {0};
	long double total = 0;

	do
		total += path_probability(&m, bought, path, periods);
	while (next_path(path, periods));

	*counts = (ExpectedCounts){{0}, {0}};
	do
		for (int t = 0; t < periods; t++)
		{
			double weight = path_probability(&m, bought, path, periods) / total;

			count_visit(counts, bought, t, periods, path[t], weight);
			if (t > 0)
				count_move(counts, path[t - 1], path[t], weight);
		}
	while (next_path(path, periods));
	return logl(total);
}

static double
e_step_error(const BtydtiParameters *model, int periods)
{
	History history = history_of(bought, periods, bytes);
	Silences silences = silences_of_history(&history);
	ExpectedCounts got;
	ExpectedCounts truth;
	double log_likelihood = periods <= MAX_ENUMERATED
	                            ? enumerate_paths(model, periods, &truth)
	                            : forward_backward(model, bought, periods, &truth, NULL);
	double error = discrepancy(btydti_expect(model, &silences, &got), log_likelihood);

	for (int i = 0; isfinite(log_likelihood) && i < BTYDTI_EVENTS; i++)
		error = fmax(error, discrepancy(got.events[i], truth.events[i]));
	for (int i = 0; isfinite(log_likelihood) && i < BTYDTI_STATES; i++)
		error = fmax(error, discrepancy(got.last_state[i], truth.last_state[i]));
	silences_free(&silences);
	return error;
}

static BtydtiFit
fit(int periods, BtydtiOptions options)
{
	History history = history_of(bought, periods, bytes);
	Silences silences = silences_of_history(&history);
	BtydtiFit result = btydti_fit_silences(&silences, &options);

	silences_free(&silences);
	return result;
}

static void
test_short_histories(Random *random)
{
	double error = 0;

	for (int trial = 0; trial < 3000; trial++)
	{
		BtydtiParameters model = awkward_model(random);
		int periods = 1 + trial % MAX_ENUMERATED;

		for (int t = 0; t < periods; t++)
			bought[t] = random_uniform(random) < 0.3;
		error = fmax(error, e_step_error(&model, periods));
	}
	at_most(error, 1e-12, "equals enumeration of all paths, impossible histories included");
}

static void
test_long_histories(Random *random)
{
	double error = 0;

	for (int trial = 0; trial < 1500; trial++)
	{
		BtydtiParameters source = awkward_model(random);
		BtydtiParameters model = trial % 2 ? source : awkward_model(random);

		/* Short enough that no state's share leaves the range of the oracle's long double. */
		simulate(random, &source, 900, bought, NULL);
		error = fmax(error, e_step_error(&model, 900));
	}
	at_most(error, 1e-9, "equals forward-backward, with parameters at 0 and 1");

	error = 0;
	for (int digits = 2; digits <= 18; digits++)
	{
		double tiny = pow(10, -digits);
		BtydtiParameters model = {0.5, 0.02, tiny, 0.001, 1 - 0.98 * (0.999 - tiny)};

		simulate(random, &model, 2000, bought, NULL);
		error = fmax(error, e_step_error(&model, 2000));
	}
	at_most(error, 1e-9, "equals forward-backward as the eigenvalues meet");

	error = 0;
	for (int t = 0; t <= 5000; t++)
		bought[t] = t < 3000 || t == 5000;
	for (int zeros = 0; zeros < 8; zeros++)
	{
		BtydtiParameters model = {0.5, 0.9, zeros & 1 ? 0 : 0.01, zeros & 2 ? 0 : 0.01,
		                          zeros & 4 ? 0 : 0.6};

		error = fmax(error, fmax(e_step_error(&model, 5000), e_step_error(&model, 5001)));
	}
	at_most(error, 1e-9, "equals forward-backward where a silence's probability underflows");
}

static void
test_steps_climb(Random *random)
{
	double fall = 0;

	for (int trial = 0; trial < 200; trial++)
	{
		BtydtiOptions options = {true, true, true, {0.5, 0.2, 0.1, 0.01, 0.1}, {0, 0, trial % 2}};
		BtydtiParameters source = awkward_model(random);
		double previous = -INFINITY;

		simulate(random, &source, 200, bought, NULL);
		/* An accelerated cycle is three steps. */
		for (; options.em.max_iterations < 30; options.em.max_iterations += trial % 2 ? 3 : 1)
		{
			double log_likelihood = fit(200, options).log_likelihood;

			fall = isnan(log_likelihood) ? INFINITY : fmax(fall, previous - log_likelihood);
			previous = log_likelihood;
		}
	}
	at_most(fall, 1e-11, "no step lowers the likelihood");
}

static void
test_convergence_is_honest(Random *random)
{
	double shortfall = 0;
	bool converged = true;

	for (int trial = 0; trial < 500; trial++)
	{
		BtydtiParameters source = awkward_model(random);
		BtydtiOptions options = BTYDTI_DEFAULT_OPTIONS;

		simulate(random, &source, 365, bought, NULL);

		BtydtiFit first = fit(365, options);

		options.em = (EmOptions){500, 0, true};
		converged &= first.converged;
		shortfall = fmax(shortfall, fabs(fit(365, options).model.p / first.model.p - 1));
	}
	ok(converged, "every default fit converges");
	at_most(shortfall, 1e-3, "further steps leave a converged fit where it is");
}

/* Plain Baum-Welch from the winner is the judge of the accelerated race. */
static void
test_flat_fits_reach_a_peak(Random *random)
{
	double left = 0;
	int unconverged = 0;
	bool within_limit = true;

	for (int trial = 0; trial < 300; trial++)
	{
		BtydtiParameters source = awkward_model(random);
		BtydtiOptions options = BTYDTI_DEFAULT_OPTIONS;

		simulate(random, &source, 365, bought, NULL);
		options.flat_prior = true;

		BtydtiFit best = fit(365, options);

		unconverged += !best.converged;
		options.em.max_iterations = trial % 40;
		within_limit &= fit(365, options).iterations <= trial % 40;
		options.has_initial = true;
		options.initial = best.model;
		options.em = (EmOptions){300, 0, false};
		left = fmax(left, fit(365, options).log_likelihood - best.log_likelihood);
	}
	at_most(left, 1e-5, "300 more Baum-Welch steps gain nothing on a flat fit");
	at_most(unconverged, 1, "flat fits converge");
	ok(within_limit, "and keep to max_iterations");
}

static void
test_recovery(Random *random)
{
	BtydtiParameters truth = {1, 0.2, 0.02, 0, 0.01};
	double errors[2];

	simulate(random, &truth, MAX_PERIODS, bought, NULL);
	for (int i = 0; i < 2; i++)
	{
		BtydtiParameters got = fit(i ? MAX_PERIODS : 3000, BTYDTI_DEFAULT_OPTIONS).model;

		errors[i] =
		    fabs(got.p / truth.p - 1) + fabs(got.s1 / truth.s1 - 1) + fabs(got.r / truth.r - 1);
	}
	at_most(errors[1], fmin(0.06, errors[0] / 2), "recovers the parameters as the data grow");
}

int
main(void)
{
	Random random = random_seeded(1);

	test_short_histories(&random);
	test_long_histories(&random);
	test_steps_climb(&random);
	test_convergence_is_honest(&random);
	test_recovery(&random);
	test_flat_fits_reach_a_peak(&random);
	return done_testing();
}
