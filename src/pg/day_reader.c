#include "pg/day_reader.h"

#include "utils/date.h"
#include "utils/timestamp.h"

#include "pg/number.h"

/*
 * Looking up a time zone costs more than the rest of a row, so offsets are remembered for
 * stretches of 2^36 microseconds (19 hours). No zone changes its offset twice in one.
 */
#define STRETCH_BITS 36
#define STRETCHES 8192
#define OFFSET_CHANGES PG_INT32_MIN

struct ZoneStretch
{
	int32 tag; /* odd, so that zeroed memory matches nothing */
	int32 offset;
};

DayReader *
day_reader(FunctionCallInfo fcinfo, int argument)
{
	DayReader *reader = call_cache(fcinfo, sizeof(DayReader));

	if (unlikely(reader->type == InvalidOid))
	{
		Oid type = declared_type(fcinfo, argument);

		if (type == TIMESTAMPTZOID)
			reader->stretches =
			    MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(ZoneStretch) * STRETCHES);
		reader->calendar = type == INT8OID ? CALENDAR_INTEGER : CALENDAR_DATE;
		reader->type = type;
	}
	return reader;
}

/* Seconds east of UTC. */
static int32
zone_offset(TimestampTz moment)
{
	pg_time_t seconds = floor_divide(moment, USECS_PER_SEC) +
	                    (int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY;

	return pg_localtime(&seconds, session_timezone)->tm_gmtoff;
}

static int32
remembered_zone_offset(DayReader *reader, TimestampTz moment)
{
	int64 length = INT64CONST(1) << STRETCH_BITS;
	int64 number = moment >> STRETCH_BITS;
	ZoneStretch *stretch = &reader->stretches[(uint64) number % STRETCHES];

	if (unlikely(reader->zone != session_timezone))
	{
		memset(reader->stretches, 0, sizeof(ZoneStretch) * STRETCHES);
		reader->zone = session_timezone;
	}
	if (unlikely(stretch->tag != 2 * number + 1))
	{
		int32 offset = zone_offset(number * length);

		stretch->tag = 2 * number + 1;
		stretch->offset =
		    offset == zone_offset(number * length + length - 1) ? offset : OFFSET_CHANGES;
	}
	return stretch->offset == OFFSET_CHANGES ? zone_offset(moment) : stretch->offset;
}

static void
refuse_infinity(const char *name, bool negative)
{
	ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
	        errmsg("%s (%sinfinity) must be finite", name, negative ? "-" : ""));
}

static inline int64
read_label(Datum value, HistoryCalendar calendar, const char *name)
{
	if (calendar == CALENDAR_INTEGER)
		return require_between(DatumGetInt64(value), -HISTORY_MAX_LABEL, HISTORY_MAX_LABEL, name);
	if (DATE_NOT_FINITE(DatumGetDateADT(value)))
		refuse_infinity(name, DatumGetDateADT(value) < 0);
	return DatumGetDateADT(value);
}

int64
read_day(DayReader *reader, Datum value)
{
	if (reader->type == DATEOID || reader->type == INT8OID)
		return read_label(value, reader->calendar, "day");

	Timestamp moment = DatumGetTimestamp(value);

	if (TIMESTAMP_NOT_FINITE(moment))
		refuse_infinity("day", moment < 0);
	if (reader->type == TIMESTAMPTZOID)
		moment += remembered_zone_offset(reader, moment) * USECS_PER_SEC;
	return floor_divide(moment, USECS_PER_DAY);
}

int64
read_bound(FunctionCallInfo fcinfo, int argument, HistoryCalendar calendar, const char *name)
{
	require_not_null(fcinfo, argument, name);
	return read_label(PG_GETARG_DATUM(argument), calendar, name);
}
