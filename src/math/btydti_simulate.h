/* Draws customers from a belief about a new one. */
#ifndef CONJHMM_BTYDTI_SIMULATE_H
#define CONJHMM_BTYDTI_SIMULATE_H

#include "math/belief.h"
#include "math/random.h"

typedef struct SimulatedCustomer
{
	Random random;
	BtydtiParameters model;
	BtydtiState state; /* in the coming period */
} SimulatedCustomer;

/* Each customer has a stream of their own, so more periods or customers only add rows. */
static inline SimulatedCustomer
simulate_customer(const Belief *belief, uint64_t seed, uint64_t number)
{
	SimulatedCustomer customer = {random_seeded(scramble(seed) + number)};
	double left = random_uniform(&customer.random) * belief->total;
	int node = 0;

	while (node < belief->size - 1 && (left -= belief->weights[node]) > 0)
		node++;
	customer.model = belief->nodes[node];
	customer.state =
	    random_uniform(&customer.random) < customer.model.pi ? STATE_ALIVE : STATE_DORMANT;
	return customer;
}

/* Returns whether the period had a purchase, and moves on to the next. */
static inline bool
simulate_period(SimulatedCustomer *customer)
{
	const BtydtiParameters *model = &customer->model;
	bool alive = customer->state == STATE_ALIVE;
	bool purchased = alive && random_uniform(&customer->random) < model->p;
	double draw = random_uniform(&customer->random);

	if (alive && draw < model->s1 + model->s2)
		customer->state = draw < model->s1 ? STATE_DORMANT : STATE_DEAD;
	else if (customer->state == STATE_DORMANT && draw < model->r)
		customer->state = STATE_ALIVE;
	return purchased;
}

#endif
