/* One customer as a btydti_model or a btydti_population sees them: where all scoring starts. */
#ifndef CONJHMM_PG_CUSTOMER_H
#define CONJHMM_PG_CUSTOMER_H

#include "pg/prepared_population.h"

typedef enum ModelKind
{
	ONE_MODEL,
	POPULATION
} ModelKind;

/* Opens the body of name_of_model and name_of_population, which tells them apart by `kind`. */
#define FOR_BOTH_KINDS(OPENER, name)                                                               \
	static Datum name(PG_FUNCTION_ARGS, ModelKind kind);                                           \
	OPENER(name##_of_model)                                                                        \
	{                                                                                              \
		return name(fcinfo, ONE_MODEL);                                                            \
	}                                                                                              \
	OPENER(name##_of_population)                                                                   \
	{                                                                                              \
		return name(fcinfo, POPULATION);                                                           \
	}                                                                                              \
	static Datum name(PG_FUNCTION_ARGS, ModelKind kind)

/* Points into itself, and lasts until the next customer is assessed. */
typedef struct Customer
{
	Belief belief;
	PreparedPopulation *prepared; /* NULL under one model */
	BtydtiParameters model;
	double state[BTYDTI_STATES];
} Customer;

/* The history may be one that the model rules out. */
extern void customer_weigh(Customer *customer, ModelKind kind, Datum model, const History *history);

/* The same, but refuses such a history. */
extern void customer_assess(Customer *customer, ModelKind kind, Datum model,
                            const History *history);

/* From the last state that a btydti_model records. */
extern void customer_of_fit(Customer *customer, Datum fit);

/* Refuses an infinite answer. */
extern double customer_expect(const Customer *customer, Question question);

extern int32 require_horizon(int64 horizon);

#endif
