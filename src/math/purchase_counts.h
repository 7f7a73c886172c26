/* The distribution of the number of purchases over a horizon. */
#ifndef CONJHMM_PURCHASE_COUNTS_H
#define CONJHMM_PURCHASE_COUNTS_H

#include "math/forecast.h"

#define MAX_INTERVAL_PURCHASES 4096

/* An outlook for the expected number of pairs of purchases, N (N - 1) / 2. */
extern void outlook_fill_pairs(double *outlook, int size, const BtydtiParameters *nodes,
                               int32_t horizon);

/* Each node's distribution, worked out when a belief first gives the node weight. */
typedef struct PurchaseCounts PurchaseCounts;

extern void purchase_counts_free(PurchaseCounts *counts);

/*
 * The equal-tailed interval that holds at least `level`. False if it ends above
 * MAX_INTERVAL_PURCHASES. `*kept` starts NULL and keeps what serves the next call, so all calls
 * with it must be under one memory owner.
 */
extern bool purchase_interval(PurchaseCounts **kept, const Belief *belief, int32_t horizon,
                              double level, int ends[2]);

#endif
