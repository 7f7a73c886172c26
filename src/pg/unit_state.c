#include "pg/unit_state.h"

#include "libpq/pqformat.h"

#include "math/host.h"

/* The table for this many stays within one allocation. */
#define MAX_DISTINCT_UNITS 25000000

static UnitTable *
table_in_state(FunctionCallInfo fcinfo)
{
	if (!PG_ARGISNULL(0))
		return (UnitTable *) PG_GETARG_POINTER(0);

	MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
	UnitTable *table = palloc(sizeof(UnitTable));

	*table = unit_table_create();
	MemoryContextSwitchTo(caller);
	return table;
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

Datum
unit_state_add_all(FunctionCallInfo fcinfo, const Unit *units, int count)
{
	UnitTable *table = table_in_state(fcinfo);

	for (int i = 0; i < count; i++)
		add_within_limit(table, units[i]);
	PG_RETURN_POINTER(table);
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
	return unit_table_sorted((UnitTable *) PG_GETARG_POINTER(0));
}

SQL_FUNCTION(units_combine)
{
	if (PG_ARGISNULL(1))
		return unit_state_skip(fcinfo);

	UnitTable *table = table_in_state(fcinfo);
	const UnitTable *other = (UnitTable *) PG_GETARG_POINTER(1);

	for (size_t i = 0; i < other->capacity; i++)
	{
		host_check_cancel_at(i);
		if (other->slots[i].copies != 0)
			add_within_limit(table, other->slots[i]);
	}
	PG_RETURN_POINTER(table);
}

SQL_FUNCTION(units_serialize)
{
	const UnitTable *table = (UnitTable *) PG_GETARG_POINTER(0);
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
	UnitTable *table = palloc(sizeof(UnitTable));

	*table = (UnitTable){palloc(count * sizeof(Unit)), count, count};
	memcpy(table->slots, VARDATA_ANY(bytes), count * sizeof(Unit));
	PG_RETURN_POINTER(table);
}
