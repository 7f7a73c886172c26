/* The distribution of the number of purchases over a horizon. */
#ifndef CONJHMM_PURCHASE_COUNTS_H
#define CONJHMM_PURCHASE_COUNTS_H

#include "math/forecast.h"

#define MAX_INTERVAL_PURCHASES 4096

/* An outlook for the expected number of pairs of purchases, N (N - 1) / 2. */
extern void outlook_fill_pairs(double *outlook, int size, const BtydtiParameters *nodes,
                               int32_t horizon);

/* P(more than n purchases) for n below `size`, by first state. Beyond it the last value holds. */
typedef struct Tails
{
	int size;
	double (*above)[2];
} Tails;

/* Up to MAX_INTERVAL_PURCHASES. `above` is the caller's to free. */
extern Tails purchase_tails(const BtydtiParameters *model, int32_t horizon);

#endif
