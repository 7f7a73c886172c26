/* A predictive interval for one customer's purchases. */
#ifndef CONJHMM_PURCHASE_INTERVAL_H
#define CONJHMM_PURCHASE_INTERVAL_H

#include "math/purchase_counts.h"

/*
 * For beliefs that share their nodes: each node's distribution, worked out when a belief first
 * gives it weight. It must be used under one memory owner.
 */
typedef struct PurchaseCounts PurchaseCounts;

extern PurchaseCounts *purchase_counts_new(int nodes, int32_t horizon);
extern void purchase_counts_free(PurchaseCounts *counts);

/* Equal-tailed, and holding at least `level`. False if it ends above MAX_INTERVAL_PURCHASES. */
extern bool purchase_interval(PurchaseCounts *counts, const Belief *belief, double level,
                              int ends[2]);

#endif
