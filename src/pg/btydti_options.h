/* btydti_options values, for the fits that take one. */
#ifndef CONJHMM_PG_BTYDTI_OPTIONS_H
#define CONJHMM_PG_BTYDTI_OPTIONS_H

#include "pg/call.h"

#include "math/btydti_fit.h"

typedef struct FitOptions
{
	BtydtiOptions btydti;
	bool progress;
} FitOptions;

/* Options with no padding or booleans: they compare by memcmp, and any bytes are safe to unpack. */
typedef struct PackedOptions
{
	BtydtiParameters initial;
	double tolerance;
	int32 max_iterations;
	uint32 flags;
} PackedOptions;

/*
 * The options in this argument, or the defaults when the call has no such argument. Refuses NULL.
 * Cheap enough for every row; the result lasts until the next call.
 */
extern const PackedOptions *btydti_options_argument(FunctionCallInfo fcinfo, int argument);

/* Validates too, since the bytes may come from a forged state. */
extern FitOptions btydti_options_unpack(const PackedOptions *packed);

/* Refuses options that vary within a group. */
extern void require_same_options(const PackedOptions *one, const PackedOptions *other);

#endif
