/* Empirical Bayes for a customer base. */
#ifndef CONJHMM_POPULATION_FIT_H
#define CONJHMM_POPULATION_FIT_H

#include "math/btydti_fit.h"
#include "math/history_sample.h"
#include "math/population.h"

typedef struct PopulationFit
{
	Population population;
	double log_likelihood;
	int iterations; /* of the member that took most */
	bool converged;
	double last_state[BTYDTI_STATES]; /* the mean over customers who have a period */
} PopulationFit;

/* Told of each pass over the histories. */
typedef void (*FitProgress)(Member member, int histories, int pass, double log_likelihood);

/* The sample must cover at least one period. `progress` may be NULL. */
extern PopulationFit population_fit(const HistorySample *sample, const BtydtiOptions *options,
                                    FitProgress progress);

#endif
