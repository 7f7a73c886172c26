/* Expectations over the periods after a history, at a cost that the horizon does not set. */
#ifndef CONJHMM_FORECAST_H
#define CONJHMM_FORECAST_H

#include "math/belief.h"

#define FOR_EVER (-1)

typedef enum Quantity
{
	DISCOUNTED_PURCHASES,
	ANY_PURCHASE,  /* the probability of at least one */
	PURCHASE_PAIRS /* N (N - 1) / 2, for the variance */
} Quantity;

#define QUANTITIES 3

typedef struct Question
{
	Quantity quantity;
	int32_t horizon;      /* FOR_EVER is for DISCOUNTED_PURCHASES only */
	double discount_rate; /* period t counts exp(-discount_rate * t) */
} Question;

static inline bool
same_question(const Question *a, const Question *b)
{
	return a->quantity == b->quantity && a->horizon == b->horizon &&
	       a->discount_rate == b->discount_rate;
}

/* An outlook is this many rows: a quantity at each node, given each of these. */
typedef enum OutlookRow
{
	AFTER_ALIVE,
	AFTER_DORMANT,
	FROM_START,
	OUTLOOK_ROWS
} OutlookRow;

/* Sets one node's outlook from the quantity given the state in the horizon's first period. */
extern void outlook_set(double *outlook, int size, int node, const BtydtiParameters *model,
                        double if_alive, double if_dormant);

/* False if the quantity is infinite at some node. */
extern bool outlook_fill(double *outlook, int size, const BtydtiParameters *nodes,
                         const Question *question);

extern double belief_expect(const Belief *belief, const double *outlook);

#endif
