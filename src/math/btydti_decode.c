#include "math/btydti_decode.h"

#include <string.h>

#include "math/host.h"

#define LANES NODE_BLOCK
#include "math/silence_walk.h"

/* Backward values are kept for this many periods, and found by powers for the next stretch. */
#define STRETCH 256

/* Up to LANES nodes. The other lanes have no weight. */
typedef struct Block
{
	int size;
	BtydtiParameters nodes[LANES];
	double weights[LANES];
} Block;

_Static_assert(LANES == 8, "sum_of_lanes lists them");

INLINED double
sum_of_lanes(const Real *x)
{
	return (((*x)[0] + (*x)[4]) + ((*x)[2] + (*x)[6])) +
	       (((*x)[1] + (*x)[5]) + ((*x)[3] + (*x)[7]));
}

/* Forward-backward within one silence. The walk's scaling keeps both passes in range. */
VECTORISED static void
smooth_silence(const Block *block, Silence silence, double (*smoothed)[BTYDTI_STATES])
{
	Walk walk;
	Mass backward[STRETCH];
	Real share = {0};

	memset(&walk, 0, offsetof(Walk, powers[1]));
	walk.kind = silence.kind;
	for (int lane = 0; lane < block->size; lane++)
		walk_set_lane(&walk, lane, &block->nodes[lane]);

	int32_t steps = walk_steps(&walk, silence.length);
	Mass mass = walk.start;

	square_up(walk.powers, steps < STRETCH ? 0 : steps);
	for (int32_t first = 0; first < silence.length; first += STRETCH)
	{
		int32_t last = steps < first + STRETCH ? steps : first + STRETCH - 1;
		Mass onward = walk.end;

		host_check_cancel();
		for (uint32_t left = steps - last; left; left &= left - 1)
			onward = pull_back(&walk.powers[__builtin_ctz(left)], &onward);
		for (int32_t t = last; t >= first; t--, onward = pull_back(&walk.powers[0], &onward))
			backward[t - first] = onward;
		if (first == 0)
		{
			Mass joint = by_state(&mass, &backward[0]);
			Real total = joint.alive + joint.dormant + joint.absorbed;

			for (int lane = 0; lane < block->size; lane++)
				share[lane] = block->weights[lane] / total[lane];
		}
		for (int32_t t = first; t <= last && t < silence.length; t++)
		{
			Mass joint = by_state(&mass, &backward[t - first]);

			joint = (Mass){share * joint.alive, share * joint.dormant, share * joint.absorbed};
			smoothed[t][STATE_ALIVE] += sum_of_lanes(&joint.alive);
			smoothed[t][STATE_DORMANT] += sum_of_lanes(&joint.dormant);
			smoothed[t][STATE_DEAD] += sum_of_lanes(&joint.absorbed);
			mass = carry(&mass, &walk.powers[0]);
		}
	}
}

static void
smooth_block(const Block *block, const History *history, double (*smoothed)[BTYDTI_STATES])
{
	SilenceReader reader = silence_reader(history);

	for (int32_t t = 0; t < history->periods;)
	{
		Silence silence = silence_next(&reader);

		if (silence.length > 0)
			smooth_silence(block, silence, smoothed + t);
		t += silence.length;
		if (!silence_is_last(silence.kind))
			smoothed[t++][STATE_ALIVE] = 1;
	}
}

void
btydti_smooth(const Belief *belief, const History *history, double (*smoothed)[BTYDTI_STATES])
{
	Block block = {0};

	memset(smoothed, 0, history->periods * sizeof(*smoothed));
	for (int node = 0; node < belief->size; node++)
	{
		if (belief->weights[node] >= NEGLIGIBLE_NODE * belief->total)
		{
			block.nodes[block.size] = belief->nodes[node];
			block.weights[block.size++] = belief->weights[node];
		}
		if (block.size == LANES || (block.size > 0 && node == belief->size - 1))
		{
			smooth_block(&block, history, smoothed);
			block.size = 0;
		}
	}
	for (int32_t t = 0; t < history->periods; t++)
	{
		double total =
		    smoothed[t][STATE_ALIVE] + smoothed[t][STATE_DORMANT] + smoothed[t][STATE_DEAD];

		for (BtydtiState state = 0; state < BTYDTI_STATES; state++)
			smoothed[t][state] /= total;
	}
}

void
btydti_viterbi(const BtydtiParameters *model, const bool *purchased, int32_t periods, uint8_t *path)
{
	const double moves[BTYDTI_STATES][BTYDTI_STATES] = {
	    {log(btydti_stay_alive(model)), log(model->s1), log(model->s2)},
	    {log(model->r), log1p(-model->r), -INFINITY},
	    {-INFINITY, -INFINITY, 0}};
	const double emits[2][BTYDTI_STATES] = {{log1p(-model->p), 0, 0},
	                                        {log(model->p), -INFINITY, -INFINITY}};
	double arriving[BTYDTI_STATES] = {log(model->pi), log1p(-model->pi), -INFINITY};
	BtydtiState state = STATE_ALIVE;

	/* Until the pass back, path[t] holds two bits for each next state: its best state at t. */
	for (int32_t t = 0; t < periods; t++)
	{
		double best[BTYDTI_STATES];

		state = STATE_ALIVE;
		for (BtydtiState now = 0; now < BTYDTI_STATES; now++)
			if ((best[now] = arriving[now] + emits[purchased[t]][now]) > best[state])
				state = now;
		path[t] = 0;
		for (BtydtiState to = 0; to < BTYDTI_STATES; to++)
		{
			BtydtiState winner = STATE_ALIVE;

			for (BtydtiState from = 1; from < BTYDTI_STATES; from++)
				if (best[from] + moves[from][to] > best[winner] + moves[winner][to])
					winner = from;
			arriving[to] = best[winner] + moves[winner][to];
			path[t] |= winner << 2 * to;
		}
		host_check_cancel();
	}
	for (int32_t t = periods; t-- > 0;)
		path[t] = state = t == periods - 1 ? state : path[t] >> 2 * state & 3;
}
