/* The population fit: its gradient, its sample, and its forecasts on bases whose truth is known. */
#include "math/mixture_expect.h"

#include "simulated_base.h"
#include "tap.h"

static const Design sleepy = {4000, 730, 180, {1, 0.06, 0.01, 0.001, 0.01}, 0.7, 0.7};
static const Design classic = {4000, 365, 180, {1, 0.03, 0, 0.003, 0}, 0.9, 1};

static double
member_likelihood(Member member, const double *values, const HistoryTerms *terms, double *gradient)
{
	static const RateGrid rates = {6, {-7, -5, -4, -3, -1.5, 1}};
	Mixture mixture = member_mixture(&rates, member, values);
	ExpectedCounts expected[32];
	Workspace workspace = {0};
	double log_likelihood = mixture_expect(&mixture, terms, &workspace, expected);

	workspace_free(&workspace);
	member_gradient(&rates, member, values, &mixture, expected, gradient);
	mixture_free(&mixture);
	return log_likelihood;
}

static void
test_gradient(void)
{
	Design design = sleepy;

	design.customers = 100;

	Base base = base_new(design, 1);
	WeightedHistories list = sample_list(&base.sample, 0);
	HistoryTerms terms = history_terms_of(&list);
	double error = 0;

	for (Member member = 0; member < MEMBERS; member++)
		for (int i = 0; i < member_hyperparameters(member); i++)
		{
			double values[HYPERPARAMETERS] = {-3.3, 0.2, -6, -0.1, -4, -5, 0.5};
			double gradient[HYPERPARAMETERS];
			double unused[HYPERPARAMETERS];

			member_likelihood(member, values, &terms, gradient);
			values[i] += 1e-5;

			double above = member_likelihood(member, values, &terms, unused);

			values[i] -= 2e-5;

			double below = member_likelihood(member, values, &terms, unused);

			error = fmax(error, discrepancy(gradient[i], (above - below) / 2e-5));
		}
	at_most(error, 1e-5, "every member's gradient equals finite differences");
	history_terms_free(&terms);
	host_free(list.items);
	base_free(&base);
}

/* Enough different histories that the sample must drop most. */
static void
test_sample(void)
{
	Base base = base_new((Design){150000, 60, 20, {1, 0.12, 0.02, 0.005, 0.05}, 0.3, 0}, 2);
	HistorySample reversed = {0};

	for (int i = base.design.customers; i-- > 0;)
		sample_add(&reversed, &base.customers[i].history);

	WeightedHistories one = sample_list(&base.sample, 0);
	WeightedHistories other = sample_list(&reversed, 0);
	bool same = one.size == other.size;
	double customers = 0;
	double purchases = 0;

	for (int i = 0; same && i < one.size; i++)
	{
		same = one.items[i].hash == other.items[i].hash &&
		       one.items[i].weight == other.items[i].weight;
		customers += one.items[i].weight;
		purchases += one.items[i].weight * one.items[i].history.purchases;
	}
	ok(one.design_effect > 1.5, "a large base is thinned");
	ok(same, "the sample does not depend on the order of the rows");
	at_most(discrepancy(customers, base.design.customers), 1e-9, "its weights stand for everyone");
	at_most(discrepancy(purchases, base.sample.totals.purchases), 0.005, "and for their purchases");
	host_free(one.items);
	host_free(other.items);
	sample_free(&reversed);
	base_free(&base);
}

/* The fit rounds very long silences and the scorer does not. */
static void
test_long_silences(void)
{
	Base base = base_new((Design){100, 100000, 1, {1, 1e-4, 0, 1e-5, 0}, 0.5, 0}, 3);
	PopulationFit fit = population_fit(&base.sample, &BTYDTI_DEFAULT_OPTIONS, NULL);
	Scorer *scorer = scorer_new(population_mixture(&fit.population));
	double exact = 0;

	for (int i = 0; i < base.design.customers; i++)
		exact += scorer_believe(scorer, &base.customers[i].history).log_likelihood;
	at_most(fabs(fit.log_likelihood - exact), 0.1, "rounding long silences keeps the likelihood");
	scorer_free(scorer);
	base_free(&base);
}

static void
test_forecasts(void)
{
	Base base = base_new(sleepy, 4);
	Outcome with = base_outcome(&base, true);
	Outcome without = base_outcome(&base, false);

	ok(with.fit.converged && without.fit.converged, "fits converge");
	at_most(with.rmse, 0.96 * without.rmse, "with real dormancy, forecasts are clearly better");
	at_most(with.brier, 0.7 * without.brier, "and so are state probabilities");
	at_most(with.miscalibration, 0.03, "which are calibrated");
	ok(with.covered > LEVEL, "intervals cover at least their level");
	at_most(fabs(with.two_sided_covered / with.two_sided - LEVEL), 0.04,
	        "and about their level, where they can miss on both sides");
	base_free(&base);

	base = base_new(classic, 5);
	with = base_outcome(&base, true);
	without = base_outcome(&base, false);
	at_most(with.rmse, 1.003 * without.rmse, "with no dormancy, forecasts are no worse");
	at_most(with.brier, 1.02 * without.brier, "nor are state probabilities");
	base_free(&base);
}

static void
test_totals(void)
{
	int covered = 0;
	int converged = 0;

	for (int seed = 0; seed < 100; seed++)
	{
		Base base =
		    base_new((Design){seed % 2 ? 20 : 300, 24, 12, {1, 0.3, 0.1, 0.02, 0.1}, 0.7}, seed);
		Outcome outcome = base_outcome(&base, true);

		covered += outcome.total_covered;
		converged += outcome.fit.converged;
		base_free(&base);
	}
	ok(converged == 100, "small bases converge");
	ok(covered >= 82 && covered <= 98, "90% intervals for the total cover about 90% of bases");
}

int
main(void)
{
	test_gradient();
	test_sample();
	test_long_silences();
	test_forecasts();
	test_totals();
	return done_testing();
}
