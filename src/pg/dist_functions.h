/* Arguments and results that the functions on distributions share. */
#ifndef CONJHMM_DIST_FUNCTIONS_H
#define CONJHMM_DIST_FUNCTIONS_H

#include "pg/dist_type.h"

#include "utils/fmgrprotos.h"

/* Infinities are welcome as places to evaluate a distribution. */
static inline double
require_number(double value, const char *name)
{
	if (isnan(value))
		reject(errmsg("%s must not be NaN", name));
	return value;
}

static inline double
require_level(double level)
{
	if (!(level > 0 && level < 1))
		reject(errmsg("level (%s) must be above 0 and below 1", float_text(level)),
		       errhint("For a 95%% interval, pass 0.95."));
	return level;
}

static inline Datum
interval_result(FunctionCallInfo fcinfo, Bounds interval)
{
	return composite_result_of_floats(fcinfo, (double[]){interval.lower, interval.upper}, 2);
}

/* One draw of SQL's random(), so that setseed applies, moved half a step to be never 0. */
static inline double
session_uniform(FunctionCallInfo fcinfo)
{
	return DatumGetFloat8(drandom(fcinfo)) + 0x1p-53;
}

#endif
