#include "pg/last_call.h"

#include "utils/lsyscache.h"
#include "utils/memutils.h"

/* What is kept lasts as long as the backend, so larger values are not. */
#define MAX_KEPT_BYTES (1 << 20)

static void
keep(KeptBytes *kept, const char *bytes, Size size)
{
	if (kept->bytes == NULL)
		kept->bytes = MemoryContextAlloc(TopMemoryContext, size);
	else if (size != kept->size)
		kept->bytes = repalloc(kept->bytes, size);
	kept->size = size;
	memcpy(kept->bytes, bytes, size);
}

static void
learn_signature(LastCall *last, Oid function)
{
	Oid *types;
	int count;

	last->answered = false;
	last->function = InvalidOid;
	get_func_signature(function, &types, &count);
	if (count > LAST_CALL_ARGUMENTS)
		elog(ERROR, "too many arguments to remember");
	for (int i = 0; i < count; i++)
		last->by_value[i] = get_typbyval(types[i]);
	last->function = function;
}

bool
repeats_last_call(FunctionCallInfo fcinfo, LastCall *last)
{
	if (last->function != fcinfo->flinfo->fn_oid)
		learn_signature(last, fcinfo->flinfo->fn_oid);
	for (int i = 0; i < PG_NARGS(); i++)
	{
		KeptBytes *kept = &last->arguments[i];
		const char *bytes = (const char *) &fcinfo->args[i].value;
		Size size = sizeof(Datum);

		if (!last->by_value[i])
		{
			/* Compressed bytes identify a value as well as plain ones, and a pointer does not. */
			bytes = PG_GETARG_POINTER(i);
			if (VARATT_IS_EXTERNAL(bytes))
				bytes = (const char *) PG_GETARG_VARLENA_PP(i);
			size = VARSIZE_ANY(bytes);
		}
		if (size > MAX_KEPT_BYTES)
		{
			last->function = InvalidOid;
			return false;
		}
		if (size != kept->size || memcmp(bytes, kept->bytes, size) != 0)
		{
			last->answered = false;
			keep(kept, bytes, size);
		}
	}
	return last->answered;
}

Datum
last_result(const LastCall *last)
{
	return PointerGetDatum(
	    memcpy(palloc(last->result.size), last->result.bytes, last->result.size));
}

Datum
keep_result(LastCall *last, Datum result)
{
	Size size = VARSIZE(DatumGetPointer(result));

	if (size > MAX_KEPT_BYTES)
		return result;
	keep(&last->result, DatumGetPointer(result), size);
	last->answered = true;
	return result;
}
