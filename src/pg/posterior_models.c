/* Each conjugate model's rows, default prior, update and evidence. */
#include "pg/observation.h"
#include "pg/posterior.h"

INLINED void
read_binomial(double successes, double trials, int columns, double *terms)
{
	if (columns == 1)
		require_indicator(successes, "success", "For counts, pass successes and trials.");
	else
		require_binomial(successes, trials);
	binomial_terms(successes, trials, terms);
}

static const Model beta_binomial_posterior = {
    .tag = 'b',
    .prior_type = &beta_type,
    .fields = 2,
    .default_prior = {1, 1},
    .terms = BINOMIAL_TERMS,
    .read_row = read_binomial,
    .update = binomial_update,
};
MODEL_FUNCTIONS(beta_binomial_posterior)

INLINED void
read_binomial_evidence(double successes, double trials, int columns, double *terms)
{
	read_binomial(successes, trials, columns, terms);
	terms[BINOMIAL_TERMS] = binomial_constant(successes, trials);
}

static const Model beta_binomial_log_marginal = {
    .tag = 'B',
    .prior_type = &beta_type,
    .fields = 2,
    .default_prior = {1, 1},
    .terms = BINOMIAL_TERMS + 1,
    .read_row = read_binomial_evidence,
    .update = binomial_update,
    .evidence = binomial_evidence,
};
MODEL_FUNCTIONS(beta_binomial_log_marginal)

INLINED void
read_poisson(double count, double exposure, int columns, double *terms)
{
	require_non_negative(count, "count");
	require_non_negative(exposure, "exposure");
	poisson_terms(count, exposure, terms);
}

static const Model gamma_poisson_posterior = {
    .tag = 'p',
    .prior_type = &gamma_type,
    .fields = 2,
    .default_prior = {0.5, INFINITY},
    .terms = POISSON_TERMS,
    .read_row = read_poisson,
    .update = poisson_update,
};
MODEL_FUNCTIONS(gamma_poisson_posterior)

INLINED void
read_poisson_evidence(double count, double exposure, int columns, double *terms)
{
	require_possible_count(count, exposure);
	poisson_terms(count, exposure, terms);
	terms[POISSON_TERMS] = poisson_constant(count, exposure);
}

static const Model gamma_poisson_log_marginal = {
    .tag = 'P',
    .prior_type = &gamma_type,
    .fields = 2,
    .terms = POISSON_TERMS + 1,
    .read_row = read_poisson_evidence,
    .update = poisson_update,
    .evidence = poisson_evidence,
};
MODEL_FUNCTIONS(gamma_poisson_log_marginal)

INLINED void
read_duration(double duration, double observed, int columns, double *terms)
{
	require_non_negative(duration, "duration");
	require_indicator(observed, "observed", "It is 1 if the duration ended, and 0 if censored.");
	poisson_terms(observed, duration, terms);
}

static const Model gamma_exponential_posterior = {
    .tag = 'e',
    .prior_type = &gamma_type,
    .fields = 2,
    .default_prior = {0.5, INFINITY},
    .terms = POISSON_TERMS,
    .read_row = read_duration,
    .update = poisson_update,
};
MODEL_FUNCTIONS(gamma_exponential_posterior)

INLINED void
read_duration_evidence(double duration, double observed, int columns, double *terms)
{
	read_duration(duration, observed, columns, terms);
	terms[POISSON_TERMS] = 0;
}

static const Model gamma_exponential_log_marginal = {
    .tag = 'E',
    .prior_type = &gamma_type,
    .fields = 2,
    .terms = POISSON_TERMS + 1,
    .read_row = read_duration_evidence,
    .update = poisson_update,
    .evidence = poisson_evidence,
};
MODEL_FUNCTIONS(gamma_exponential_log_marginal)

INLINED void
read_normal(double x, double known_sd, int columns, double *terms)
{
	require_finite(x, "x");
	require_known_sd(known_sd, "known_sd");
	normal_terms(x, known_sd, terms);
}

static const Model normal_normal_posterior = {
    .tag = 'n',
    .prior_type = &normal_type,
    .fields = 2,
    .default_prior = {0, INFINITY},
    .terms = NORMAL_TERMS,
    .read_row = read_normal,
    .update = normal_update,
};
MODEL_FUNCTIONS(normal_normal_posterior)

INLINED void
read_normal_evidence(double x, double known_sd, int columns, double *terms)
{
	read_normal(x, known_sd, columns, terms);
	normal_evidence_terms(x, known_sd, terms);
}

static const Model normal_normal_log_marginal = {
    .tag = 'N',
    .prior_type = &normal_type,
    .fields = 2,
    .terms = NORMAL_EVIDENCE_TERMS,
    .read_row = read_normal_evidence,
    .update = normal_update,
    .evidence = normal_evidence,
};
MODEL_FUNCTIONS(normal_normal_log_marginal)

INLINED void
read_sample(double x, double unused, int columns, double *terms)
{
	require_finite(x, "x");
	sample_terms(x, terms);
}

/* The default is the reference prior, 1 / variance, which gives the classical t interval. */
static const Model normal_inverse_gamma_posterior = {
    .tag = 's',
    .prior_type = &normal_inverse_gamma_type,
    .fields = 4,
    .default_prior = {0, 0, -0.5, 0},
    .terms = SAMPLE_TERMS,
    .read_row = read_sample,
    .update = sample_update,
};
MODEL_FUNCTIONS(normal_inverse_gamma_posterior)

static const Model normal_inverse_gamma_log_marginal = {
    .tag = 'S',
    .prior_type = &normal_inverse_gamma_type,
    .fields = 4,
    .terms = SAMPLE_TERMS,
    .read_row = read_sample,
    .update = sample_update,
    .evidence = sample_evidence,
};
MODEL_FUNCTIONS(normal_inverse_gamma_log_marginal)
