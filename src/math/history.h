/*
 * A run of periods, and which of them had a purchase. Its bytes are the same on disk and on the
 * wire: the version, the calendar, then as varints the first day (zigzag), the periods, the
 * purchases and the silences. A history has one spelling, so equality is that of the bytes.
 */
#ifndef CONJHMM_HISTORY_H
#define CONJHMM_HISTORY_H

#include <stddef.h>
#include <stdint.h>

#include "math/varint.h"

#define HISTORY_VERSION 1
#define HISTORY_MAX_PERIODS 1000000000
#define HISTORY_MAX_PURCHASES 10000000
#define HISTORY_MAX_LABEL INT64_C(1000000000000000000)

/* What labels the periods. */
typedef enum HistoryCalendar
{
	CALENDAR_NONE, /* they count from 1 */
	CALENDAR_DATE, /* days since 2000-01-01 */
	CALENDAR_INTEGER
} HistoryCalendar;

/* A view of valid bytes that someone else owns. */
typedef struct History
{
	HistoryCalendar calendar;
	int64_t first_day; /* the label of period 1 */
	int32_t periods;
	int32_t purchases;
	/* For each purchase, the silent periods just before it, as a shortest base-128 varint. */
	const uint8_t *silences;
} History;

/* A history before it is encoded. */
typedef struct PurchaseList
{
	HistoryCalendar calendar;
	int64_t first_day;
	int32_t periods;
	int32_t purchases;
	uint32_t *offsets; /* from first_day, rising */
} PurchaseList;

static inline int32_t
history_next_silence(const uint8_t **cursor)
{
	return (int32_t) varint_read(cursor);
}

/* Days and years before an epoch round down too. */
static inline int64_t
floor_divide(int64_t dividend, int64_t divisor)
{
	return dividend / divisor - (dividend % divisor < 0);
}

/* One before first_day when there are no periods. */
static inline int64_t
history_last_day(const History *history)
{
	return history->first_day + history->periods - 1;
}

/* For bytes that history_encode wrote or history_check passed. */
extern History history_view(const uint8_t *bytes);

static inline size_t
history_encoded_bound(const PurchaseList *list)
{
	return 2 + 3 * VARINT_MAX_BYTES + 5 * (size_t) list->purchases;
}

/* Returns the bytes written. */
extern size_t history_encode(const PurchaseList *list, uint8_t *bytes);

/* The offsets are the caller's to free. */
extern PurchaseList history_decode(const History *history);

/* The checks and the parser return a sentence on what is wrong, or NULL when nothing is. */
extern const char *history_check_span(HistoryCalendar calendar, int64_t first, int64_t last);
extern const char *history_check(const uint8_t *bytes, size_t length);

/* The offsets are the caller's to free, whatever the outcome. */
extern const char *history_parse(const char *text, PurchaseList *list);
extern char *history_format(const History *history);

#define HISTORY_LABEL_BYTES 24

/* Writes a day as the text form spells it, and returns where its terminator stands. */
extern char *history_format_label(HistoryCalendar calendar, int64_t day, char *text);

#endif
