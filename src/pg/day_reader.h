/* Turns an argument of any type that can name a day into that day's number. */
#ifndef CONJHMM_DAY_READER_H
#define CONJHMM_DAY_READER_H

#include "pg/call.h"

#include "catalog/pg_type.h"
#include "pgtime.h"

#include "math/history.h"

typedef struct ZoneStretch ZoneStretch;

typedef struct DayReader
{
	Oid type; /* date, timestamp, timestamptz or bigint */
	HistoryCalendar calendar;
	pg_tz *zone;
	ZoneStretch *stretches;
} DayReader;

/* The call site's reader, for the type of this argument. It takes the site's call_cache. */
extern DayReader *day_reader(FunctionCallInfo fcinfo, int argument);

/* Each refuses infinities and numbers beyond HISTORY_MAX_LABEL. */
extern int64 read_day(DayReader *reader, Datum value);
/* A bound of a span, which is a date or a bigint and never NULL. */
extern int64 read_bound(FunctionCallInfo fcinfo, int argument, HistoryCalendar calendar,
                        const char *name);

#endif
