/* A run of periods, and which of them had a purchase. */
#ifndef CONJHMM_HISTORY_H
#define CONJHMM_HISTORY_H

#include <stdint.h>

/* What labels the periods. */
typedef enum HistoryCalendar
{
	CALENDAR_NONE,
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

static inline int32_t
history_next_silence(const uint8_t **cursor)
{
	uint32_t silence = 0;

	for (int shift = 0;; shift += 7)
	{
		uint8_t byte = *(*cursor)++;

		silence |= (uint32_t) (byte & 0x7f) << shift;
		if (byte < 0x80)
			return (int32_t) silence;
	}
}

#endif
