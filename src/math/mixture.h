/* A weighted list of BTYDTI parameter sets, or nodes, and their tables of silences. */
#ifndef CONJHMM_MIXTURE_H
#define CONJHMM_MIXTURE_H

#include "math/btydti.h"
#include "math/rows.h"

#define NODE_BLOCK 8

/* No node rules out any history. */
typedef struct Mixture
{
	int size; /* a multiple of NODE_BLOCK */
	BtydtiParameters *nodes;
	double *log_weights;
} Mixture;

extern void mixture_free(Mixture *mixture);

/*
 * A row of log-probabilities for each of the ascending lengths. Unless NULL, `alive` and `dormant`
 * get the rows of the state in a last silence's final period. No trailing length may be 0.
 */
extern void mixture_tabulate(const Mixture *mixture, SilenceKind kind, const int32_t *lengths,
                             int size, double *log_probabilities, double *alive, double *dormant);

/* Adds to each node's expected counts, given a row of how often each length falls to each node. */
extern void mixture_count(const Mixture *mixture, SilenceKind kind, const int32_t *lengths,
                          int size, const double *counts, ExpectedCounts *expected);

#endif
