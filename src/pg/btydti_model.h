/* btydti_model values, for the functions that take or make one. */
#ifndef CONJHMM_PG_BTYDTI_MODEL_H
#define CONJHMM_PG_BTYDTI_MODEL_H

#include "pg/call.h"

#include "math/btydti_fit.h"

/* Refuses what is no model, and absorbs rounding in s1 + s2. */
extern BtydtiParameters btydti_model_validated(BtydtiParameters model);

extern BtydtiParameters btydti_model_from_datum(Datum datum);

/* The state that a fit ended in, summing to 1. Refuses a model that no fit made. */
extern void btydti_model_last_state(Datum datum, double state[BTYDTI_STATES]);

/* The function's result. Refuses a fit whose initial model ruled the data out. */
extern Datum btydti_fit_result(FunctionCallInfo fcinfo, const BtydtiFit *fit);

#endif
