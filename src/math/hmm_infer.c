/* What a model says about one sequence. */
#include <math.h>
#include <string.h>

#include "math/hmm_engine.h"

static double
sweep_in_logs(HmmEngine *engine, const HmmSequence *sequence, const HmmMethod *method,
              bool and_back)
{
	hmm_engine_need_logs(engine);
	hmm_flush_begin();

	double log_likelihood = hmm_sweep_forward(engine, method, sequence);

	if (and_back && isfinite(log_likelihood))
		hmm_sweep_backward(engine, method, sequence, 0);
	hmm_flush_end();
	return log_likelihood;
}

/*
 * Returns the log-likelihood, or NaN where it cannot be vouched for. If nothing underflowed going
 * forward, that needs no backward sweep.
 */
static double
sweep_scaled(HmmEngine *engine, const HmmSequence *sequence, bool and_back)
{
	const HmmMethod *scaled = &engine->kernel->scaled;

	hmm_flush_begin();
	hmm_forget_underflow();

	double log_likelihood = hmm_sweep_forward(engine, scaled, sequence);
	bool vouched = isfinite(log_likelihood);

	if (vouched && (and_back || hmm_underflowed()))
		vouched = hmm_sweep_backward(engine, scaled, sequence, 0);
	hmm_flush_end();
	return vouched ? log_likelihood : NAN;
}

double
hmm_sequence_log_likelihood(HmmEngine *engine, const HmmSequence *sequence)
{
	double log_likelihood = NAN;

	if (hmm_pieces_suit(engine, sequence->length))
	{
		hmm_flush_begin();
		log_likelihood = hmm_pieces_join(engine, sequence);
		hmm_flush_end();
	}
	if (!isfinite(log_likelihood))
		log_likelihood = sweep_scaled(engine, sequence, false);
	if (!isfinite(log_likelihood))
		log_likelihood = sweep_in_logs(engine, sequence, &hmm_logspace, false);
	return log_likelihood > 0 ? 0 : log_likelihood;
}

bool
hmm_best_path(HmmEngine *engine, const HmmSequence *sequence, uint8_t *path)
{
	if (engine->states <= HMM_TINY_STATES)
	{
		hmm_engine_need_logs(engine);
		return isfinite(hmm_tiny_viterbi(engine, sequence, path));
	}
	engine->path = path;
	return isfinite(sweep_in_logs(engine, sequence, &engine->kernel->viterbi, true));
}

bool
hmm_smooth(HmmEngine *engine, const HmmSequence *sequence, HmmSmoothed smoothed, void *context)
{
	const HmmMethod *method = &engine->kernel->scaled;

	if (isnan(sweep_scaled(engine, sequence, true)))
	{
		method = &hmm_logspace;
		if (!isfinite(sweep_in_logs(engine, sequence, method, true)))
			return false;
	}
	hmm_sweep_report(engine, method, sequence, smoothed, context);
	return true;
}

typedef struct LastState
{
	int step;
	int states;
	double *probabilities;
} LastState;

static void
keep_last(void *context, int step, const double *probabilities)
{
	LastState *last = context;

	if (step == last->step)
		memcpy(last->probabilities, probabilities, sizeof(double) * last->states);
}

bool
hmm_last_state(HmmEngine *engine, const HmmSequence *sequence, double *probabilities)
{
	LastState last = {sequence->length - 1, engine->states, probabilities};

	hmm_flush_begin();
	hmm_forget_underflow();

	bool exact = isfinite(hmm_sweep_forward(engine, &engine->kernel->scaled, sequence)) &&
	             !hmm_underflowed();

	hmm_flush_end();
	if (!exact)
		return hmm_smooth(engine, sequence, keep_last, &last);
	keep_last(&last, last.step, engine->alpha + last.step % HMM_SEGMENT * engine->stride);
	hmm_tidy_distribution(probabilities, engine->states);
	return true;
}
