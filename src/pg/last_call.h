/*
 * (f(x)).* calls f once for each field, each from a site of its own. A strict, immutable function
 * with a composite result keeps a static LastCall, and so does its work once.
 */
#ifndef CONJHMM_LAST_CALL_H
#define CONJHMM_LAST_CALL_H

#include "pg/call.h"

#define LAST_CALL_ARGUMENTS 4

typedef struct KeptBytes
{
	char *bytes;
	Size size;
} KeptBytes;

typedef struct LastCall
{
	Oid function;
	bool by_value[LAST_CALL_ARGUMENTS]; /* or else a varlena */
	KeptBytes arguments[LAST_CALL_ARGUMENTS];
	bool answered;
	KeptBytes result;
} LastCall;

/* If the arguments are not the last call's, they take its place. */
extern bool repeats_last_call(FunctionCallInfo fcinfo, LastCall *last);

extern Datum last_result(const LastCall *last);

/* Returns `result`. */
extern Datum keep_result(LastCall *last, Datum result);

#endif
