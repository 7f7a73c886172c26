/* The grid on which a population's purchase rates lie. */
#ifndef CONJHMM_RATE_GRID_H
#define CONJHMM_RATE_GRID_H

#include "math/history_sample.h"

#define MAX_RATES 128

/* The purchase probabilities that customers may have, as ascending log-odds. */
typedef struct RateGrid
{
	int64_t size; /* wide, so that a Population has no padding and compares by memcmp */
	double log_odds[MAX_RATES];
} RateGrid;

/* Kept finite. */
static inline double
log_odds(double probability)
{
	return fmax(fmin(log(probability / (1 - probability)), 12), -25);
}

/* `typical` is the log-odds of the base's rate, and `age` its mean history's length. */
extern RateGrid choose_rates(const WeightedHistories *list, double typical, double age);

#endif
