/*
 * The E-step for one short sequence with few states, where laying out vectors would cost more than
 * the arithmetic. Nothing is rescaled: alpha and beta are at most 1, so whatever underflows is
 * nothing beside a likelihood above LEAST_LIKELIHOOD.
 */
#include <math.h>
#include <string.h>

#include "math/hmm_engine.h"
#include "math/simd.h"

#define TINY HMM_TINY_STATES
#define MOST_STEPS 128
#define LEAST_LIKELIHOOD 1e-200

INLINED double
emission_of(const HmmModel *model, int state, HmmSymbol symbol)
{
	return symbol == HMM_UNOBSERVED ? 1 : hmm_emission_row(model, state)[symbol - 1];
}

typedef struct Step
{
	double alpha[TINY];
	double onward[TINY]; /* beta times the emission */
	double beta[TINY];
} Step;

/* The analyser cannot see that the loop fills every step from both ends. */
/* NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult) */

/* Each pass waits on its own last step, so the two share a loop. Returns the likelihood. */
INLINED double
forward_and_backward(int states, HmmModel model, HmmSequence sequence, Step *steps)
{
	double transition[TINY * TINY];
	double predicted[TINY];
	double beta[TINY];
	double likelihood = 0;

	memcpy(transition, hmm_transition_row(&model, 0), sizeof(double) * states * states);
	for (int j = 0; j < states; j++)
	{
		predicted[j] = model.parameters[j];
		beta[j] = 1;
	}
	for (int t = 0, back = sequence.length - 1; back >= 0; t++, back--)
	{
		double alpha[TINY];
		double onward[TINY];

		for (int j = 0; j < states; j++)
		{
			steps[t].alpha[j] = alpha[j] =
			    predicted[j] * emission_of(&model, j, sequence.symbols[t]);
			steps[back].beta[j] = beta[j];
			steps[back].onward[j] = onward[j] =
			    beta[j] * emission_of(&model, j, sequence.symbols[back]);
		}
		hmm_multiply(states, alpha, transition, states, 1, predicted);
		hmm_multiply(states, onward, transition, 1, states, beta);
	}
	for (int j = 0; j < states; j++)
		likelihood += steps[0].alpha[j] * steps[0].beta[j];
	return likelihood;
}

INLINED void
add_up(int states, HmmModel model, HmmSequence sequence, const Step *steps, double weight,
       HmmModel counts)
{
	double moves[TINY * TINY] = {0};

	memset(hmm_emission_row(&counts, 0), 0, sizeof(double) * states * counts.symbols);
	for (int t = 0; t < sequence.length; t++)
	{
		HmmSymbol symbol = sequence.symbols[t];

		for (int j = 0; j < states && symbol != HMM_UNOBSERVED; j++)
			hmm_emission_row(&counts, j)[symbol - 1] +=
			    steps[t].alpha[j] * weight * steps[t].beta[j];
		for (int i = 0; i < states && t > 0; i++)
			for (int j = 0; j < states; j++)
				moves[i * states + j] += steps[t - 1].alpha[i] * steps[t].onward[j];
	}
	for (int i = 0; i < states; i++)
		counts.parameters[i] = steps[0].alpha[i] * weight * steps[0].beta[i];
	for (int i = 0; i < states * states; i++)
		hmm_transition_row(&counts, 0)[i] = moves[i] * weight * hmm_transition_row(&model, 0)[i];
}

/* NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult) */

INLINED double
count(int states, const HmmModel *model, const HmmSequence *sequence, HmmModel *counts)
{
	Step steps[MOST_STEPS];
	double likelihood = forward_and_backward(states, *model, *sequence, steps);

	if (likelihood < LEAST_LIKELIHOOD)
		return NAN;
	add_up(states, *model, *sequence, steps, sequence->copies / likelihood, *counts);
	return likelihood < 1 ? sequence->copies * log(likelihood) : 0;
}

double
hmm_tiny_counts(const HmmModel *model, const HmmSequence *sequence, HmmModel *counts)
{
	if (model->states > TINY || sequence->length > MOST_STEPS)
		return NAN;
	hmm_flush_begin();

	double log_likelihood = HMM_BY_TINY_STATES(count, model->states, model, sequence, counts);

	hmm_flush_end();
	return log_likelihood;
}
