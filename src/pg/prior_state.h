/*
 * The state of an aggregate that fits a prior: a few digests, all of whose rows its transition
 * function has validated. Its other parts are _prior_combine, _prior_serialize and
 * _prior_deserialize.
 */
#ifndef CONJHMM_PRIOR_STATE_H
#define CONJHMM_PRIOR_STATE_H

#include "pg/call.h"

#include "math/digest.h"

#define MAX_DIGESTS 3

/* What one row adds to one digest. */
typedef struct DigestEntry
{
	DigestKind kind;
	double at;
	double x;
} DigestEntry;

/* The state in argument 0, made if need be, with an entry added to each of its digests. */
extern Datum prior_state_add(FunctionCallInfo fcinfo, const DigestEntry *entries, int count);

/* The points of each digest of the state in argument 0. */
extern const DigestPoints *prior_state_points(FunctionCallInfo fcinfo);

#endif
