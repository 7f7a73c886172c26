#include "math/history_builder.h"

#include <string.h>

#include "math/host.h"

#define HEADER_BYTES offsetof(HistoryBuilder, days)
/* Blocks are powers of two, which is what the server's allocator hands out. */
#define SMALLEST_BLOCK 64
/* Fewer days than this are not worth searching for repeats. */
#define FEW_DAYS 48
/* A bitmap sorts faster than comparisons do while it has at most so many words for each day. */
#define BITMAP_WORDS_A_DAY 4

static HistoryBuilder *
allocate(HistoryBuilder *moved, size_t days)
{
	size_t bytes = SMALLEST_BLOCK;

	while (bytes < HEADER_BYTES + sizeof(uint32_t) * days)
		bytes *= 2;

	HistoryBuilder *builder = moved ? host_resize(moved, bytes) : host_alloc(bytes);

	builder->capacity = (bytes - HEADER_BYTES) / sizeof(uint32_t);
	return builder;
}

HistoryBuilder *
history_builder_new(HistoryCalendar calendar, SpanRule rule, int64_t first, int64_t last)
{
	HistoryBuilder *builder = allocate(NULL, 0);

	builder->first = first;
	builder->last = last;
	builder->count = 0;
	builder->calendar = calendar;
	builder->rule = rule;
	return builder;
}

static uint32_t
sort_by_bitmap(uint32_t *offsets, uint32_t count, size_t words)
{
	uint64_t *bitmap = host_alloc_zeroed(sizeof(uint64_t) * words);
	uint32_t kept = 0;

	for (uint32_t i = 0; i < count; i++)
	{
		host_check_cancel_at(i);
		bitmap[offsets[i] / 64] |= UINT64_C(1) << (offsets[i] % 64);
	}
	for (size_t word = 0; word < words; word++)
	{
		host_check_cancel_at(word);
		for (uint64_t bits = bitmap[word]; bits != 0; bits &= bits - 1)
			offsets[kept++] = 64 * word + __builtin_ctzll(bits);
	}
	host_free(bitmap);
	return kept;
}

/* Shell's sort, since qsort cannot be cancelled and is slow on the usual handful of days. */
static uint32_t
sort_by_insertion(uint32_t *offsets, uint32_t count)
{
	uint32_t stride = 1;
	uint32_t kept = 0;

	while (stride < count / 9)
		stride = 3 * stride + 1;
	for (; stride > 0; stride /= 3)
		for (uint32_t i = stride; i < count; i++)
		{
			uint32_t offset = offsets[i];
			uint32_t hole = i;

			host_check_cancel_at(i);
			for (; hole >= stride && offsets[hole - stride] > offset; hole -= stride)
				offsets[hole] = offsets[hole - stride];
			offsets[hole] = offset;
		}
	for (uint32_t i = 0; i < count; i++)
		if (kept == 0 || offsets[i] != offsets[kept - 1])
			offsets[kept++] = offsets[i];
	return kept;
}

/* Writes the distinct days in order, counted from the first, and returns how many there are. */
static uint32_t
distinct_offsets(const HistoryBuilder *builder, uint32_t *offsets)
{
	uint32_t count = builder->count;
	uint32_t first = (uint32_t) builder->first;
	size_t words = (builder->last - builder->first) / 64 + 1;
	bool rising = true;

	for (uint32_t i = 0; i < count; i++)
	{
		offsets[i] = builder->days[i] - first;
		rising &= i == 0 || offsets[i] > offsets[i - 1];
	}
	if (rising)
		return count;
	return words <= (size_t) BITMAP_WORDS_A_DAY * count ? sort_by_bitmap(offsets, count, words)
	                                                    : sort_by_insertion(offsets, count);
}

static bool
is_over_limit(const HistoryBuilder *builder, uint32_t distinct_days)
{
	return distinct_days > HISTORY_MAX_PURCHASES + (builder->rule == SPAN_AFTER_FIRST_ORDER);
}

BuildOutcome
history_builder_reserve(HistoryBuilder **slot, uint32_t extra)
{
	HistoryBuilder *builder = *slot;
	size_t slack = 0;

	if (extra <= builder->capacity - builder->count)
		return BUILD_OK;
	if (builder->count > FEW_DAYS)
	{
		builder->count = distinct_offsets(builder, builder->days);
		for (uint32_t i = 0; i < builder->count; i++)
			builder->days[i] += (uint32_t) builder->first;
		if (is_over_limit(builder, builder->count))
			return BUILD_TOO_MANY_PURCHASES;
		/* So that each sort is paid for by about as many new days as it handles. */
		slack = builder->count;
	}

	size_t needed = (size_t) builder->count + extra + slack;

	if (needed > builder->capacity)
		*slot = allocate(builder, needed);
	return BUILD_OK;
}

BuildOutcome
history_builder_merge(HistoryBuilder **slot, const HistoryBuilder *other)
{
	HistoryBuilder *builder = *slot;

	if (other->first < builder->first)
		builder->first = other->first;
	if (other->last > builder->last)
		builder->last = other->last;
	if (builder->last - builder->first >= HISTORY_MAX_PERIODS)
		return BUILD_TOO_MANY_PERIODS;

	BuildOutcome outcome = history_builder_reserve(slot, other->count);

	if (outcome == BUILD_OK)
	{
		builder = *slot;
		memcpy(builder->days + builder->count, other->days, sizeof(uint32_t) * other->count);
		builder->count += other->count;
	}
	return outcome;
}

BuildOutcome
history_builder_finish(const HistoryBuilder *builder, PurchaseList *list)
{
	uint32_t *offsets = host_alloc(sizeof(uint32_t) * builder->count);
	uint32_t count = distinct_offsets(builder, offsets);

	*list = (PurchaseList){builder->calendar, builder->first,
	                       (int32_t) (builder->last - builder->first + 1), count, offsets};
	if (builder->rule == SPAN_AFTER_FIRST_ORDER)
	{
		list->first_day++;
		list->periods--;
		list->purchases--;
		for (int32_t i = 0; i < list->purchases; i++)
			offsets[i] = offsets[i + 1] - 1;
	}
	return is_over_limit(builder, count) ? BUILD_TOO_MANY_PURCHASES : BUILD_OK;
}

static bool
is_consistent(const HistoryBuilder *builder)
{
	if (builder->calendar > CALENDAR_INTEGER || builder->rule > SPAN_GIVEN ||
	    builder->first < NO_LAST_DAY || builder->first > NO_FIRST_DAY ||
	    builder->last < NO_LAST_DAY || builder->last > NO_FIRST_DAY)
		return false;

	int64_t reach = builder->last - builder->first;
	bool has_first_day = false;

	for (uint32_t i = 0; i < builder->count; i++)
	{
		uint32_t offset = builder->days[i] - (uint32_t) builder->first;

		if (offset > reach)
			return false;
		has_first_day |= offset == 0;
	}
	return reach < HISTORY_MAX_PERIODS &&
	       (builder->rule != SPAN_AFTER_FIRST_ORDER || reach < 0 || has_first_day);
}

HistoryBuilder *
history_builder_restore(const void *bytes, size_t length)
{
	if (length < HEADER_BYTES)
		return NULL;

	HistoryBuilder *builder = allocate(NULL, (length - HEADER_BYTES + 3) / sizeof(uint32_t));
	uint32_t capacity = builder->capacity;

	memcpy(builder, bytes, length);
	builder->capacity = capacity;
	if (history_builder_size(builder) == length && is_consistent(builder))
		return builder;
	host_free(builder);
	return NULL;
}
