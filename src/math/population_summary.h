/* A population in a few plain numbers. */
#ifndef CONJHMM_POPULATION_SUMMARY_H
#define CONJHMM_POPULATION_SUMMARY_H

#include "math/population.h"

#define SUMMARY_QUANTILES 3 /* 10%, 50% and 90% */

typedef struct PopulationSummary
{
	double mean_rate;
	double rate[SUMMARY_QUANTILES];
	double alive_spell[SUMMARY_QUANTILES]; /* of customers' mean lengths */
	double dormant_spell;                  /* NaN without dormancy */
	double death_share;                    /* of first departures from the alive state */
	double starts_alive;
	double dormancy_weight;
} PopulationSummary;

extern PopulationSummary population_summarise(const Population *population);

#endif
