/* The textbook's forward-backward and Viterbi, in long double logarithms with every step kept. */
#ifndef CONJHMM_HMM_ORACLE_H
#define CONJHMM_HMM_ORACLE_H

#include <math.h>
#include <stdlib.h>

#include "math/hmm.h"

typedef long double Log;

static Log
log_add(Log a, Log b)
{
	Log top = fmaxl(a, b);

	return top == -INFINITY ? top : top + log1p(exp((double) (fminl(a, b) - top)));
}

static Log
log_move(const HmmModel *model, int from, int to, HmmSymbol symbol)
{
	double move = from < 0 ? model->parameters[to] : hmm_transition_row(model, from)[to];

	return (Log) log(move) + (symbol ? log(hmm_emission_row(model, to)[symbol - 1]) : 0);
}

/* With fmaxl for log_add, this is Viterbi. */
static Log
oracle_forward(const HmmModel *model, const HmmSequence *sequence, Log (*add)(Log, Log), Log *alpha)
{
	int states = model->states;
	Log total = -INFINITY;

	for (int t = 0; t < sequence->length; t++)
		for (int j = 0; j < states; j++)
		{
			Log sum = t == 0 ? log_move(model, -1, j, sequence->symbols[0]) : -INFINITY;

			for (int i = 0; i < states && t > 0; i++)
				sum = add(sum, alpha[(t - 1) * states + i] +
				                   log_move(model, i, j, sequence->symbols[t]));
			alpha[t * states + j] = sum;
			if (t == sequence->length - 1)
				total = add(total, sum);
		}
	return total;
}

/* Adds to `counts`, writes each step's state probabilities, and returns the log-likelihood. */
static double
oracle_expect(const HmmModel *model, const HmmSequence *sequence, HmmModel *counts,
              double *smoothed)
{
	int states = model->states;
	Log *alpha = calloc((size_t) sequence->length * states, sizeof(Log));
	Log *beta = calloc((size_t) sequence->length * states, sizeof(Log));
	Log total = oracle_forward(model, sequence, log_add, alpha);

	for (int t = sequence->length - 1; t >= 0; t--)
		for (int i = 0; i < states; i++)
		{
			int at = t * states + i;

			beta[at] = t + 1 < sequence->length ? -INFINITY : 0;
			for (int j = 0; j < states && t + 1 < sequence->length; j++)
			{
				Log onward =
				    log_move(model, i, j, sequence->symbols[t + 1]) + beta[(t + 1) * states + j];

				beta[at] = log_add(beta[at], onward);
				hmm_transition_row(counts, i)[j] +=
				    sequence->copies * exp((double) (alpha[at] + onward - total));
			}
			smoothed[at] = exp((double) (alpha[at] + beta[at] - total));
			if (sequence->symbols[t])
				hmm_emission_row(counts, i)[sequence->symbols[t] - 1] +=
				    sequence->copies * smoothed[at];
			if (t == 0)
				counts->parameters[i] += sequence->copies * smoothed[at];
		}
	free(alpha);
	free(beta);
	return (double) total;
}

/* How far a path's log-probability falls short of the best, relative to it. */
static double
oracle_path_shortfall(const HmmModel *model, const HmmSequence *sequence, const uint8_t *path)
{
	Log *scores = calloc((size_t) sequence->length * model->states, sizeof(Log));
	Log best = oracle_forward(model, sequence, fmaxl, scores);
	Log score = 0;

	for (int t = 0; t < sequence->length; t++)
		score += log_move(model, t ? path[t - 1] : -1, path[t], sequence->symbols[t]);
	free(scores);
	return (double) ((best - score) / (1 - best));
}

#endif
