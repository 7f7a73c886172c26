/* BTYDTI a period at a time, in long double, sharing no code with the extension. */
#ifndef CONJHMM_BTYDTI_ORACLE_H
#define CONJHMM_BTYDTI_ORACLE_H

#include <math.h>
#include <stdlib.h>

#include "math/btydti.h"
#include "math/random.h"

typedef struct Matrices
{
	long double start[3];
	long double move[3][3];
	long double emit[3][2];
} Matrices;

static inline Matrices
matrices_of(const BtydtiParameters *m)
{
	return (Matrices){
	    {m->pi, 1 - m->pi, 0},
	    {{fmax(1 - m->s1 - m->s2, 0), m->s1, m->s2}, {m->r, 1 - m->r, 0}, {0, 0, 1}},
	    {{1 - m->p, m->p}, {1, 0}, {1, 0}},
	};
}

static inline void
count_move(ExpectedCounts *counts, int from, int to, double weight)
{
	static const BtydtiEvent moves[2][3] = {{STAY_ALIVE, ALIVE_TO_DORMANT, ALIVE_TO_DEAD},
	                                        {DORMANT_TO_ALIVE, STAY_DORMANT, STAY_DORMANT}};

	if (from != STATE_DEAD)
		counts->events[moves[from][to]] += weight;
}

static inline void
count_visit(ExpectedCounts *counts, const bool *bought, int t, int periods, int state,
            double weight)
{
	if (t == 0 && state != STATE_DEAD)
		counts->events[START_ALIVE + state] += weight;
	if (state == STATE_ALIVE)
		counts->events[bought[t] ? BUY : IDLE] += weight;
	if (t == periods - 1)
		counts->last_state[state] += weight;
}

static inline long double
path_probability(const Matrices *m, const bool *bought, const int *path, int periods)
{
	long double probability = 1;

	for (int t = 0; t < periods; t++)
		probability *=
		    (t ? m->move[path[t - 1]][path[t]] : m->start[path[0]]) * m->emit[path[t]][bought[t]];
	return probability;
}

/* Counts in base 3; false after the last path. */
static inline bool
next_path(int *path, int periods)
{
	for (int t = 0; t < periods; t++)
		if ((path[t] = (path[t] + 1) % 3) != 0)
			return true;
	return false;
}

/* Returns the log-likelihood. `smoothed` may be NULL. */
static inline double
forward_backward(const BtydtiParameters *model, const bool *bought, int periods,
                 ExpectedCounts *counts, double (*smoothed)[3])
{
	Matrices m = matrices_of(model);
	long double(*forward)[4] = calloc(periods + 1, sizeof(*forward));
	long double log_likelihood = 0;
	long double backward[3] = {1, 1, 1};

	for (int t = 0; t < periods && log_likelihood > -INFINITY; t++)
	{
		for (int to = 0; to < 3; to++)
		{
			for (int from = 0; from < 3; from++)
				forward[t][to] += t ? forward[t - 1][from] * m.move[from][to] : m.start[to] / 3;
			forward[t][3] += forward[t][to] *= m.emit[to][bought[t]];
		}
		for (int to = 0; to < 3; to++)
			forward[t][to] /= forward[t][3];
		log_likelihood += logl(forward[t][3]);
	}
	*counts = (ExpectedCounts){{0}, {0}};
	for (int t = periods; t-- > 0 && log_likelihood > -INFINITY;)
	{
		long double earlier[3] = {0, 0, 0};

		for (int to = 0; to < 3; to++)
		{
			count_visit(counts, bought, t, periods, to, forward[t][to] * backward[to]);
			if (smoothed)
				smoothed[t][to] = forward[t][to] * backward[to];
			for (int from = 0; t > 0 && from < 3; from++)
			{
				long double onward =
				    m.move[from][to] * m.emit[to][bought[t]] * backward[to] / forward[t][3];

				count_move(counts, from, to, forward[t - 1][from] * onward);
				earlier[from] += forward[t - 1][from] > 0 ? onward : 0;
			}
		}
		for (int state = 0; state < 3; state++)
			backward[state] = earlier[state];
	}
	free(forward);
	return log_likelihood;
}

static inline int
draw(Random *random, const long double *probabilities)
{
	long double u = random_uniform(random);

	return u < probabilities[0] ? 0 : u < probabilities[0] + probabilities[1] ? 1 : 2;
}

/* `states` may be NULL. */
static inline void
simulate(Random *random, const BtydtiParameters *model, int periods, bool *bought, int *states)
{
	Matrices m = matrices_of(model);

	for (int t = 0, state = 0; t < periods; t++)
	{
		state = draw(random, t ? m.move[state] : m.start);
		bought[t] = draw(random, m.emit[state]) > 0;
		if (states)
			states[t] = state;
	}
}

/* `bytes` needs room for one a period. */
static inline History
history_of(const bool *bought, int periods, uint8_t *bytes)
{
	History history = {.periods = periods, .silences = bytes};

	for (int t = 0, silence = 0; t < periods; t++, silence++)
		if (bought[t])
		{
			for (; silence >= 128; silence /= 128)
				*bytes++ = 128 + silence % 128;
			*bytes++ = silence;
			history.purchases++;
			silence = -1;
		}
	return history;
}

/* Often exactly 0 or 1, and otherwise spread over four orders of magnitude. */
static inline double
awkward_probability(Random *random)
{
	double u = random_uniform(random);

	return u < 0.12 ? 0 : u < 0.2 ? 1 : pow(10, -4 * pow(random_uniform(random), 2));
}

static inline BtydtiParameters
awkward_model(Random *random)
{
	BtydtiParameters model;

	model.pi = awkward_probability(random);
	model.p = awkward_probability(random);
	model.s1 = awkward_probability(random);
	model.s2 = awkward_probability(random) * (1 - model.s1);
	model.r = awkward_probability(random);
	return model;
}

#endif
