/* What every SQL-callable function shares: composites in and out, a cache, argument checks. */
#ifndef CONJHMM_CALL_H
#define CONJHMM_CALL_H

#include "postgres.h"

#include <float.h>

#include "fmgr.h"
#include "funcapi.h"
#include "utils/float.h"

/* Declares and opens a SQL-callable function. */
#define SQL_FUNCTION(name)                                                                         \
	PG_FUNCTION_INFO_V1(name);                                                                     \
	PGDLLEXPORT Datum name(PG_FUNCTION_ARGS)

/* Refuses an argument: reject(errmsg(...), errhint(...)). */
#define reject(...) ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), __VA_ARGS__)

/* Refuses what is past a stated limit. */
#define over_limit(...) ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED), __VA_ARGS__)

/* A number as SQL prints it, for messages. */
#define float_text(value) float8out_internal(value)

/*
 * Zeroed memory that lasts as long as this call site, usually a query. This and composite_result
 * own fn_extra, so set-returning functions use materialize mode.
 */
extern void *call_cache(FunctionCallInfo fcinfo, size_t bytes);

/* The function's composite result. `nulls` may be NULL when no field is. */
extern Datum composite_result(FunctionCallInfo fcinfo, Datum *values, bool *nulls);
extern Datum composite_result_of_floats(FunctionCallInfo fcinfo, const double *fields, int count);

/* Adds a row to the result of a function that has called InitMaterializedSRF. */
extern void emit_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls);

/* Reads a composite of `count` fields, and refuses a NULL among the first `required`. */
extern void composite_fields(Datum composite, int count, int required, Datum *values, bool *nulls);

/* The aggregate's memory. Refuses a call from anything but an aggregate. */
extern MemoryContext aggregate_context(FunctionCallInfo fcinfo);

/* An aggregate's state of type internal, or NULL. */
static inline void *
state_argument(FunctionCallInfo fcinfo, int argument)
{
	return PG_ARGISNULL(argument) ? NULL : PG_GETARG_POINTER(argument);
}

/* The result of a step that has nothing to add. */
static inline Datum
unchanged_state(FunctionCallInfo fcinfo)
{
	fcinfo->isnull = PG_ARGISNULL(0);
	return PG_GETARG_DATUM(0);
}

typedef struct Bytes
{
	const uint8 *data; /* perhaps misaligned */
	size_t length;
} Bytes;

extern Bytes bytes_argument(FunctionCallInfo fcinfo, int argument);
extern bytea *bytea_to_fill(size_t length);

/* Refuses an aggregate's state that was forged or damaged. */
extern void refuse_state(void) __attribute__((noreturn));

static inline void
require_intact(bool intact)
{
	if (!intact)
		refuse_state();
}

/* Refuses an aggregate that was called with no ORDER BY. Call it on a group's first row. */
extern void require_order_by(FunctionCallInfo fcinfo, const char *example);

/* The checks run once a row, so they test inline and make no call that returns. */
extern void refuse_null(const char *name) __attribute__((noreturn));
extern void refuse_number(double value, const char *name, const char *expected)
    __attribute__((noreturn));

static inline void
require_not_null(FunctionCallInfo fcinfo, int argument, const char *name)
{
	if (unlikely(PG_ARGISNULL(argument)))
		refuse_null(name);
}

static inline double
require_that(bool holds, double value, const char *name, const char *expected)
{
	if (unlikely(!holds))
		refuse_number(value, name, expected);
	return value;
}

static inline double
require_probability(double value, const char *name)
{
	return require_that(value >= 0 && value <= 1, value, name, "between 0 and 1");
}

static inline double
require_finite(double value, const char *name)
{
	return require_that(isfinite(value), value, name, "finite");
}

static inline double
require_positive(double value, const char *name)
{
	return require_that(value > 0 && value <= DBL_MAX, value, name, "finite and above 0");
}

static inline double
require_non_negative(double value, const char *name)
{
	return require_that(value >= 0 && value <= DBL_MAX, value, name, "finite and at least 0");
}

/* For a scale, whose bounds are both above 0. */
static inline double
require_within(double value, double least, double most, const char *name)
{
	if (unlikely(!(value >= least && value <= most)))
		refuse_number(require_positive(value, name), name,
		              psprintf("between %g and %g", least, most));
	return value;
}

extern int64 require_between(int64 value, int64 least, int64 most, const char *name);

#endif
