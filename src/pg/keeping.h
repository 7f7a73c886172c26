/* Keeping work from one call to the next, and knowing when an argument is the same. */
#ifndef CONJHMM_KEEPING_H
#define CONJHMM_KEEPING_H

#include "pg/call.h"

#include "utils/datum.h"

/* Bytes that name a varlena until the transaction ends. One in a TOAST table is not fetched. */
static inline Datum
identity_of(Datum value)
{
	struct varlena *bytes = (struct varlena *) DatumGetPointer(value);

	return VARATT_IS_EXTERNAL(bytes) && !VARATT_IS_EXTERNAL_ONDISK(bytes)
	           ? PointerGetDatum(pg_detoast_datum(bytes))
	           : value;
}

/* `kept` may be 0. */
static inline bool
same_bytes(Datum kept, Datum value)
{
	return kept && datumIsEqual(kept, value, false, -1);
}

static inline Datum
copy_bytes(Datum value)
{
	return datumCopy(value, false, -1);
}

/* Replaces `*kept`, which may be 0, by a copy of `value` that lasts as long as `owner`. */
extern void keep_bytes(void *owner, Datum *kept, Datum value);

/*
 * Zeroed memory in a context of its own, which GetMemoryChunkContext gives. The context ends with
 * the transaction, or when deleted, and `*slot`, a static, is then NULL again.
 */
extern void *transaction_cache(void **slot, size_t bytes);

/*
 * (f(x)).* calls f once for each field, each from a site of its own. This opens a strict, immutable
 * function with a composite result, as SQL_FUNCTION does, and has it do its work once.
 */
#define COMPOSITE_FUNCTION(name)                                                                   \
	static Datum name##_afresh(PG_FUNCTION_ARGS);                                                  \
	SQL_FUNCTION(name)                                                                             \
	{                                                                                              \
		static void *last_call;                                                                    \
		return call_once(fcinfo, &last_call, name##_afresh);                                       \
	}                                                                                              \
	static Datum name##_afresh(PG_FUNCTION_ARGS)

extern Datum call_once(FunctionCallInfo fcinfo, void **last_call, PGFunction function);

#endif
