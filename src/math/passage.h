/*
 * Powers of a 3 x 3 matrix whose third state absorbs. Every sum here has non-negative terms, so
 * nothing cancels, and equal eigenvalues or parameters at 0 and 1 need no special case.
 *
 * Written once for one parameter set and for several at a time: define LANES before including.
 */
#ifndef CONJHMM_PASSAGE_H
#define CONJHMM_PASSAGE_H

#include <stdint.h>

#include "math/simd.h"

#if LANES > 1
typedef double Real __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));
#define LANE(real, lane) ((real)[lane])
#else
typedef double Real;
#define LANE(real, lane) (real)
#endif

#define PASSAGE_LEVELS 31

/* A row vector. What is absorbed is the dead, or whatever else a caller accumulates. */
typedef struct Mass
{
	Real alive;
	Real dormant;
	Real absorbed;
} Mass;

/* The first two rows of the matrix. The third is (0, 0, 1). */
typedef struct Passage
{
	Mass from_alive;
	Mass from_dormant;
} Passage;

INLINED Mass
carry(const Mass *mass, const Passage *by)
{
	return (Mass){mass->alive * by->from_alive.alive + mass->dormant * by->from_dormant.alive,
	              mass->alive * by->from_alive.dormant + mass->dormant * by->from_dormant.dormant,
	              mass->absorbed + mass->alive * by->from_alive.absorbed +
	                  mass->dormant * by->from_dormant.absorbed};
}

/* The matrix times a column vector. */
INLINED Mass
pull_back(const Passage *by, const Mass *after)
{
	return (Mass){by->from_alive.alive * after->alive + by->from_alive.dormant * after->dormant +
	                  by->from_alive.absorbed * after->absorbed,
	              by->from_dormant.alive * after->alive +
	                  by->from_dormant.dormant * after->dormant +
	                  by->from_dormant.absorbed * after->absorbed,
	              after->absorbed};
}

INLINED Mass
by_state(const Mass *a, const Mass *b)
{
	return (Mass){a->alive * b->alive, a->dormant * b->dormant, a->absorbed * b->absorbed};
}

/* From powers[0], fills in the 2^level-th powers that `steps` needs. Returns the top level. */
INLINED int
square_up(Passage *powers, uint32_t steps)
{
	int level = 0;

	for (; steps >> level > 1; level++)
	{
		const Passage *half = &powers[level];

		powers[level + 1] =
		    (Passage){carry(&half->from_alive, half), carry(&half->from_dormant, half)};
	}
	return level;
}

INLINED Mass
carry_for(Mass mass, const Passage *powers, uint32_t steps)
{
	for (; steps; steps &= steps - 1)
		mass = carry(&mass, &powers[__builtin_ctz(steps)]);
	return mass;
}

INLINED void
add_scaled(Mass *sum, const Real *scale, const Mass *mass)
{
	sum->alive += *scale * mass->alive;
	sum->dormant += *scale * mass->dormant;
	sum->absorbed += *scale * mass->absorbed;
}

/*
 * Reverse-mode differentiation of carry(mass, by). `slope` comes in as the derivative with respect
 * to the result and leaves as that with respect to `mass`; that for `by` is added to `by_slope`.
 */
INLINED void
carry_back(const Mass *mass, const Passage *by, Mass *slope, Passage *by_slope)
{
	Mass after = *slope;

	add_scaled(&by_slope->from_alive, &mass->alive, &after);
	add_scaled(&by_slope->from_dormant, &mass->dormant, &after);
	*slope = pull_back(by, &after);
}

/* The same for carry_for, with a slope for each of the powers. */
INLINED void
carry_for_back(Mass mass, const Passage *powers, uint32_t steps, Mass *slope, Passage *slopes)
{
	Mass before[PASSAGE_LEVELS];
	int levels[PASSAGE_LEVELS];
	int count = 0;

	for (; steps; steps &= steps - 1, count++)
	{
		if (count > 0)
			mass = carry(&mass, &powers[levels[count - 1]]);
		before[count] = mass;
		levels[count] = __builtin_ctz(steps);
	}
	while (count-- > 0)
		carry_back(&before[count], &powers[levels[count]], slope, &slopes[levels[count]]);
}

/* The same for square_up: gathers every level's slope into slopes[0]. */
INLINED void
square_back(const Passage *powers, int top_level, Passage *slopes)
{
	const Real one = (Real){0} + 1;

	for (int level = top_level; level-- > 0;)
	{
		Passage slope = slopes[level + 1];

		carry_back(&powers[level].from_alive, &powers[level], &slope.from_alive, &slopes[level]);
		carry_back(&powers[level].from_dormant, &powers[level], &slope.from_dormant,
		           &slopes[level]);
		add_scaled(&slopes[level].from_alive, &one, &slope.from_alive);
		add_scaled(&slopes[level].from_dormant, &one, &slope.from_dormant);
	}
}

#endif
