/*
 * Each member maximises its marginal likelihood under weak priors. Baum-Welch's E-step gives the
 * gradient, and BFGS climbs it: EM's own step crawls along the ridge between dormant and dead.
 */
#include "math/population_fit.h"

#include <math.h>
#include <string.h>

#include "math/host.h"
#include "math/mixture_expect.h"
#include "math/quasi_newton.h"

/* A large base is fitted on ever larger samples, each this many halvings from the next. */
#define THINNING_STEP 3
#define FIRST_THINNING 6
/* In nats of the sample: far below what the next sample will change. */
#define ROUGH_GAIN 0.02
/* A member with less weight is dropped, and so costs nothing to score. */
#define LEAST_MEMBER_WEIGHT 0.01

_Static_assert(HYPERPARAMETERS == ASCENT_MAX_SIZE, "a member's errors are an AscentMatrix");

static const double prior_sd[HYPERPARAMETERS] = {
    [RATE_LOCATION] = 2,  [RATE_SPREAD] = 0.7,   [DEATH_LOCATION] = 2, [LEAVING_SPREAD] = 0.7,
    [SLEEP_LOCATION] = 2, [WAKE_LOCATION] = 1.5, [START_LOCATION] = 2,
};

typedef struct Fitting
{
	const BtydtiOptions *options;
	FitProgress progress;
	const RateGrid *rates;
	double prior_mean[HYPERPARAMETERS];
	/* The prior counts this many times, since a sample's likelihood is scaled up to the base's. */
	double design_effect;
	HistoryTerms terms;
	Workspace workspace;
	Member member;
	int passes;
} Fitting;

/* Priors are in units of the mean history, so that days and years behave alike. */
static void
choose_prior(double typical, double age, double *mean)
{
	mean[RATE_LOCATION] = typical;
	mean[RATE_SPREAD] = mean[LEAVING_SPREAD] = 0;
	mean[DEATH_LOCATION] = -log(2 * (age + 1));
	mean[SLEEP_LOCATION] = mean[WAKE_LOCATION] = -log(age + 1);
	mean[START_LOCATION] = 1;
}

static Ascent
start_member(const Fitting *fitting, Member member, double customers)
{
	const BtydtiParameters *initial = &fitting->options->initial;
	double values[HYPERPARAMETERS];

	memcpy(values, fitting->prior_mean, sizeof(values));
	if (fitting->options->has_initial)
	{
		values[RATE_LOCATION] = log_odds(initial->p);
		values[DEATH_LOCATION] = log_odds(initial->s2);
		values[SLEEP_LOCATION] = log_odds(initial->s1);
		values[WAKE_LOCATION] = log_odds(initial->r);
		values[START_LOCATION] = log_odds(initial->pi);
	}
	return ascent_start(member_hyperparameters(member), values, 1 + customers / 10);
}

/* Also gives the gradient, unless NULL. */
static double
log_prior(const Fitting *fitting, Member member, const double *values, double *gradient)
{
	double sum = 0;

	for (int i = 0; !fitting->options->flat_prior && i < member_hyperparameters(member); i++)
	{
		double offset = values[i] - fitting->prior_mean[i];
		double slope = -fitting->design_effect * offset / (prior_sd[i] * prior_sd[i]);

		sum += slope * offset / 2;
		if (gradient)
			gradient[i] += slope;
	}
	return sum;
}

static double
log_posterior(void *context, const double *values, double *gradient)
{
	Fitting *fitting = context;

	if (!member_in_range(fitting->member, values))
		return -INFINITY;

	Mixture mixture = member_mixture(fitting->rates, fitting->member, values);
	ExpectedCounts *expected = host_alloc(mixture.size * sizeof(ExpectedCounts));
	double log_likelihood =
	    mixture_expect(&mixture, &fitting->terms, &fitting->workspace, expected);

	member_gradient(fitting->rates, fitting->member, values, &mixture, expected, gradient);
	host_free(expected);
	mixture_free(&mixture);
	if (fitting->progress)
		fitting->progress(fitting->member, fitting->terms.histories, ++fitting->passes,
		                  log_likelihood);
	return log_likelihood + log_prior(fitting, fitting->member, values, gradient);
}

/* Laplace's approximation, on the scale of the histories that were really seen. */
static double
log_evidence(const Fitting *fitting, const Ascent *ascent)
{
	double evidence = ascent->objective / fitting->design_effect;

	for (int i = 0; i < ascent->size; i++)
		evidence += log(fmin(ascent->root[i][i] * sqrt(fitting->design_effect) / prior_sd[i], 1));
	return evidence;
}

/*
 * Real purchases depart a little from every member at every purchase, so plain Bayes factors would
 * always crown one. Dividing log-likelihoods by the root of the purchases keeps a blend until the
 * evidence is plain, and still ends at the truth. A Bayes factor counts in full only against a
 * member that loses to a rival: a special case of itself, or itself with another shape.
 */
static void
weigh_members(const Fitting *fitting, const Ascent *ascents, double purchases, bool with_rivals,
              MemberFit *fits)
{
	static const Member rivals[MEMBERS][2] = {
	    [MEMBER_CLASSIC] = {MEMBER_HEAVY_TAILED, MEMBER_HEAVY_TAILED},
	    [MEMBER_HEAVY_TAILED] = {MEMBER_CLASSIC, MEMBER_CLASSIC},
	    [MEMBER_SHARED_SPELLS] = {MEMBER_CLASSIC, MEMBER_CLASSIC},
	    [MEMBER_VARIED_SPELLS] = {MEMBER_CLASSIC, MEMBER_SHARED_SPELLS},
	};
	/* In a sample, a lead of a few nats may be chance. */
	double temperature = fmax(sqrt(purchases + 1), 3 * fitting->design_effect);
	double evidence[MEMBERS];
	double weights[MEMBERS];
	double total;
	double kept = 0;

	for (Member member = 0; member < MEMBERS; member++)
		weights[member] = evidence[member] =
		    fits[member].weight > 0 ? log_evidence(fitting, &ascents[member]) : -INFINITY;
	for (Member member = 0; member < MEMBERS; member++)
		if (fits[member].weight > 0)
		{
			const Ascent *ascent = &ascents[member];
			double log_likelihood =
			    ascent->objective - log_prior(fitting, member, ascent->at, NULL);
			double rival = fmax(evidence[rivals[member][0]], evidence[rivals[member][1]]);

			weights[member] = log_likelihood / temperature +
			                  (with_rivals ? fmin(evidence[member] - rival, 0) : 0);
		}
	row_exponentiate(MEMBERS, weights, &total);
	for (Member member = 0; member < MEMBERS; member++)
		kept += weights[member] *= weights[member] >= LEAST_MEMBER_WEIGHT * total;
	for (Member member = 0; member < MEMBERS; member++)
		fits[member].weight = weights[member] / kept;
}

/* Climbs with each member that is still in the blend, until less than `gain` is left to be had. */
static void
climb_members(Fitting *fitting, double gain, Ascent *ascents, const MemberFit *fits)
{
	for (Member member = 0; member < MEMBERS; member++)
		if (fits[member].weight > 0)
		{
			fitting->member = member;
			ascent_climb(&ascents[member], log_posterior, fitting,
			             fitting->options->em.max_iterations, gain);
		}
}

static void
record_members(const Ascent *ascents, double design_effect, PopulationFit *fit)
{
	fit->converged = true;
	for (Member member = 0; member < MEMBERS; member++)
	{
		const Ascent *ascent = &ascents[member];
		MemberFit *kept = &fit->population.members[member];

		if (kept->weight == 0)
			continue;
		memcpy(kept->values, ascent->at, sizeof(kept->values));
		for (int i = 0; i < ascent->size; i++)
			for (int j = 0; j <= i; j++)
				kept->errors[i][j] = ascent->root[i][j] * sqrt(design_effect);
		fit->converged &= ascent->converged;
		if (ascent->iterations > fit->iterations)
			fit->iterations = ascent->iterations;
	}
}

static void
describe_base(Fitting *fitting, PopulationFit *fit)
{
	Mixture mixture = population_mixture(&fit->population);
	ExpectedCounts *expected = host_alloc(mixture.size * sizeof(ExpectedCounts));
	double total = fit->last_state[STATE_ALIVE] = fitting->terms.just_purchased;

	fit->log_likelihood = mixture_expect(&mixture, &fitting->terms, &fitting->workspace, expected);
	for (int node = 0; node < mixture.size; node++)
		for (BtydtiState state = 0; state < BTYDTI_STATES; state++)
		{
			fit->last_state[state] += expected[node].last_state[state];
			total += expected[node].last_state[state];
		}
	for (BtydtiState state = 0; state < BTYDTI_STATES; state++)
		fit->last_state[state] /= total;
	host_free(expected);
	mixture_free(&mixture);
}

PopulationFit
population_fit(const HistorySample *sample, const BtydtiOptions *options, FitProgress progress)
{
	const SilenceTotals *totals = &sample->totals;
	double customers = totals->customers - sample->newcomers;
	double age = totals->periods / customers;
	double typical = log_odds((totals->purchases + 0.5) / (totals->periods + 1));
	WeightedHistories all = sample_list(sample, 0);
	PopulationFit fit = {.population.rates = choose_rates(&all, typical, age)};
	MemberFit *members = fit.population.members;
	Fitting fitting = {options, progress, &fit.population.rates};
	Ascent ascents[MEMBERS];

	choose_prior(typical, age, fitting.prior_mean);
	for (Member member = 0; member < MEMBERS; member++)
	{
		ascents[member] = start_member(&fitting, member, customers);
		members[member].weight = !member_sleeps(member) || options->dormancy;
	}

	for (int thinning = FIRST_THINNING; thinning > 0; thinning -= THINNING_STEP)
	{
		WeightedHistories some = sample_list(sample, thinning);

		if (2 * some.size < all.size)
		{
			fitting.terms = history_terms_of(&some);
			fitting.design_effect = some.design_effect;
			climb_members(&fitting, ROUGH_GAIN * some.design_effect, ascents, members);
			/* The first sample is too small to show that a rival is as good. */
			weigh_members(&fitting, ascents, totals->purchases, thinning < FIRST_THINNING, members);
			history_terms_free(&fitting.terms);
		}
		host_free(some.items);
	}
	fitting.terms = history_terms_of(&all);
	fitting.design_effect = all.design_effect;
	/* The log-likelihood of one rate for all gives the objective's size. */
	climb_members(&fitting,
	              options->em.tolerance * all.design_effect *
	                  (1 + totals->purchases * (1 + log1p(exp(-typical)))),
	              ascents, members);
	weigh_members(&fitting, ascents, totals->purchases, true, members);

	record_members(ascents, all.design_effect, &fit);
	describe_base(&fitting, &fit);
	history_terms_free(&fitting.terms);
	workspace_free(&fitting.workspace);
	host_free(all.items);
	return fit;
}
