#include "math/btydti.h"

#include "math/host.h"

#define LANES 1
#include "math/silence_walk.h"

/* One customer's lengths nearly always fit on the stack. */
#define STACK_LENGTHS 64

static double
expect_kind(const BtydtiParameters *model, SilenceKind kind, Histogram seen,
            ExpectedCounts *expected)
{
	Mass on_stack[STACK_LENGTHS];
	Mass *reached = seen.size <= STACK_LENGTHS ? on_stack : host_alloc(sizeof(Mass) * seen.size);
	double log_likelihood = 0;
	double steps = 0;
	Walk walk;

	walk_forward(&walk, model, kind, seen.lengths, seen.size, reached);
	for (int i = 0; i < seen.size; i++)
	{
		Mass ending = walk_ending(&walk, &reached[i]);

		log_likelihood += seen.counts[i] * log(ending.alive + ending.dormant + ending.absorbed);
		steps += seen.counts[i] * walk_steps(&walk, seen.lengths[i]);
	}
	if (expected)
		walk_back(&walk, seen.lengths, seen.size, reached, seen.counts, 1, expected);
	if (reached != on_stack)
		host_free(reached);
	return walk.scale == 1 ? log_likelihood : log_likelihood + steps * log(walk.scale);
}

double
btydti_expect(const BtydtiParameters *model, const Silences *silences, ExpectedCounts *expected)
{
	double log_likelihood = 0;

	if (expected)
		*expected = (ExpectedCounts){{0}, {0}};
	for (SilenceKind kind = 0; kind < SILENCE_KINDS; kind++)
	{
		Histogram seen = silences->of[kind];

		/* These histories end on a purchase. */
		if (kind == SILENCE_TRAILING && seen.size > 0 && seen.lengths[0] == 0)
		{
			if (expected)
				expected->last_state[STATE_ALIVE] += seen.counts[0];
			seen = (Histogram){seen.size - 1, seen.lengths + 1, seen.counts + 1};
		}
		if (seen.size > 0)
			log_likelihood += expect_kind(model, kind, seen, expected);
	}
	return log_likelihood;
}
