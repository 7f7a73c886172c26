/* The btydti_history aggregates. Each one's state is a HistoryBuilder. */
#include "pg/day_reader.h"
#include "pg/history.h"

#include "math/host.h"

static HistoryBuilder *
start_group(FunctionCallInfo fcinfo, HistoryCalendar calendar, SpanRule rule, int64 first,
            int64 last)
{
	MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
	HistoryBuilder *builder = history_builder_new(calendar, rule, first, last);

	MemoryContextSwitchTo(caller);
	return builder;
}

static void
refuse_varying(const HistoryBuilder *builder, const char *name, int64 one, int64 other)
{
	reject(errmsg("%s varies within a group (%s and %s)", name,
	              history_label(builder->calendar, Min(one, other)),
	              history_label(builder->calendar, Max(one, other))),
	       builder->calendar == CALENDAR_INTEGER
	           ? errhint("Integers mean (day, as_of) or (day, since, as_of). For (purchased, day), "
	                     "pass purchased as a boolean: btydti_history(purchased > 0, day).")
	           : errhint("Give each group one %s. For a row a day, pass purchased as a boolean: "
	                     "btydti_history(purchased, day).",
	                     name));
}

static inline void
require_same_span(const HistoryBuilder *builder, int64 since, int64 as_of)
{
	if (builder->rule == SPAN_GIVEN && since != builder->first)
		refuse_varying(builder, "since", builder->first, since);
	if (builder->rule != SPAN_OF_DAYS_SEEN && as_of != builder->last)
		refuse_varying(builder, "as_of", builder->last, as_of);
}

/* (purchased ORDER BY day) */
SQL_FUNCTION(btydti_history_add_period)
{
	HistoryBuilder *builder = state_argument(fcinfo, 0);

	if (builder == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));

		require_order_by(fcinfo, "btydti_history(purchased ORDER BY day), or "
		                         "btydti_history(purchased, day) in any order");
		builder = history_start_sequence();
		MemoryContextSwitchTo(caller);
	}
	history_append(&builder, purchased_argument(fcinfo, 1));
	PG_RETURN_POINTER(builder);
}

/* (purchased, day) */
SQL_FUNCTION(btydti_history_add_day)
{
	HistoryBuilder *builder = state_argument(fcinfo, 0);
	DayReader *reader = day_reader(fcinfo, 2);

	if (builder == NULL)
		builder =
		    start_group(fcinfo, reader->calendar, SPAN_OF_DAYS_SEEN, NO_FIRST_DAY, NO_LAST_DAY);
	if (!PG_ARGISNULL(2))
		history_add(&builder, read_day(reader, PG_GETARG_DATUM(2)), purchased_argument(fcinfo, 1));
	PG_RETURN_POINTER(builder);
}

/* (day, as_of) and (day, since, as_of) */
SQL_FUNCTION(btydti_history_add_order)
{
	HistoryBuilder *builder = state_argument(fcinfo, 0);
	DayReader *reader = day_reader(fcinfo, 1);
	bool has_since = PG_NARGS() == 4;
	int64 since = has_since ? read_bound(fcinfo, 2, reader->calendar, "since") : NO_FIRST_DAY;
	int64 as_of = read_bound(fcinfo, PG_NARGS() - 1, reader->calendar, "as_of");

	if (builder == NULL)
	{
		builder = start_group(fcinfo, reader->calendar,
		                      has_since ? SPAN_GIVEN : SPAN_AFTER_FIRST_ORDER, since, as_of);
		if (as_of - since >= HISTORY_MAX_PERIODS)
			history_refuse(BUILD_TOO_MANY_PERIODS, builder);
	}
	require_same_span(builder, since, as_of);
	if (!PG_ARGISNULL(1))
		history_add(&builder, read_day(reader, PG_GETARG_DATUM(1)), true);
	PG_RETURN_POINTER(builder);
}

SQL_FUNCTION(btydti_history_combine)
{
	HistoryBuilder *builder = state_argument(fcinfo, 0);
	const HistoryBuilder *other = state_argument(fcinfo, 1);

	if (other == NULL)
		return unchanged_state(fcinfo);
	if (builder == NULL)
		builder = start_group(fcinfo, other->calendar, other->rule, other->first, other->last);
	require_same_span(builder, other->first, other->last);

	BuildOutcome outcome = history_builder_merge(&builder, other);

	if (outcome != BUILD_OK)
		history_refuse(outcome, builder);
	PG_RETURN_POINTER(builder);
}

SQL_FUNCTION(btydti_history_serialize)
{
	const HistoryBuilder *builder = state_argument(fcinfo, 0);
	size_t length = history_builder_size(builder);
	bytea *serial = bytea_to_fill(length);

	host_copy(VARDATA(serial), builder, length);
	PG_RETURN_BYTEA_P(serial);
}

SQL_FUNCTION(btydti_history_deserialize)
{
	Bytes serial = bytes_argument(fcinfo, 0);
	HistoryBuilder *builder = history_builder_restore(serial.data, serial.length);

	require_intact(builder != NULL);
	PG_RETURN_POINTER(builder);
}

SQL_FUNCTION(btydti_history_final)
{
	const HistoryBuilder *builder = state_argument(fcinfo, 0);

	if (!history_builder_has_span(builder))
		PG_RETURN_NULL();
	return history_of_builder(builder);
}
