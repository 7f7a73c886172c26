/* The predictive distribution of many customers' purchases together. */
#ifndef CONJHMM_PURCHASE_TOTAL_H
#define CONJHMM_PURCHASE_TOTAL_H

#include "math/history_sample.h"
#include "math/population.h"

/* The variance that the total inherits from not knowing the population exactly. */
extern double estimation_variance(const Population *population, const HistorySample *customers,
                                  int32_t horizon);

/* The equal-tailed interval of the gamma with these moments, in whole purchases. */
extern void total_interval(double mean, double variance, double level, double ends[2]);

#endif
