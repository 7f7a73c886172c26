/* A weighted list of BTYDTI parameter sets, or nodes, and the arithmetic that runs across them. */
#ifndef CONJHMM_MIXTURE_H
#define CONJHMM_MIXTURE_H

#include <stddef.h>

#include "math/btydti.h"

#define NODE_BLOCK 8

/* No node rules out any history. A row is one double for each node. */
typedef struct Mixture
{
	int size; /* a multiple of NODE_BLOCK */
	BtydtiParameters *nodes;
	double *log_weights;
} Mixture;

extern void mixture_free(Mixture *mixture);

/* Rows that start on a cache line. Release them with rows_free. */
extern double *rows_alloc(size_t doubles);
extern void rows_free(double *rows);

/*
 * A row of log-probabilities for each of the ascending lengths. Unless NULL, `alive` and `dormant`
 * get the rows of the state in a last silence's final period. No trailing length may be 0.
 */
extern void mixture_tabulate(const Mixture *mixture, SilenceKind kind, const int32_t *lengths,
                             int size, double *log_probabilities, double *alive, double *dormant);

/* Adds to each node's expected counts, given a row of how often each length falls to each node. */
extern void mixture_count(const Mixture *mixture, SilenceKind kind, const int32_t *lengths,
                          int size, const double *counts, ExpectedCounts *expected);

/* sum = base + times * row. `sum` may be `base`. */
extern void row_add(int size, double *sum, const double *base, double times, const double *row);

/* Turns logs into weights in place, with `total` their sum, and returns the log of the true sum. */
extern double row_exponentiate(int size, double *row, double *total);

#endif
