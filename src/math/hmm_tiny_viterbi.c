/*
 * Viterbi for at most four states. Their predecessors, at two bits each, fit in the byte that the
 * path has for that step, so it needs no checkpoints and no other memory.
 */
#include <math.h>

#include "math/hmm_engine.h"
#include "math/host.h"
#include "math/simd.h"

#define TINY HMM_TINY_STATES

/* Returns each state's predecessor. */
INLINED unsigned
advance(int states, double *scores, const double moves[TINY][TINY], const double *emission)
{
	double next[TINY];
	unsigned predecessors = 0;

	for (int j = 0; j < states; j++)
	{
		double best = scores[0] + moves[0][j];
		unsigned winner = 0;

		for (int i = 1; i < states; i++)
		{
			double score = scores[i] + moves[i][j];
			unsigned claim = i * (unsigned) isgreater(score, best);

			/* Written so that it compiles with no branch, which would often be mispredicted. */
			winner = claim > winner ? claim : winner;
			best = score > best ? score : best;
		}
		next[j] = best + emission[j];
		predecessors |= winner << 2 * j;
	}
	for (int j = 0; j < states; j++)
		scores[j] = next[j];
	return predecessors;
}

INLINED double
viterbi(int states, const HmmEngine *engine, HmmSequence sequence, uint8_t *path)
{
	const HmmTables logs = engine->logs;
	const int stride = engine->stride;
	double moves[TINY][TINY];
	double scores[TINY];

	for (int i = 0; i < states; i++)
	{
		scores[i] = logs.start[i] + logs.emission[sequence.symbols[0] * stride + i];
		for (int j = 0; j < states; j++)
			moves[i][j] = logs.transition[i * stride + j];
	}
	path[0] = 0;
	for (int t = 1; t < sequence.length;)
	{
		int end = t + HMM_STEPS_BETWEEN_CHECKS;

		host_check_cancel();
		for (end = end < sequence.length ? end : sequence.length; t < end; t++)
			path[t] = advance(states, scores, moves, logs.emission + sequence.symbols[t] * stride);
	}

	double best = scores[0];
	unsigned state = 0;

	for (int i = 1; i < states; i++)
		if (scores[i] > best)
		{
			best = scores[i];
			state = i;
		}
	for (int t = sequence.length - 1; t >= 0; t--)
	{
		unsigned predecessors = path[t];

		if (t % HMM_STEPS_BETWEEN_CHECKS == 0)
			host_check_cancel();
		path[t] = state;
		state = predecessors >> 2 * state & 3;
	}
	return best;
}

double
hmm_tiny_viterbi(const HmmEngine *engine, const HmmSequence *sequence, uint8_t *path)
{
	return HMM_BY_TINY_STATES(viterbi, engine->states, engine, *sequence, path);
}
