/* The E-step: sends each sequence the fastest way that is right for it, and gathers the counts. */
#include <math.h>
#include <string.h>

#include "math/hmm_engine.h"
#include "math/host.h"

typedef struct Pass
{
	HmmEngine *engine;
	const HmmSequence *sequences;
	int count;
	bool *needs_logs;
	bool spoilt; /* the counts include a sequence that turned out to need logarithms */
	double log_likelihood;
} Pass;

static void
record(Pass *pass, int index, double log_likelihood)
{
	if (isfinite(log_likelihood))
		pass->log_likelihood += pass->sequences[index].copies * log_likelihood;
	else
		pass->needs_logs[index] = pass->spoilt = true;
}

/* Returns the log-likelihood, or NaN where it cannot be vouched for. */
static double
count_alone(HmmEngine *engine, const HmmSequence *sequence)
{
	const HmmMethod *scaled = &engine->kernel->scaled;
	double log_likelihood;

	if (hmm_pieces_suit(engine, sequence->length))
	{
		log_likelihood = hmm_pieces_join(engine, sequence);
		if (isfinite(log_likelihood))
			return hmm_pieces_count(engine, sequence) ? log_likelihood : NAN;
	}
	log_likelihood = hmm_sweep_forward(engine, scaled, sequence);
	return isfinite(log_likelihood) &&
	               hmm_sweep_backward(engine, scaled, sequence, sequence->copies)
	           ? log_likelihood
	           : NAN;
}

static void
count_together(Pass *pass, const int *members, int count)
{
	HmmEngine *engine = pass->engine;
	HmmBatch batch = {.opening_lanes = engine->kernel->lanes};
	double log_likelihoods[HMM_MAX_LANES];

	for (int lane = 0; lane < count; lane++)
		batch.lanes[lane] = pass->sequences[members[lane]];
	hmm_count_batch(engine, &batch, log_likelihoods);
	for (int lane = 0; lane < count; lane++)
		record(pass, members[lane], log_likelihoods[lane]);
}

static void
count_scaled(Pass *pass)
{
	HmmEngine *engine = pass->engine;
	const int lanes = engine->kernel->lanes;
	int waiting[HMM_MAX_LANES];
	int count = 0;

	memset(engine->counts.start, 0, sizeof(double) * engine->table_size);
	engine->lanes_counted = false;
	pass->log_likelihood = 0;
	pass->spoilt = false;
	for (int i = 0; i < pass->count; i++)
	{
		if (pass->needs_logs[i])
			continue;
		if (engine->states > HMM_FEW_STATES || pass->sequences[i].length > HMM_SEGMENT)
			record(pass, i, count_alone(engine, &pass->sequences[i]));
		else
			waiting[count++] = i;
		if (count == lanes)
		{
			count_together(pass, waiting, count);
			count = 0;
		}
	}
	if (2 * count > lanes)
		count_together(pass, waiting, count);
	else
		for (int i = 0; i < count; i++)
			record(pass, waiting[i], count_alone(engine, &pass->sequences[waiting[i]]));
}

static void
fold_in_lanes(HmmEngine *engine)
{
	const int lanes = engine->kernel->lanes;
	const int copy_size = (engine->symbols + 1) * engine->stride;
	const double *in_lanes = engine->lane_counts;
	double *emission = engine->counts.emission;

	for (int from = -1; from < engine->states; from++)
	{
		double *counts =
		    from < 0 ? engine->counts.start : engine->counts.transition + from * engine->stride;

		for (int j = 0; j < engine->states; j++)
		{
			double count = counts[j];

			for (int lane = 0; lane < lanes; lane++)
				count += *in_lanes++;
			counts[j] = count;
		}
	}
	for (int copy = 1; copy < engine->emission_copies; copy++)
		for (int i = 0; i < copy_size; i++)
			emission[i] += emission[copy * copy_size + i];
}

/* Supplies the factor that the kernels leave out. */
static void
complete_scaled_counts(HmmEngine *engine)
{
	double *counts = engine->counts.start;
	const double *parameters = engine->model.start;

	if (engine->lanes_counted)
		fold_in_lanes(engine);
	for (int i = 0; i < engine->counts.reverse - counts; i++)
		counts[i] *= parameters[i];
}

static void
count_in_logs(Pass *pass)
{
	for (int i = 0; i < pass->count && isfinite(pass->log_likelihood); i++)
		if (pass->needs_logs[i])
		{
			const HmmSequence *sequence = &pass->sequences[i];
			double log_likelihood = hmm_sweep_forward(pass->engine, &hmm_logspace, sequence);

			if (isfinite(log_likelihood))
				hmm_sweep_backward(pass->engine, &hmm_logspace, sequence, sequence->copies);
			pass->log_likelihood += sequence->copies * log_likelihood;
		}
}

static void
copy_counts(double *to, const double *from, int count, int stride)
{
	for (int i = 0; i < count; i++)
		to[i] = from[i * stride] > HMM_NEGLIGIBLE ? from[i * stride] : 0;
}

double
hmm_expected_counts(HmmEngine *engine, const HmmSequence *sequences, int count, HmmModel *counts)
{
	const int stride = engine->stride;
	Pass pass = {engine, sequences, count, host_alloc_zeroed(count), false, 0};

	hmm_flush_begin();
	count_scaled(&pass);

	bool uses_logs = pass.spoilt;

	while (pass.spoilt)
		count_scaled(&pass);
	complete_scaled_counts(engine);
	hmm_flush_end();
	if (uses_logs)
	{
		hmm_engine_need_logs(engine);
		hmm_flush_begin();
		count_in_logs(&pass);
		hmm_flush_end();
	}
	host_free(pass.needs_logs);

	copy_counts(counts->parameters, engine->counts.start, engine->states, 1);
	for (int i = 0; i < engine->states; i++)
	{
		copy_counts(hmm_transition_row(counts, i), engine->counts.transition + i * stride,
		            engine->states, 1);
		copy_counts(hmm_emission_row(counts, i), engine->counts.emission + stride + i,
		            engine->symbols, stride);
	}
	return pass.log_likelihood > 0 ? 0 : pass.log_likelihood;
}
