#include "math/btydti_decode.h"

#include <string.h>

#include "math/host.h"

#define LANES 1
#include "math/silence_walk.h"

/* Forward-backward within one silence. The walk's scaling keeps both passes in range. */
static void
smooth_silence(const BtydtiParameters *model, double weight, Silence silence, Mass *backward,
               double (*smoothed)[BTYDTI_STATES])
{
	Walk walk;
	Passage unused = {0};

	walk.kind = silence.kind;
	walk_set_lane(&walk, 0, model);

	Mass mass = walk.start;
	Mass onward = walk.end;
	int32_t steps = walk_steps(&walk, silence.length);

	backward[steps] = onward;
	for (int32_t t = steps; t-- > 0;)
	{
		carry_back(&mass, &walk.powers[0], &onward, &unused);
		backward[t] = onward;
	}
	host_check_cancel();
	weight /=
	    mass.alive * onward.alive + mass.dormant * onward.dormant + mass.absorbed * onward.absorbed;
	for (int32_t t = 0; t < silence.length; t++, mass = carry(&mass, &walk.powers[0]))
	{
		smoothed[t][STATE_ALIVE] += weight * (mass.alive * backward[t].alive);
		smoothed[t][STATE_DORMANT] += weight * (mass.dormant * backward[t].dormant);
		smoothed[t][STATE_DEAD] += weight * (mass.absorbed * backward[t].absorbed);
	}
}

void
btydti_smooth(const Belief *belief, const History *history, double (*smoothed)[BTYDTI_STATES])
{
	Mass *backward = host_alloc((history->periods + 1) * sizeof(Mass));
	SilenceReader reader = silence_reader(history);

	memset(smoothed, 0, history->periods * sizeof(*smoothed));
	for (int32_t t = 0; t < history->periods;)
	{
		Silence silence = silence_next(&reader);

		for (int node = 0; silence.length > 0 && node < belief->size; node++)
			if (belief->weights[node] >= NEGLIGIBLE_NODE * belief->total)
				smooth_silence(&belief->nodes[node], belief->weights[node], silence, backward,
				               smoothed + t);
		t += silence.length;
		if (!silence_is_last(silence.kind))
			smoothed[t++][STATE_ALIVE] = 1;
	}
	for (int32_t t = 0; t < history->periods; t++)
	{
		double total =
		    smoothed[t][STATE_ALIVE] + smoothed[t][STATE_DORMANT] + smoothed[t][STATE_DEAD];

		for (BtydtiState state = 0; state < BTYDTI_STATES; state++)
			smoothed[t][state] /= total;
	}
	host_free(backward);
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
