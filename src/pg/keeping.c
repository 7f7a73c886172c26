#include "pg/keeping.h"

#include "utils/lsyscache.h"
#include "utils/memutils.h"

typedef struct LastCall
{
	Oid function;
	Datum result; /* 0 unless it answers the arguments */
	struct
	{
		bool by_value; /* or else a varlena */
		Datum value;
	} arguments[FLEXIBLE_ARRAY_MEMBER];
} LastCall;

static void
empty_slot(void *slot)
{
	*(void **) slot = NULL;
}

void *
transaction_cache(void **slot, size_t bytes)
{
	if (*slot == NULL)
	{
		MemoryContext memory =
		    AllocSetContextCreate(TopTransactionContext, "conjhmm", ALLOCSET_START_SMALL_SIZES);
		MemoryContextCallback *on_release = MemoryContextAlloc(memory, sizeof(*on_release));

		*on_release = (MemoryContextCallback){empty_slot, slot};
		MemoryContextRegisterResetCallback(memory, on_release);
		*slot = MemoryContextAllocZero(memory, bytes);
	}
	return *slot;
}

static LastCall *
last_call_of(FunctionCallInfo fcinfo, void **slot)
{
	LastCall *last = *slot;

	if (last && last->function == fcinfo->flinfo->fn_oid)
		return last;
	if (last)
		MemoryContextDelete(GetMemoryChunkContext(last));

	Oid *types;
	int count;

	get_func_signature(fcinfo->flinfo->fn_oid, &types, &count);
	last = transaction_cache(slot, sizeof(LastCall) + count * sizeof(last->arguments[0]));
	for (int i = 0; i < count; i++)
		last->arguments[i].by_value = get_typbyval(types[i]);
	last->function = fcinfo->flinfo->fn_oid;
	return last;
}

static void
forget(Datum *kept)
{
	if (*kept)
		pfree(DatumGetPointer(*kept));
	*kept = 0;
}

void
keep_bytes(void *owner, Datum *kept, Datum value)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(owner));

	forget(kept);
	*kept = copy_bytes(value);
	MemoryContextSwitchTo(caller);
}

Datum
call_once(FunctionCallInfo fcinfo, void **last_call, PGFunction function)
{
	LastCall *last = last_call_of(fcinfo, last_call);

	for (int i = 0; i < PG_NARGS(); i++)
	{
		bool by_value = last->arguments[i].by_value;
		Datum *kept = &last->arguments[i].value;
		Datum value = by_value ? PG_GETARG_DATUM(i) : identity_of(PG_GETARG_DATUM(i));

		if (by_value ? value == *kept : same_bytes(*kept, value))
			continue;
		forget(&last->result);
		if (by_value)
			*kept = value;
		else
			keep_bytes(last, kept, value);
	}
	if (last->result)
		return copy_bytes(last->result);

	Datum result = function(fcinfo);

	if (!fcinfo->isnull)
		keep_bytes(last, &last->result, result);
	return result;
}
