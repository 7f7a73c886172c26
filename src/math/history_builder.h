/* Collects purchase days that come in any order and with any repeats. */
#ifndef CONJHMM_HISTORY_BUILDER_H
#define CONJHMM_HISTORY_BUILDER_H

#include "math/history.h"

/* What sets a history's span. */
typedef enum SpanRule
{
	SPAN_OF_DAYS_SEEN,
	SPAN_AFTER_FIRST_ORDER, /* through a given last day */
	SPAN_GIVEN
} SpanRule;

typedef enum BuildOutcome
{
	BUILD_OK,
	BUILD_TOO_MANY_PERIODS,
	BUILD_TOO_MANY_PURCHASES
} BuildOutcome;

/* An end that no day has set yet. */
#define NO_FIRST_DAY (HISTORY_MAX_LABEL + 2)
#define NO_LAST_DAY (-NO_FIRST_DAY)

/* One block with no pointers, since a table may have millions of groups. */
typedef struct HistoryBuilder
{
	int64_t first;
	int64_t last;
	uint32_t count;
	uint32_t capacity;
	uint16_t calendar;
	uint16_t rule;
	/* The low 32 bits of each day, which identify it within any span that is allowed. */
	uint32_t days[];
} HistoryBuilder;

/* Here and below, days lie within HISTORY_MAX_LABEL of 0, and a builder may move. */
extern HistoryBuilder *history_builder_new(HistoryCalendar calendar, SpanRule rule, int64_t first,
                                           int64_t last);

/* Makes room for `extra` days, by dropping repeats or else by growing. */
extern BuildOutcome history_builder_reserve(HistoryBuilder **builder, uint32_t extra);

static inline BuildOutcome
history_builder_add(HistoryBuilder **slot, int64_t day, bool purchased)
{
	HistoryBuilder *builder = *slot;

	if (builder->rule == SPAN_OF_DAYS_SEEN && day > builder->last)
		builder->last = day;
	if (builder->rule != SPAN_GIVEN && day <= builder->last)
		builder->first = day < builder->first ? day : builder->first;
	if (builder->last - builder->first >= HISTORY_MAX_PERIODS)
		return BUILD_TOO_MANY_PERIODS;
	if (!purchased || day < builder->first || day > builder->last)
		return BUILD_OK;
	if (builder->count == builder->capacity)
	{
		BuildOutcome outcome = history_builder_reserve(slot, 1);

		if (outcome != BUILD_OK)
			return outcome;
		builder = *slot;
	}
	builder->days[builder->count++] = (uint32_t) day;
	return BUILD_OK;
}

/* The two must share their calendar, their rule and the ends that it fixes. */
extern BuildOutcome history_builder_merge(HistoryBuilder **builder, const HistoryBuilder *other);

/* False when the customer was not yet known by the last day. */
static inline bool
history_builder_has_span(const HistoryBuilder *builder)
{
	return builder->first <= builder->last + (builder->rule == SPAN_GIVEN);
}

/* For a builder that has a span. The offsets are the caller's to free, whatever the outcome. */
extern BuildOutcome history_builder_finish(const HistoryBuilder *builder, PurchaseList *list);

/* A builder's first so many bytes are its serial form, for processes of the same server. */
static inline size_t
history_builder_size(const HistoryBuilder *builder)
{
	return offsetof(HistoryBuilder, days) + sizeof(uint32_t) * builder->count;
}

/* NULL when the bytes are no builder's. */
extern HistoryBuilder *history_builder_restore(const void *bytes, size_t length);

#endif
