/* Baum-Welch for any discrete HMM, from one start or several. */
#include <math.h>
#include <string.h>

#include "math/hmm.h"
#include "math/host.h"
#include "math/random.h"

/*
 * Early steps can push a parameter that later turns out to matter down to 1e-200, and EM then takes
 * thousands of steps to grow it back. An accelerated fit stops it here, where it costs the
 * likelihood nothing that data could show.
 */
#define PARAMETER_FLOOR 1e-12

typedef struct Fit
{
	const HmmCorpus *corpus;
	HmmEngine *engine;
	HmmModel counts;
	bool floors;
} Fit;

static HmmModel
model_at(const Fit *fit, const double *parameters)
{
	return (HmmModel){fit->counts.states, fit->counts.symbols, (double *) parameters};
}

/* The E-step. */
static double
expected_counts(Fit *fit, const HmmModel *model, HmmModel *counts)
{
	const HmmCorpus *corpus = fit->corpus;
	double log_likelihood =
	    corpus->count == 1 ? hmm_tiny_counts(model, corpus->sequences, counts) : NAN;

	if (!isnan(log_likelihood))
		return log_likelihood;
	if (fit->engine)
		hmm_engine_load(fit->engine, model);
	else
		fit->engine = hmm_engine_create(model, corpus->sequences[0].length);
	return hmm_expected_counts(fit->engine, corpus->sequences, corpus->count, counts);
}

static void
raise_to_floor(HmmModel *model)
{
	double *values = model->parameters;
	int size = hmm_size(model);
	int raised = 0;

	for (int i = 0; i < size; i++)
		if (values[i] > 0 && values[i] < PARAMETER_FLOOR)
		{
			values[i] = PARAMETER_FLOOR;
			raised++;
		}
	if (raised)
		hmm_normalise(model, model);
}

static double
baum_welch_step(void *context, const double *current, double *next)
{
	Fit *fit = context;
	HmmModel model = model_at(fit, current);
	HmmModel counts = next ? model_at(fit, next) : fit->counts;
	double log_likelihood = expected_counts(fit, &model, &counts);

	/* The M-step. A state that was never visited keeps the rows it had. */
	hmm_normalise(&counts, &model);
	if (fit->floors)
		raise_to_floor(&counts);
	return log_likelihood;
}

static void
normalise(void *context, double *parameters)
{
	HmmModel model = model_at(context, parameters);

	hmm_normalise(&model, &model);
}

/*
 * Emissions are scattered about the symbols' frequencies. Starts take turns at states that persist,
 * which is how most data behave, and states that move freely, which finds cycles.
 */
static void
draw_start(HmmModel *model, const HmmCorpus *corpus, const HmmModel *initial, int restart,
           Random *random)
{
	for (int i = 0; i < hmm_size(model); i++)
		model->parameters[i] = -log(random_uniform(random));
	for (int state = 0; state < model->states; state++)
	{
		model->parameters[state] = 1;
		if (restart % 2 == 0)
			hmm_transition_row(model, state)[state] += 3 * model->states;
		for (int symbol = 1; symbol <= model->symbols; symbol++)
			hmm_emission_row(model, state)[symbol - 1] *= corpus->tallies[symbol];
	}
	for (int i = 0; i < hmm_size(model) && initial->parameters; i++)
		if (initial->parameters[i] == 0)
			model->parameters[i] = 0;
	hmm_normalise(model, initial);
}

EmResult
hmm_baum_welch(const HmmCorpus *corpus, const HmmOptions *options, HmmModel *fitted)
{
	const HmmModel *initial = &options->initial;
	HmmModel trial = hmm_model_zeroed(initial->states, initial->symbols);
	size_t bytes = sizeof(double) * hmm_size(&trial);
	Fit fit = {corpus, NULL, hmm_model_copy(&trial), options->em.accelerate};
	EmProblem problem = {hmm_size(&trial), &fit, baum_welch_step, normalise};
	Random random = random_seeded(options->seed);
	EmResult best = {-INFINITY, 0, false};

	*fitted = hmm_model_copy(&trial);
	for (int restart = 0; restart < options->restarts; restart++)
	{
		if (restart == 0 && initial->parameters)
			memcpy(trial.parameters, initial->parameters, bytes);
		else
			draw_start(&trial, corpus, initial, restart, &random);

		EmResult result = em_run(&problem, &options->em, trial.parameters);

		if (result.objective > best.objective)
		{
			best = result;
			memcpy(fitted->parameters, trial.parameters, bytes);
		}
	}
	if (!initial->parameters)
		hmm_order_states(fitted);
	if (fit.engine)
		hmm_engine_free(fit.engine);
	host_free(fit.counts.parameters);
	host_free(trial.parameters);
	return best;
}
