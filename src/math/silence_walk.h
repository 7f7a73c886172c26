/*
 * The probability of silences of one kind, and the events expected within them.
 *
 * A silence's probability is start S^steps end', where S is "buy nothing, then move":
 *
 *     S = | q a   q s1   q s2 |     q = 1 - p, a = 1 - s1 - s2
 *         | r     1 - r  0    |
 *
 * A walk visits only the lengths that occur, leaping between them by powers of S. Baum-Welch's
 * expected count for an entry x is x dlog L / dx, which one walk back gives for every entry.
 *
 * Define LANES before including: see passage.h.
 */
#ifndef CONJHMM_SILENCE_WALK_H
#define CONJHMM_SILENCE_WALK_H

#include <math.h>

#include "math/btydti.h"
#include "math/passage.h"

/* Smaller probabilities, other than 0, are raised to this, so that a product of four is finite. */
#define LEAST_PROBABILITY 1e-70

typedef struct Walk
{
	SilenceKind kind;
	Mass start;
	Mass end;
	Real scale; /* S is divided by this */
	int top_level;
	Passage powers[PASSAGE_LEVELS];
} Walk;

INLINED double
representable(double probability)
{
	return probability > 0 && probability < LEAST_PROBABILITY ? LEAST_PROBABILITY : probability;
}

/*
 * Where death cannot account for a silence its probability decays for ever and would underflow.
 * Drops the states that lie on no path from start to end, and returns the rest's spectral radius.
 */
INLINED double
decay_rate(double step[2][2], const double start[2], const double end[2])
{
	for (int state = 0; state < 2; state++)
	{
		int other = 1 - state;
		bool reached = start[state] > 0 || (start[other] > 0 && step[other][state] > 0);
		bool ends = end[state] > 0 || (end[other] > 0 && step[state][other] > 0);

		if (!reached || !ends)
			step[state][state] = step[state][other] = step[other][state] = 0;
	}

	double mean = (step[0][0] + step[1][1]) / 2;
	double half = (step[0][0] - step[1][1]) / 2;
	double radius = mean + sqrt(half * half + step[0][1] * step[1][0]);

	return radius > 0 ? radius : 1;
}

INLINED void
walk_set_lane(Walk *walk, int lane, const BtydtiParameters *model)
{
	double pi = representable(model->pi);
	double s1 = representable(model->s1);
	double s2 = representable(model->s2);
	double r = representable(model->r);
	double a = btydti_stay_alive(model);
	double q = 1 - model->p;
	bool last = silence_is_last(walk->kind);
	bool first = walk->kind == SILENCE_LEADING || walk->kind == SILENCE_WHOLE;
	bool may_die = last && s2 > 0 && (!first || (q > 0 && (pi > 0 || r > 0)));
	double start[2] = {first ? pi : a, first ? 1 - pi : s1};
	double end[2] = {last ? q : representable(model->p), last};
	double step[2][2] = {{q * a, q * s1}, {r, 1 - r}};
	double scale = may_die ? 1 : decay_rate(step, start, end);
	Passage *passage = &walk->powers[0];

	LANE(walk->scale, lane) = scale;
	LANE(walk->start.alive, lane) = start[0];
	LANE(walk->start.dormant, lane) = start[1];
	LANE(walk->start.absorbed, lane) = may_die && !first ? s2 : 0;
	LANE(walk->end.alive, lane) = end[0];
	LANE(walk->end.dormant, lane) = end[1];
	LANE(walk->end.absorbed, lane) = may_die;
	LANE(passage->from_alive.alive, lane) = step[0][0] / scale;
	LANE(passage->from_alive.dormant, lane) = step[0][1] / scale;
	LANE(passage->from_alive.absorbed, lane) = may_die ? q * s2 : 0;
	LANE(passage->from_dormant.alive, lane) = step[1][0] / scale;
	LANE(passage->from_dormant.dormant, lane) = step[1][1] / scale;
	LANE(passage->from_dormant.absorbed, lane) = 0;
}

/* A last silence's final period is in `end`. One of length 0 is certain, and takes no walk. */
INLINED int32_t
walk_steps(const Walk *walk, int32_t length)
{
	return length - silence_is_last(walk->kind);
}

/* Sets up for LANES models and leaves in `reached` the mass at each of `size` > 0 lengths. */
INLINED void
walk_forward(Walk *walk, const BtydtiParameters *models, SilenceKind kind, const int32_t *lengths,
             int size, Mass *reached)
{
	walk->kind = kind;
	for (int lane = 0; lane < LANES; lane++)
		walk_set_lane(walk, lane, &models[lane]);

	uint32_t leaps = 0;

	for (int32_t i = 0, done = 0; i < size; done = walk_steps(walk, lengths[i++]))
		leaps |= walk_steps(walk, lengths[i]) - done;
	walk->top_level = square_up(walk->powers, leaps);

	Mass mass = walk->start;

	for (int32_t i = 0, done = 0; i < size; done = walk_steps(walk, lengths[i++]))
		reached[i] = mass = carry_for(mass, walk->powers, walk_steps(walk, lengths[i]) - done);
}

/* The silence's probability by the state it ends in, short of a factor scale^steps. */
INLINED Mass
walk_ending(const Walk *walk, const Mass *reached)
{
	return by_state(reached, &walk->end);
}

INLINED void
walk_count_events(const Walk *walk, const Mass *start_slope, const Passage *step_slope,
                  const Mass *ended, ExpectedCounts *expected)
{
	const Passage *step = &walk->powers[0];
	bool first = walk->kind == SILENCE_LEADING || walk->kind == SILENCE_WHOLE;
	Real stay = step->from_alive.alive * step_slope->from_alive.alive;
	Real sleep = step->from_alive.dormant * step_slope->from_alive.dormant;
	Real die = step->from_alive.absorbed * step_slope->from_alive.absorbed;
	Real wake = step->from_dormant.alive * step_slope->from_dormant.alive;
	Real rest = step->from_dormant.dormant * step_slope->from_dormant.dormant;
	Real opens_alive = walk->start.alive * start_slope->alive;
	Real opens_dormant = walk->start.dormant * start_slope->dormant;
	Real opens_dead = walk->start.absorbed * start_slope->absorbed;

	for (int lane = 0; lane < LANES; lane++)
	{
		double *events = expected[lane].events;

		events[first ? START_ALIVE : STAY_ALIVE] += LANE(opens_alive, lane);
		events[first ? START_DORMANT : ALIVE_TO_DORMANT] += LANE(opens_dormant, lane);
		events[STAY_ALIVE] += LANE(stay, lane);
		events[ALIVE_TO_DORMANT] += LANE(sleep, lane);
		events[ALIVE_TO_DEAD] += LANE(die, lane) + LANE(opens_dead, lane);
		events[DORMANT_TO_ALIVE] += LANE(wake, lane);
		events[STAY_DORMANT] += LANE(rest, lane);
		events[IDLE] += LANE(stay, lane) + LANE(sleep, lane) + LANE(die, lane);
		events[silence_is_last(walk->kind) ? IDLE : BUY] += LANE(ended->alive, lane);
		if (silence_is_last(walk->kind))
		{
			expected[lane].last_state[STATE_ALIVE] += LANE(ended->alive, lane);
			expected[lane].last_state[STATE_DORMANT] += LANE(ended->dormant, lane);
			expected[lane].last_state[STATE_DEAD] += LANE(ended->absorbed, lane);
		}
	}
}

/* Adds to each lane's expected counts. Length i occurs counts[i * stride + lane] times. */
INLINED void
walk_back(const Walk *walk, const int32_t *lengths, int size, const Mass *reached,
          const double *counts, size_t stride, ExpectedCounts *expected)
{
	const Real zero = {0};
	Mass slope = {zero, zero, zero};
	Mass ended = slope;
	Passage slopes[PASSAGE_LEVELS];

	slopes[0] = (Passage){slope, slope};
	for (int level = 1; level <= walk->top_level; level++)
		slopes[level] = slopes[0];

	for (int i = size; i-- > 0;)
	{
		Mass ending = walk_ending(walk, &reached[i]);
		Real share = *(const Real *) (counts + i * stride) /
		             (ending.alive + ending.dormant + ending.absorbed);

		add_scaled(&ended, &share, &ending);
		add_scaled(&slope, &share, &walk->end);
		carry_for_back(i > 0 ? reached[i - 1] : walk->start, walk->powers,
		               i > 0 ? lengths[i] - lengths[i - 1] : walk_steps(walk, lengths[0]), &slope,
		               slopes);
	}
	square_back(walk->powers, walk->top_level, slopes);
	walk_count_events(walk, &slope, &slopes[0], &ended, expected);
}

#endif
