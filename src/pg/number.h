/*
 * Arguments of several numeric types read as doubles. An aggregate that leaves this to a cast pays
 * for a call a row, and for numeric a trip through text, which costs more than the scan.
 */
#ifndef CONJHMM_NUMBER_H
#define CONJHMM_NUMBER_H

#include "pg/call.h"

#include "catalog/pg_type_d.h"

extern double numeric_value(Datum numeric);

/* `type` is integer, bigint, float8 or boolean. */
static inline double
plain_number_value(Datum value, Oid type)
{
	if (type == INT4OID)
		return DatumGetInt32(value);
	if (type == FLOAT8OID)
		return DatumGetFloat8(value);
	return type == INT8OID ? (double) DatumGetInt64(value) : DatumGetBool(value);
}

static inline double
number_value(Datum value, Oid type)
{
	return type == NUMERICOID ? numeric_value(value) : plain_number_value(value, type);
}

/* The type that the called function declares. Citus calls with no expression to ask. */
extern Oid declared_type(FunctionCallInfo fcinfo, int argument);

#endif
