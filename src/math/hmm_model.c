/* What can be done with an HMM's parameters alone. */
#include <string.h>

#include "math/hmm.h"
#include "math/host.h"
#include "math/random.h"

/* One of a model's distributions, as a range of its parameters. */
typedef struct Span
{
	int first;
	int count;
} Span;

static int
distribution_count(const HmmModel *model)
{
	return 1 + 2 * model->states;
}

static Span
distribution(const HmmModel *model, int index)
{
	int states = model->states;

	if (index <= states)
		return (Span){index * states, states};
	return (Span){(1 + states) * states + (index - states - 1) * model->symbols, model->symbols};
}

HmmModel
hmm_model_zeroed(int states, int symbols)
{
	HmmModel model = {states, symbols, NULL};

	model.parameters = host_alloc_zeroed(sizeof(double) * hmm_size(&model));
	return model;
}

HmmModel
hmm_model_copy(const HmmModel *model)
{
	HmmModel copy = hmm_model_zeroed(model->states, model->symbols);

	memcpy(copy.parameters, model->parameters, sizeof(double) * hmm_size(model));
	return copy;
}

void
hmm_normalise(HmmModel *model, const HmmModel *fallback)
{
	double *values = model->parameters;

	for (int index = 0; index < distribution_count(model); index++)
	{
		Span span = distribution(model, index);
		double total = 0;

		for (int i = span.first; i < span.first + span.count; i++)
			total += values[i];
		for (int i = span.first; i < span.first + span.count; i++)
			values[i] = total > 0 ? values[i] / total : fallback->parameters[i];
	}
}

int
hmm_free_parameters(const HmmModel *model)
{
	int count = -distribution_count(model);

	for (int i = 0; i < hmm_size(model); i++)
		count += model->parameters == NULL || model->parameters[i] > 0;
	return count;
}

void
hmm_symbol_probabilities(const HmmModel *model, const double *state, double *symbol)
{
	memset(symbol, 0, sizeof(double) * model->symbols);
	for (int i = 0; i < model->states; i++)
		for (int m = 0; m < model->symbols; m++)
			symbol[m] += state[i] * hmm_emission_row(model, i)[m];
}

void
hmm_order_states(HmmModel *model)
{
	HmmModel old = hmm_model_copy(model);
	double means[HMM_MAX_STATES];
	int order[HMM_MAX_STATES];

	for (int state = 0; state < old.states; state++)
	{
		int place = state;

		means[state] = 0;
		for (int symbol = 0; symbol < old.symbols; symbol++)
			means[state] += symbol * hmm_emission_row(&old, state)[symbol];
		for (; place > 0 && means[order[place - 1]] > means[state]; place--)
			order[place] = order[place - 1];
		order[place] = state;
	}
	for (int i = 0; i < old.states; i++)
	{
		model->parameters[i] = old.parameters[order[i]];
		for (int j = 0; j < old.states; j++)
			hmm_transition_row(model, i)[j] = hmm_transition_row(&old, order[i])[order[j]];
		memcpy(hmm_emission_row(model, i), hmm_emission_row(&old, order[i]),
		       sizeof(double) * old.symbols);
	}
	host_free(old.parameters);
}

/* Never picks an outcome of probability 0, however the sums were rounded. */
static int
pick(const double *cumulative, int count, Random *random)
{
	double target = random_uniform(random) * cumulative[count - 1];
	int low = 0;

	for (; count > 1; count -= count / 2)
		low += cumulative[low + count / 2 - 1] < target ? count / 2 : 0;
	return low;
}

void
hmm_draw(const HmmModel *model, int length, uint64_t seed, HmmDrawn drawn, void *context)
{
	HmmModel cumulative = hmm_model_copy(model);
	const double *next = cumulative.parameters;
	Random random = random_seeded(seed);

	for (int index = 0; index < distribution_count(model); index++)
	{
		Span span = distribution(model, index);

		for (int i = span.first + 1; i < span.first + span.count; i++)
			cumulative.parameters[i] += cumulative.parameters[i - 1];
	}
	for (int step = 0; step < length; step++)
	{
		int state = pick(next, model->states, &random);
		int symbol = 1 + pick(hmm_emission_row(&cumulative, state), model->symbols, &random);

		drawn(context, step, state, symbol);
		next = hmm_transition_row(&cumulative, state);
	}
	host_free(cumulative.parameters);
}
