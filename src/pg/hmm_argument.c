/* Keeps a model argument, and its engine, from one row to the next. */
#include "pg/hmm.h"

#include "utils/memutils.h"

#include "pg/keeping.h"

ModelArgument *
hmm_model_argument(FunctionCallInfo fcinfo, int argument)
{
	ModelArgument *cached = call_cache(fcinfo, sizeof(ModelArgument));
	Datum identity = identity_of(PG_GETARG_DATUM(argument));

	if (same_bytes(cached->identity, identity))
		return cached;

	if (cached->memory == NULL)
		cached->memory =
		    AllocSetContextCreate(fcinfo->flinfo->fn_mcxt, "hmm_model", ALLOCSET_DEFAULT_SIZES);
	*cached = (ModelArgument){.memory = cached->memory};
	MemoryContextReset(cached->memory);

	MemoryContext caller = MemoryContextSwitchTo(cached->memory);

	cached->model = hmm_model_from_datum(identity);
	cached->identity = copy_bytes(identity);
	MemoryContextSwitchTo(caller);
	return cached;
}

HmmEngine *
hmm_engine_for(ModelArgument *argument, int length)
{
	if (length > argument->longest)
	{
		MemoryContext caller = MemoryContextSwitchTo(argument->memory);
		HmmEngine *outgrown = argument->engine;
		int longest = Max(length, Min(2 * argument->longest, HMM_MAX_STEPS));

		argument->engine = hmm_engine_create(&argument->model, longest);
		argument->longest = longest;
		if (outgrown)
			hmm_engine_free(outgrown);
		MemoryContextSwitchTo(caller);
	}
	return argument->engine;
}
