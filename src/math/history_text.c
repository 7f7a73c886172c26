/*
 * A history's text: its span, then its purchases.
 *
 *     [2026-01-02,2026-12-31]:{2026-01-05,2026-03-01}    dates, whatever DateStyle is
 *     [2019,2026]:{2020,2024}                            integer periods
 *     365:{4,59}                                         no calendar
 */
#include "math/history.h"

#include <string.h>

#include "math/host.h"

#define MAX_YEAR 10000000
#define DAYS_IN_400_YEARS 146097

typedef struct CivilDate
{
	int64_t year; /* ISO 8601's, in which 0 is 1 BC */
	int64_t month;
	int64_t day;
} CivilDate;

/* Years are counted from March, which puts the leap day last. */
static int64_t
first_of_march(int64_t year)
{
	int64_t years = year - 2000;

	return 60 + 365 * years + floor_divide(years, 4) - floor_divide(years, 100) +
	       floor_divide(years, 400);
}

/* From March on, every five months hold 153 days. */
static int64_t
days_before(int64_t months_from_march)
{
	return (153 * months_from_march + 2) / 5;
}

static int64_t
day_of_date(CivilDate date)
{
	return first_of_march(date.year - (date.month < 3)) + days_before((date.month + 9) % 12) +
	       date.day - 1;
}

static CivilDate
date_of_day(int64_t day)
{
	int64_t year = 2000 + floor_divide(day * 400, DAYS_IN_400_YEARS);

	while (first_of_march(year) > day)
		year--;

	int64_t days = day - first_of_march(year);
	int64_t months = (5 * days + 2) / 153;

	return (CivilDate){year + (months >= 10), (months + 2) % 12 + 1,
	                   days - days_before(months) + 1};
}

static char *
write_integer(char *text, int64_t value, int least_digits)
{
	uint64_t rest = value < 0 ? -(uint64_t) value : (uint64_t) value;
	char digits[20];
	int count = 0;

	if (value < 0)
		*text++ = '-';
	for (; rest > 0 || count < least_digits; rest /= 10)
		digits[count++] = '0' + rest % 10;
	while (count > 0)
		*text++ = digits[--count];
	*text = '\0';
	return text;
}

char *
history_format_label(HistoryCalendar calendar, int64_t day, char *text)
{
	if (calendar != CALENDAR_DATE)
		return write_integer(text, day, 1);

	CivilDate date = date_of_day(day);

	text = write_integer(text, date.year, 4);
	text = write_integer(stpcpy(text, "-"), date.month, 2);
	return write_integer(stpcpy(text, "-"), date.day, 2);
}

char *
history_format(const History *history)
{
	HistoryCalendar calendar = history->calendar;
	char *text = host_alloc(HISTORY_LABEL_BYTES * ((size_t) history->purchases + 3));
	char *end = text;
	const uint8_t *cursor = history->silences;
	int64_t day = history->first_day - 1;

	if (calendar == CALENDAR_NONE)
		end = write_integer(end, history->periods, 1);
	else
	{
		end = history_format_label(calendar, history->first_day, stpcpy(end, "["));
		end = history_format_label(calendar, history_last_day(history), stpcpy(end, ","));
		end = stpcpy(end, "]");
	}
	end = stpcpy(end, ":{");
	for (int32_t i = 0; i < history->purchases; i++)
	{
		host_check_cancel();
		day += history_next_silence(&cursor) + 1;
		end = history_format_label(calendar, day, stpcpy(end, i > 0 ? "," : ""));
	}
	stpcpy(end, "}");
	return text;
}

static void
skip_space(const char **cursor)
{
	*cursor += strspn(*cursor, " \t\r\n");
}

static bool
read_symbol(const char **cursor, char symbol)
{
	skip_space(cursor);
	if (**cursor != symbol)
		return false;
	++*cursor;
	return true;
}

static bool
read_digits(const char **cursor, int64_t most, int64_t *value)
{
	const char *start = *cursor;

	for (*value = 0; **cursor >= '0' && **cursor <= '9'; ++*cursor)
	{
		int digit = **cursor - '0';

		if (*value > most / 10 || *value * 10 > most - digit || *cursor - start > 20)
			return false;
		*value = *value * 10 + digit;
	}
	return *cursor > start;
}

static bool
read_integer(const char **cursor, int64_t most, int64_t *value)
{
	bool negative = read_symbol(cursor, '-');
	bool valid = read_digits(cursor, most, value);

	if (negative)
		*value = -*value;
	return valid;
}

static bool
read_label(const char **cursor, HistoryCalendar calendar, int64_t *day)
{
	CivilDate date;

	if (calendar != CALENDAR_DATE)
		return read_integer(cursor, HISTORY_MAX_LABEL, day);
	if (!read_integer(cursor, MAX_YEAR, &date.year) || !read_symbol(cursor, '-') ||
	    !read_digits(cursor, 12, &date.month) || !read_symbol(cursor, '-') ||
	    !read_digits(cursor, 31, &date.day))
		return false;
	*day = day_of_date(date);
	/* A day that its month lacks comes back in another month. */
	return date_of_day(*day).month == date.month;
}

static const char *
read_span(const char **cursor, PurchaseList *list)
{
	int64_t last;

	if (read_symbol(cursor, '['))
	{
		const char *ahead = *cursor;

		list->calendar = read_label(&ahead, CALENDAR_INTEGER, &last) && *ahead == '-'
		                     ? CALENDAR_DATE
		                     : CALENDAR_INTEGER;
		if (!read_label(cursor, list->calendar, &list->first_day) || !read_symbol(cursor, ',') ||
		    !read_label(cursor, list->calendar, &last) || !read_symbol(cursor, ']'))
			return "The span must be [first,last], both valid dates or both integers.";
	}
	else if (!read_label(cursor, CALENDAR_NONE, &last))
		return "It must start with [first,last] or a number of periods.";

	const char *problem = history_check_span(list->calendar, list->first_day, last);

	if (problem == NULL)
		list->periods = (int32_t) (last - list->first_day + 1);
	return problem;
}

static const char *
read_purchases(const char **cursor, PurchaseList *list)
{
	size_t capacity = 0;

	if (read_symbol(cursor, '}'))
		return NULL;
	do
	{
		int64_t day;

		host_check_cancel();
		if (!read_label(cursor, list->calendar, &day))
			return list->calendar == CALENDAR_DATE ? "Each purchase must be a valid date."
			                                       : "Each purchase must be an integer.";
		day -= list->first_day;
		if (day < 0 || day >= list->periods)
			return "A purchase lies outside the span.";
		if (list->purchases > 0 && day <= list->offsets[list->purchases - 1])
			return "Purchases must be in rising order, with no repeats.";
		if (list->purchases == HISTORY_MAX_PURCHASES)
			return "A history holds at most 10000000 purchases.";
		if ((size_t) list->purchases == capacity)
		{
			capacity = 2 * capacity + 16;
			list->offsets = host_resize(list->offsets, sizeof(uint32_t) * capacity);
		}
		list->offsets[list->purchases++] = (uint32_t) day;
	} while (read_symbol(cursor, ','));
	return read_symbol(cursor, '}') ? NULL : "A comma or } must follow each purchase.";
}

const char *
history_parse(const char *text, PurchaseList *list)
{
	*list = (PurchaseList){CALENDAR_NONE, .first_day = 1, .offsets = host_alloc(0)};

	const char *problem = read_span(&text, list);

	if (problem)
		return problem;
	if (!read_symbol(&text, ':') || !read_symbol(&text, '{'))
		return "The span must be followed by :{ and the purchases.";
	problem = read_purchases(&text, list);
	skip_space(&text);
	return problem == NULL && *text != '\0' ? "Text follows the closing brace." : problem;
}
