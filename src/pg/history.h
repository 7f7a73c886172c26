/* btydti_history values, for the functions that take or make one. */
#ifndef CONJHMM_PG_HISTORY_H
#define CONJHMM_PG_HISTORY_H

#include "pg/call.h"

#include "math/history_builder.h"

/* A view into the datum, or into a copy in the current context if it was toasted. */
extern History history_from_datum(Datum datum);

/* What a builder with a span holds. */
extern Datum history_of_builder(const HistoryBuilder *builder);

/* Raises the error that a builder's outcome stands for. */
extern void history_refuse(BuildOutcome outcome, const HistoryBuilder *builder)
    __attribute__((noreturn));

/* A day as the text form spells it, for messages. */
extern char *history_label(HistoryCalendar calendar, int64 day);

static inline void
history_add(HistoryBuilder **builder, int64 day, bool purchased)
{
	BuildOutcome outcome = history_builder_add(builder, day, purchased);

	if (outcome != BUILD_OK)
		history_refuse(outcome, *builder);
}

/* A builder with no calendar and no periods, for history_append. */
static inline HistoryBuilder *
history_start_sequence(void)
{
	return history_builder_new(CALENDAR_NONE, SPAN_GIVEN, 1, 0);
}

static inline void
history_append(HistoryBuilder **builder, bool purchased)
{
	history_add(builder, ++(*builder)->last, purchased);
}

/* A `purchased` argument, boolean or bigint. Either is positive just when there was a purchase. */
static inline bool
purchased_argument(FunctionCallInfo fcinfo, int argument)
{
	StaticAssertStmt(sizeof(Datum) == sizeof(int64), "bigint must be passed by value");
	return !PG_ARGISNULL(argument) && PG_GETARG_INT64(argument) > 0;
}

#endif
