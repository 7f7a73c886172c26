#include "pg/unit_state.h"

#include "libpq/pqformat.h"

#include "math/host.h"

/* The table for this many stays within one allocation. */
#define MAX_DISTINCT_UNITS 25000000

/* A large table misses the cache, so a unit waits a few rows while its slot is fetched. */
#define WAITING_UNITS 16

typedef struct UnitState
{
	UnitTable table;
	int next;
	Unit waiting[WAITING_UNITS];
} UnitState;

static UnitState *
state_argument(FunctionCallInfo fcinfo)
{
	if (!PG_ARGISNULL(0))
		return (UnitState *) PG_GETARG_POINTER(0);

	MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
	UnitState *state = palloc0(sizeof(UnitState));

	state->table = unit_table_create();
	MemoryContextSwitchTo(caller);
	return state;
}

static void
add_within_limit(UnitTable *table, Unit unit)
{
	unit_table_add(table, unit);
	if (table->count > MAX_DISTINCT_UNITS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
		        errmsg("a prior can be fitted to at most %d distinct units", MAX_DISTINCT_UNITS),
		        errhint("Round the inputs, or fit to a sample of the rows."));
}

static void
enqueue(UnitState *state, Unit unit)
{
	Unit *place = &state->waiting[state->next];

	if (place->copies != 0)
		add_within_limit(&state->table, *place);
	*place = unit;
	unit_table_expect(&state->table, place);
	state->next = (state->next + 1) % WAITING_UNITS;
}

/* The state then holds the same units as before, so a final function may do this. */
static const UnitTable *
settled_table(Datum datum)
{
	UnitState *state = (UnitState *) DatumGetPointer(datum);

	for (int i = 0; i < WAITING_UNITS; i++)
		enqueue(state, (Unit){0});
	return &state->table;
}

Datum
unit_state_add_all(FunctionCallInfo fcinfo, const Unit *units, int count)
{
	UnitState *state = state_argument(fcinfo);

	for (int i = 0; i < count; i++)
		enqueue(state, units[i]);
	PG_RETURN_POINTER(state);
}

Datum
unit_state_add(FunctionCallInfo fcinfo, double x, double y)
{
	return unit_state_add_all(fcinfo, &(Unit){x, y, 1}, 1);
}

Datum
unit_state_skip(FunctionCallInfo fcinfo)
{
	fcinfo->isnull = PG_ARGISNULL(0);
	return PG_GETARG_DATUM(0);
}

UnitList
unit_state_sorted(FunctionCallInfo fcinfo)
{
	return unit_table_sorted(settled_table(PG_GETARG_DATUM(0)));
}

SQL_FUNCTION(units_combine)
{
	if (PG_ARGISNULL(1))
		return unit_state_skip(fcinfo);

	UnitState *state = state_argument(fcinfo);
	const UnitTable *other = settled_table(PG_GETARG_DATUM(1));

	for (size_t i = 0; i < other->capacity; i++)
	{
		host_check_cancel_at(i);
		if (other->slots[i].copies != 0)
			enqueue(state, other->slots[i]);
	}
	PG_RETURN_POINTER(state);
}

SQL_FUNCTION(units_serialize)
{
	const UnitTable *table = settled_table(PG_GETARG_DATUM(0));
	StringInfoData buffer;

	pq_begintypsend(&buffer);
	for (size_t i = 0; i < table->capacity; i++)
	{
		host_check_cancel_at(i);
		if (table->slots[i].copies != 0)
			pq_sendbytes(&buffer, (const char *) (table->slots + i), sizeof(Unit));
	}
	PG_RETURN_BYTEA_P(pq_endtypsend(&buffer));
}

/*
 * The bytes come only from this query's own workers, and the result goes only to units_combine,
 * which reads the slots in order. So they need no hashing.
 */
SQL_FUNCTION(units_deserialize)
{
	aggregate_context(fcinfo);

	bytea *bytes = PG_GETARG_BYTEA_PP(0);
	size_t count = VARSIZE_ANY_EXHDR(bytes) / sizeof(Unit);
	UnitState *state = palloc0(sizeof(UnitState));

	state->table = (UnitTable){palloc(count * sizeof(Unit)), count, count};
	memcpy(state->table.slots, VARDATA_ANY(bytes), count * sizeof(Unit));
	PG_RETURN_POINTER(state);
}
