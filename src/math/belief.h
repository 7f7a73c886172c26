/* What a history says about its customer, under one model or under a mixture. */
#ifndef CONJHMM_BELIEF_H
#define CONJHMM_BELIEF_H

#include "math/mixture.h"

/* A node with less of the probability is left out of calculations that are dear for each node. */
#define NEGLIGIBLE_NODE 1e-12

/* A distribution over parameters, and over the state in the history's last period. */
typedef struct Belief
{
	int size;
	const BtydtiParameters *nodes;
	const double *weights; /* in proportion to each node's probability */
	double total;          /* of the weights */
	const double *alive;   /* given the node */
	const double *dormant;
	bool unstarted;        /* the history has no periods, and the state is that of the first */
	double log_likelihood; /* -INFINITY, and the rest void, if the model rules the history out */
} Belief;

/* The view of one parameter set and one state distribution, which must outlive it. */
extern Belief belief_of_state(const BtydtiParameters *model, const double *state);

/* The same, with the state found from a history and stored in `state`. */
extern Belief belief_of_model(const BtydtiParameters *model, const History *history, double *state);

/* Scores history after history under a mixture, tabulating each silence when it first occurs. */
typedef struct Scorer Scorer;

/* Takes over the mixture. Allocates as it goes, so it must be used under one memory owner. */
extern Scorer *scorer_new(Mixture mixture);
extern void scorer_free(Scorer *scorer);

/* Frees the silences tabulated so far. */
extern void scorer_shed(Scorer *scorer);

/* Valid until the scorer's next use. */
extern Belief scorer_believe(Scorer *scorer, const History *history);

extern void belief_state(const Belief *belief, double *state);

/* The posterior mean of each parameter. That of r is over the nodes that have dormancy. */
extern BtydtiParameters belief_mean(const Belief *belief);

#endif
