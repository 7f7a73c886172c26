#include "math/forecast.h"

#include <math.h>

#include "math/purchase_counts.h"

#define LANES NODE_BLOCK
#include "math/passage.h"

void
outlook_set(double *outlook, int size, int node, const BtydtiParameters *model, double if_alive,
            double if_dormant)
{
	outlook[AFTER_ALIVE * size + node] =
	    btydti_stay_alive(model) * if_alive + model->s1 * if_dormant;
	outlook[AFTER_DORMANT * size + node] = model->r * if_alive + (1 - model->r) * if_dormant;
	outlook[FROM_START * size + node] = model->pi * if_alive + (1 - model->pi) * if_dormant;
}

/*
 * Either quantity is the sum over j < horizon of M^j (p, 0)', which is what a chain absorbs. M is
 * the discounted transitions, or for a first purchase the transitions after buying nothing.
 */
VECTORISED static void
fill_block(double *outlook, int size, int first, const BtydtiParameters *nodes,
           const Question *question)
{
	double discount = exp(-question->discount_rate);
	Passage powers[PASSAGE_LEVELS];
	const Real zero = {0};

	for (int lane = 0; lane < LANES; lane++)
	{
		const BtydtiParameters *model = &nodes[first + lane < size ? first + lane : first];
		double go_on = question->quantity == ANY_PURCHASE ? 1 - model->p : discount;

		powers[0].from_alive.alive[lane] = go_on * btydti_stay_alive(model);
		powers[0].from_alive.dormant[lane] = go_on * model->s1;
		powers[0].from_alive.absorbed[lane] = discount * model->p;
		powers[0].from_dormant.alive[lane] = discount * model->r;
		powers[0].from_dormant.dormant[lane] = discount * (1 - model->r);
		powers[0].from_dormant.absorbed[lane] = 0;
	}
	square_up(powers, question->horizon);

	Mass alive = carry_for((Mass){zero + 1, zero, zero}, powers, question->horizon);
	Mass dormant = carry_for((Mass){zero, zero + 1, zero}, powers, question->horizon);

	for (int lane = 0; lane < LANES && first + lane < size; lane++)
		outlook_set(outlook, size, first + lane, &nodes[first + lane], alive.absorbed[lane],
		            dormant.absorbed[lane]);
}

/*
 * The geometric series. Each period alive, discounted mass is lost to time, to death, and to the
 * part of a dormant spell that does not come back. No term is a difference, so tiny rates are safe.
 */
static bool
fill_for_ever(double *outlook, int size, int node, const BtydtiParameters *model, double rate)
{
	double discount = exp(-rate);
	double decay = -expm1(-rate);
	double ends = decay + discount * model->r;
	double returns = ends > 0 ? discount * model->r / ends : 0;
	double lost = decay + discount * (model->s2 + model->s1 * (ends > 0 ? decay / ends : 1));
	double if_alive = model->p > 0 ? discount * model->p / lost : 0;

	outlook_set(outlook, size, node, model, if_alive, returns * if_alive);
	return isfinite(if_alive);
}

bool
outlook_fill(double *outlook, int size, const BtydtiParameters *nodes, const Question *question)
{
	bool finite = true;

	if (question->quantity == PURCHASE_PAIRS)
		outlook_fill_pairs(outlook, size, nodes, question->horizon);
	else if (question->horizon == FOR_EVER)
		for (int node = 0; node < size; node++)
			finite &= fill_for_ever(outlook, size, node, &nodes[node], question->discount_rate);
	else
		for (int first = 0; first < size; first += LANES)
			fill_block(outlook, size, first, nodes, question);
	return finite;
}

VECTORISED static double
weighted_sum(int size, const double *weights, const double *alive, const double *if_alive,
             const double *dormant, const double *if_dormant)
{
	double sum = 0;

#pragma omp simd simdlen(8) reduction(+ : sum)
	for (int node = 0; node < size; node++)
		sum += weights[node] * (alive[node] * if_alive[node] + dormant[node] * if_dormant[node]);
	return sum;
}

double
belief_expect(const Belief *belief, const double *outlook)
{
	/* The two states' shares of an unstarted history sum to 1. */
	OutlookRow alive = belief->unstarted ? FROM_START : AFTER_ALIVE;
	OutlookRow dormant = belief->unstarted ? FROM_START : AFTER_DORMANT;

	return weighted_sum(belief->size, belief->weights, belief->alive,
	                    outlook + alive * belief->size, belief->dormant,
	                    outlook + dormant * belief->size) /
	       belief->total;
}
