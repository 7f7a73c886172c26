/* A history's bytes. */
#include "math/history.h"

#include "math/host.h"

/* PostgreSQL's dates, 4714-11-24 BC to 5874897-12-31. */
#define EARLIEST_DATE (-2451545)
#define LATEST_DATE 2145031948

static uint64_t
zigzag(int64_t value)
{
	return value < 0 ? 2 * ~(uint64_t) value + 1 : 2 * (uint64_t) value;
}

static int64_t
unzigzag(uint64_t code)
{
	return code % 2 ? -(int64_t) (code / 2) - 1 : (int64_t) (code / 2);
}

History
history_view(const uint8_t *bytes)
{
	History history = {.calendar = bytes[1]};

	bytes += 2;
	history.first_day = unzigzag(varint_read(&bytes));
	history.periods = (int32_t) varint_read(&bytes);
	history.purchases = (int32_t) varint_read(&bytes);
	history.silences = bytes;
	return history;
}

size_t
history_encode(const PurchaseList *list, uint8_t *bytes)
{
	uint8_t *cursor = bytes;
	uint32_t elapsed = 0;

	*cursor++ = HISTORY_VERSION;
	*cursor++ = list->calendar;
	varint_write(&cursor, zigzag(list->first_day));
	varint_write(&cursor, list->periods);
	varint_write(&cursor, list->purchases);
	for (int32_t i = 0; i < list->purchases; i++)
	{
		varint_write(&cursor, list->offsets[i] - elapsed);
		elapsed = list->offsets[i] + 1;
	}
	return cursor - bytes;
}

PurchaseList
history_decode(const History *history)
{
	uint32_t *offsets = host_alloc(sizeof(uint32_t) * history->purchases);
	const uint8_t *cursor = history->silences;
	uint32_t elapsed = 0;

	for (int32_t i = 0; i < history->purchases; i++)
	{
		offsets[i] = elapsed + history_next_silence(&cursor);
		elapsed = offsets[i] + 1;
	}
	return (PurchaseList){history->calendar, history->first_day, history->periods,
	                      history->purchases, offsets};
}

static bool
is_label(HistoryCalendar calendar, int64_t day)
{
	return calendar == CALENDAR_DATE ? day >= EARLIEST_DATE && day <= LATEST_DATE
	                                 : day >= -HISTORY_MAX_LABEL && day <= HISTORY_MAX_LABEL;
}

const char *
history_check_span(HistoryCalendar calendar, int64_t first, int64_t last)
{
	if (!is_label(calendar, first) || !is_label(calendar, last) ||
	    (calendar == CALENDAR_NONE && first != 1))
		return "The first or last period is out of range.";
	if (last < first - 1)
		return "The span ends before it starts.";
	if (last - first >= HISTORY_MAX_PERIODS)
		return "A history covers at most 1000000000 periods.";
	return NULL;
}

static const char *
check_silences(const uint8_t *cursor, const uint8_t *end, uint64_t periods, uint64_t purchases)
{
	for (uint64_t i = 0; i < purchases; i++)
	{
		uint64_t silence;

		if (!varint_read_checked(&cursor, end, &silence))
			return "A purchase is cut short or malformed.";
		if (silence >= periods)
			return "A purchase lies outside the span.";
		periods -= silence + 1;
	}
	return cursor == end ? NULL : "Bytes follow the last purchase.";
}

const char *
history_check(const uint8_t *bytes, size_t length)
{
	const uint8_t *end = bytes + length;
	uint64_t first_code, periods, purchases;

	if (length < 2 || *bytes++ != HISTORY_VERSION)
		return "The format version is not 1.";

	uint8_t calendar = *bytes++;

	if (calendar > CALENDAR_INTEGER || !varint_read_checked(&bytes, end, &first_code) ||
	    !varint_read_checked(&bytes, end, &periods) ||
	    !varint_read_checked(&bytes, end, &purchases))
		return "The header is cut short or malformed.";
	if (periods > HISTORY_MAX_PERIODS || purchases > HISTORY_MAX_PURCHASES)
		return "A history holds at most 1000000000 periods and 10000000 purchases.";

	int64_t first = unzigzag(first_code);
	const char *problem = history_check_span(calendar, first, first + (int64_t) periods - 1);

	return problem ? problem : check_silences(bytes, end, periods, purchases);
}
