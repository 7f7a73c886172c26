/* GHMM behind a few flat functions, for bench_hmm.py to call. Symbols count from 0. */
#include <stdlib.h>

#include <ghmm/ghmm.h>
#include <ghmm/foba.h>
#include <ghmm/reestimate.h>
#include <ghmm/viterbi.h>

/* `parameters` is start, the transition rows and the emission rows, end to end. */
static ghmm_dmodel *
dense_model(int states, int symbols, const double *parameters)
{
	const double *transition = parameters + states;
	const double *emission = transition + states * states;
	int degrees[states];

	for (int i = 0; i < states; i++)
		degrees[i] = states;

	ghmm_dmodel *model = ghmm_dmodel_calloc(symbols, states, GHMM_kDiscreteHMM, degrees, degrees);

	model->prior = -1;
	for (int i = 0; i < states; i++)
	{
		ghmm_dstate *state = &model->s[i];

		state->pi = parameters[i];
		state->in_states = state->out_states = states;
		for (int j = 0; j < states; j++)
		{
			state->in_id[j] = state->out_id[j] = j;
			state->in_a[j] = transition[j * states + i];
			state->out_a[j] = transition[i * states + j];
		}
		for (int symbol = 0; symbol < symbols; symbol++)
			state->b[symbol] = emission[i * symbols + symbol];
	}
	return model;
}

/* Writes the fitted transition matrix. Returns 0 on success. */
int
peer_fit(int states, int symbols, const double *parameters, int *steps, int *lengths, int count,
         int iterations, double tolerance, double *transition)
{
	ghmm_dmodel *model = dense_model(states, symbols, parameters);
	ghmm_dseq sequences = {.seq = malloc(sizeof(int *) * count),
	                       .seq_len = lengths,
	                       .seq_w = malloc(sizeof(double) * count),
	                       .seq_number = count,
	                       .total_w = count};

	for (int i = 0; i < count; steps += lengths[i++])
	{
		sequences.seq[i] = steps;
		sequences.seq_w[i] = 1;
	}

	int status = ghmm_dmodel_baum_welch_nstep(model, &sequences, iterations, tolerance);

	for (int i = 0; i < states * states; i++)
		transition[i] = model->s[i / states].out_a[i % states];
	free(sequences.seq);
	free(sequences.seq_w);
	ghmm_dmodel_free(&model);
	return status;
}

/* A model for each sequence. The loop is here so that Python's cost is not counted as GHMM's. */
int
peer_fit_each(int states, int symbols, const double *parameters, int *steps, int *lengths,
              int count, int iterations, double tolerance, double *transition)
{
	int status = 0;

	for (int i = 0; i < count; steps += lengths[i++])
		status |= peer_fit(states, symbols, parameters, steps, lengths + i, 1, iterations,
		                   tolerance, transition);
	return status;
}

/* The sum of the sequences' log-probabilities: of their best paths, or of all their paths. */
double
peer_score(int states, int symbols, const double *parameters, int *steps, const int *lengths,
           int count, int best_path)
{
	ghmm_dmodel *model = dense_model(states, symbols, parameters);
	double total = 0;

	for (int i = 0; i < count; steps += lengths[i++])
	{
		double score;
		int path_length;

		if (best_path)
			free(ghmm_dmodel_viterbi(model, steps, lengths[i], &path_length, &score));
		else
			ghmm_dmodel_logp(model, steps, lengths[i], &score);
		total += score;
	}
	ghmm_dmodel_free(&model);
	return total;
}
