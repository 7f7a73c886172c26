/* A population with the tables that scoring needs, shared by all calls in a transaction. */
#ifndef CONJHMM_PREPARED_POPULATION_H
#define CONJHMM_PREPARED_POPULATION_H

#include "pg/call.h"

#include "math/population.h"
#include "math/purchase_interval.h"

typedef struct PreparedPopulation PreparedPopulation;

/* It and all that it gives last until the next is prepared. */
extern PreparedPopulation *prepare_population(Datum datum);

extern const Population *prepared_population(const PreparedPopulation *prepared);
extern Belief prepared_belief(PreparedPopulation *prepared, const History *history);

/* NULL if the quantity is infinite. */
extern const double *prepared_outlook(PreparedPopulation *prepared, const Question *question);

/* Use it in its own memory context. */
extern PurchaseCounts *prepared_counts(PreparedPopulation *prepared, int32 horizon);

#endif
