#include "pg/prior_state.h"

#include "libpq/pqformat.h"

typedef struct PriorState
{
	MemoryContext memory;
	int count;
	Digest digests[MAX_DIGESTS];
} PriorState;

static PriorState *
own_state(FunctionCallInfo fcinfo)
{
	PriorState *state = state_argument(fcinfo, 0);

	if (state == NULL)
	{
		state = MemoryContextAllocZero(aggregate_context(fcinfo), sizeof(PriorState));
		state->memory = aggregate_context(fcinfo);
	}
	return state;
}

Datum
prior_state_add(FunctionCallInfo fcinfo, const DigestEntry *entries, int count)
{
	PriorState *state = own_state(fcinfo);
	MemoryContext caller = MemoryContextSwitchTo(state->memory);

	state->count = count;
	for (int i = 0; i < count; i++)
	{
		state->digests[i].kind = entries[i].kind;
		digest_add(&state->digests[i], entries[i].at, entries[i].x);
	}
	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(state);
}

const DigestPoints *
prior_state_points(FunctionCallInfo fcinfo)
{
	const PriorState *state = state_argument(fcinfo, 0);
	DigestPoints *lists = palloc(state->count * sizeof(DigestPoints));

	for (int i = 0; i < state->count; i++)
		lists[i] = digest_points(&state->digests[i]);
	return lists;
}

SQL_FUNCTION(prior_combine)
{
	const PriorState *other = state_argument(fcinfo, 1);

	if (other == NULL)
		return unchanged_state(fcinfo);

	PriorState *state = own_state(fcinfo);
	MemoryContext caller = MemoryContextSwitchTo(state->memory);

	state->count = other->count;
	for (int i = 0; i < other->count; i++)
	{
		state->digests[i].kind = other->digests[i].kind;
		digest_merge(&state->digests[i], &other->digests[i]);
	}
	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(state);
}

SQL_FUNCTION(prior_serialize)
{
	const PriorState *state = state_argument(fcinfo, 0);
	StringInfoData buffer;

	pq_begintypsend(&buffer);
	for (int i = 0; i < state->count; i++)
	{
		size_t length;
		const uint8 *bytes = digest_write(&state->digests[i], &length);

		pq_sendbytes(&buffer, (const char *) bytes, (int) length);
	}
	PG_RETURN_BYTEA_P(pq_endtypsend(&buffer));
}

SQL_FUNCTION(prior_deserialize)
{
	Bytes left = bytes_argument(fcinfo, 0);
	PriorState *state = palloc0(sizeof(PriorState));

	while (left.length > 0)
	{
		size_t read = state->count < MAX_DIGESTS
		                  ? digest_read(&state->digests[state->count++], left.data, left.length)
		                  : 0;

		require_intact(read > 0);
		left = (Bytes){left.data + read, left.length - read};
	}
	PG_RETURN_POINTER(state);
}
