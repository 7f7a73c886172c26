/* Forward-backward in logarithms, for sequences whose states drift too far apart for one scale. */
#include <math.h>
#include <string.h>

#include "math/hmm_engine.h"

/* A term this far below the largest cannot change their sum. */
#define LOG_OF_ROUNDING (-45.0)

/* The logarithm of the sum of exp(a[i] + b[i]). */
static double
log_dot(const double *a, const double *b, int count)
{
	double top = -INFINITY;
	double sum = 0;

	for (int i = 0; i < count; i++)
		top = a[i] + b[i] > top ? a[i] + b[i] : top;
	if (top == -INFINITY)
		return top;
	for (int i = 0; i < count; i++)
	{
		double gap = a[i] + b[i] - top;

		if (gap > LOG_OF_ROUNDING)
			sum += gap < 0 ? exp(gap) : 1;
	}
	return sum > 1 ? top + log(sum) : top;
}

static double
probability(double logarithm)
{
	return logarithm > log(HMM_NEGLIGIBLE) ? exp(logarithm) : 0;
}

/* Shifts `row` so that log_dot(row, other) is 0, and returns by how much. */
static double
normalise_against(double *row, const double *other, int states)
{
	double total = log_dot(row, other, states);

	for (int i = 0; i < states; i++)
		row[i] -= total;
	return total;
}

static double
log_forward(HmmEngine *engine, const HmmSegment *segment)
{
	const HmmTables *logs = &engine->logs;
	const int states = engine->states;
	const int stride = engine->stride;
	const double *certain = logs->emission + HMM_UNOBSERVED * stride;
	double log_likelihood = 0;

	for (int t = 0; t < segment->length && isfinite(log_likelihood); t++)
	{
		const double *emission = logs->emission + segment->symbols[t] * stride;
		double *alpha = engine->alpha + t * stride;

		for (int j = 0; j < states; j++)
			alpha[j] =
			    emission[j] + (segment->first_step + t == 0
			                       ? logs->start[j]
			                       : log_dot(alpha - stride, logs->reverse + j * stride, states));
		log_likelihood += normalise_against(alpha, certain, states);
		hmm_pace(engine, 1);
	}
	return log_likelihood;
}

/* Takes beta from this step to the one before, and counts the transitions between them. */
static void
step_back(HmmEngine *engine, const double *before, const double *emission, int copies)
{
	const double *transition = engine->logs.transition;
	const int states = engine->states;
	const int stride = engine->stride;
	double *onward = engine->onward;

	for (int j = 0; j < states; j++)
		onward[j] = engine->beta[j] + emission[j];
	for (int i = 0; i < states; i++)
		engine->beta[i] = log_dot(transition + i * stride, onward, states);

	double total = normalise_against(engine->beta, before, states);

	for (int i = 0; i < states && copies; i++)
		for (int j = 0; j < states; j++)
			engine->counts.transition[i * stride + j] +=
			    copies * probability(before[i] + transition[i * stride + j] + onward[j] - total);
}

static bool
log_backward(HmmEngine *engine, const HmmSegment *segment, int copies)
{
	const int stride = engine->stride;

	if (segment->closes)
		memset(engine->beta, 0, sizeof(double) * stride);
	for (int t = segment->length - 1; t >= 0; t--)
	{
		bool opens = segment->first_step + t == 0;
		int symbol_row = segment->symbols[t] * stride;
		double *alpha = engine->alpha + t * stride;

		for (int j = 0; j < engine->states; j++)
		{
			alpha[j] = probability(alpha[j] + engine->beta[j]);
			if (copies)
				engine->counts.emission[symbol_row + j] += copies * alpha[j];
			if (copies && opens)
				engine->counts.start[j] += copies * alpha[j];
		}
		if (!opens)
			step_back(engine, alpha - stride, engine->logs.emission + symbol_row, copies);
		hmm_pace(engine, 1);
	}
	return true;
}

const HmmMethod hmm_logspace = {log_forward, log_backward};
