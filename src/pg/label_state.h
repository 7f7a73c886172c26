/* The state of the Dirichlet aggregates: sums for each label. */
#ifndef CONJHMM_LABEL_STATE_H
#define CONJHMM_LABEL_STATE_H

#include "pg/dirichlet.h"

#include "math/label_record.h"

typedef struct Tally
{
	text *label;
	uint32 hash;
	char status;
	LabelSums sums;
} Tally;

typedef struct LabelState LabelState;

/* The state in argument 0, made if need be. Refuses a second prior; 0 is the default one. */
extern LabelState *label_state(FunctionCallInfo fcinfo, Datum prior);

/* Adds a row or, with direction -1, removes one. False if rounding forbids the removal. */
extern bool label_state_count(LabelState *state, text *label, double count, int direction);

/* In label order, so that no result depends on the order of the rows. */
extern Tally *sorted_tallies(const LabelState *state, int *count);

#endif
