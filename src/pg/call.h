/* What every SQL-callable function shares: composites in and out, a cache, argument checks. */
#ifndef CONJHMM_CALL_H
#define CONJHMM_CALL_H

#include "postgres.h"

#include "fmgr.h"
#include "funcapi.h"
#include "utils/float.h"

/* Declares and opens a SQL-callable function. */
#define SQL_FUNCTION(name)                                                                         \
	PG_FUNCTION_INFO_V1(name);                                                                     \
	PGDLLEXPORT Datum name(PG_FUNCTION_ARGS)

/* Refuses an argument: reject(errmsg(...), errhint(...)). */
#define reject(...) ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), __VA_ARGS__)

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

/* Refuses an aggregate that was called with no ORDER BY. Call it on a group's first row. */
extern void require_order_by(FunctionCallInfo fcinfo, const char *example);

extern void require_not_null(FunctionCallInfo fcinfo, int argument, const char *name);
extern double require_probability(double value, const char *name);
extern double require_finite(double value, const char *name);
extern double require_positive(double value, const char *name);
extern double require_non_negative(double value, const char *name);
extern int64 require_between(int64 value, int64 least, int64 most, const char *name);

#endif
