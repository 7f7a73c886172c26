/*
 * btydti_fit_pooled. Its state is a bytea and not internal, so that Citus can combine it. Anyone
 * can therefore forge one, and every function here checks what it is given.
 */
#include "pg/btydti_model.h"
#include "pg/btydti_options.h"
#include "pg/history.h"

#include "math/silence_pool.h"

/* Read in another byte order, it is another version. */
#define STATE_VERSION 1

typedef struct PooledState
{
	int32 varlena_header;
	uint32 version;
	PackedOptions options;
	SilencePool pool;
} PooledState;

static PooledState *
checked_state(bytea *bytes)
{
	PooledState *state = (PooledState *) bytes;

	require_intact(VARSIZE(bytes) >= sizeof(PooledState) && state->version == STATE_VERSION &&
	               silence_pool_fits(&state->pool, VARSIZE(bytes) - offsetof(PooledState, pool)));
	return state;
}

/* The aggregate's own state, which may be changed in place. */
static PooledState *
own_state(FunctionCallInfo fcinfo)
{
	aggregate_context(fcinfo);
	return PG_ARGISNULL(0) ? NULL : checked_state(PG_GETARG_BYTEA_P(0));
}

/* A copy, since a bytea inside a row is not aligned for doubles. */
static PooledState *
foreign_state(FunctionCallInfo fcinfo, int argument)
{
	return checked_state(PG_GETARG_BYTEA_P_COPY(argument));
}

/* The executor moves a new state into the aggregate's memory, and frees the old one. */
static PooledState *
new_state(const PackedOptions *options, uint32 bits)
{
	size_t bytes = offsetof(PooledState, pool) + silence_pool_bytes(bits);
	PooledState *state = palloc(bytes);

	SET_VARSIZE(state, bytes);
	state->version = STATE_VERSION;
	state->options = *options;
	silence_pool_init(&state->pool, bits);
	return state;
}

static PooledState *
resized(PooledState *state, uint32 bits)
{
	if (bits == state->pool.bits)
		return state;

	PooledState *larger = new_state(&state->options, bits);

	require_intact(silence_pool_merge(&larger->pool, &state->pool));
	return larger;
}

static Datum
state_result(const PooledState *state)
{
	if (state->pool.used > POOL_MAX_LENGTHS)
		over_limit(
		    errmsg("the histories have over %d different lengths of silence", POOL_MAX_LENGTHS),
		    errhint("Use longer periods."));
	PG_RETURN_POINTER(state);
}

SQL_FUNCTION(btydti_fit_pooled_add)
{
	PooledState *state = own_state(fcinfo);

	if (state == NULL)
		state = new_state(btydti_options_argument(fcinfo, 2), POOL_LEAST_BITS);
	else if (PG_NARGS() > 2)
		require_same_options(&state->options, btydti_options_argument(fcinfo, 2));
	if (!PG_ARGISNULL(1))
	{
		History history = history_from_datum(PG_GETARG_DATUM(1));

		state = resized(state, silence_pool_bits_to_add(&state->pool, &history));
		require_intact(silence_pool_add(&state->pool, &history));
	}
	return state_result(state);
}

SQL_FUNCTION(btydti_fit_pooled_combine)
{
	PooledState *state = own_state(fcinfo);
	PooledState *other = PG_ARGISNULL(1) ? NULL : foreign_state(fcinfo, 1);

	if (state == NULL && other == NULL)
		PG_RETURN_NULL();
	if (state == NULL || other == NULL)
		return state_result(state ? state : other);

	require_same_options(&state->options, &other->options);
	state = resized(state, silence_pool_bits_to_merge(&state->pool, &other->pool));
	require_intact(silence_pool_merge(&state->pool, &other->pool));
	return state_result(state);
}

SQL_FUNCTION(btydti_fit_pooled_final)
{
	const PooledState *state = foreign_state(fcinfo, 0);
	FitOptions options = btydti_options_unpack(&state->options);
	Silences silences;

	require_intact(silence_pool_histograms(&state->pool, &silences));
	if (state->pool.used == 0)
		PG_RETURN_NULL();

	BtydtiFit fit = btydti_fit_silences(&silences, &options.btydti);

	return btydti_fit_result(fcinfo, &fit);
}
