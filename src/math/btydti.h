/* The BTYDTI model: its parameters, its likelihood and its E-step. */
#ifndef CONJHMM_BTYDTI_H
#define CONJHMM_BTYDTI_H

#include "math/silences.h"

/* Each is a probability, and s1 + s2 is at most 1. */
typedef struct BtydtiParameters
{
	double pi; /* alive, and not dormant, in period 1 */
	double p;  /* a purchase, in a period spent alive */
	double s1; /* alive to dormant */
	double s2; /* alive to dead */
	double r;  /* dormant to alive */
} BtydtiParameters;

typedef enum BtydtiState
{
	STATE_ALIVE,
	STATE_DORMANT,
	STATE_DEAD
} BtydtiState;

#define BTYDTI_STATES 3

/* What Baum-Welch counts. The events of one distribution are adjacent. */
typedef enum BtydtiEvent
{
	START_ALIVE,
	START_DORMANT,
	BUY,
	IDLE,
	STAY_ALIVE,
	ALIVE_TO_DORMANT,
	ALIVE_TO_DEAD,
	STAY_DORMANT,
	DORMANT_TO_ALIVE,
	BTYDTI_EVENTS
} BtydtiEvent;

typedef struct ExpectedCounts
{
	double events[BTYDTI_EVENTS];
	double last_state[BTYDTI_STATES]; /* customers in each state in their last period */
} ExpectedCounts;

static inline bool
same_model(const BtydtiParameters *a, const BtydtiParameters *b)
{
	return a->pi == b->pi && a->p == b->p && a->s1 == b->s1 && a->s2 == b->s2 && a->r == b->r;
}

static inline double
btydti_stay_alive(const BtydtiParameters *model)
{
	double stay = 1 - model->s1 - model->s2;

	return stay > 0 ? stay : 0;
}

/* The alive and dormant states' probabilities a period on. */
static inline void
btydti_move(const BtydtiParameters *model, double *alive, double *dormant)
{
	double was_alive = *alive;

	*alive = was_alive * btydti_stay_alive(model) + *dormant * model->r;
	*dormant = was_alive * model->s1 + *dormant * (1 - model->r);
}

/*
 * The E-step. Returns the log-likelihood; where that is -INFINITY the counts mean nothing.
 * `expected` may be NULL.
 */
extern double btydti_expect(const BtydtiParameters *model, const Silences *silences,
                            ExpectedCounts *expected);

#endif
