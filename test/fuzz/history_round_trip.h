/* What must hold of any history that one of the parsers accepts. */
#ifndef CONJHMM_HISTORY_ROUND_TRIP_H
#define CONJHMM_HISTORY_ROUND_TRIP_H

#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "math/history.h"
#include "math/host.h"

/* Bytes to text, and back to the same bytes. */
static inline void
check_history_bytes(const uint8_t *bytes, size_t length)
{
	History history = history_view(bytes);
	char *text = history_format(&history);
	PurchaseList list;

	assert(history_parse(text, &list) == NULL);

	uint8_t *again = host_alloc(history_encoded_bound(&list));

	assert(history_encode(&list, again) == length && memcmp(again, bytes, length) == 0);
	host_free(again);
	host_free(list.offsets);
	host_free(text);
}

static inline void
check_purchase_list(const PurchaseList *list)
{
	uint8_t *bytes = host_alloc(history_encoded_bound(list));
	size_t length = history_encode(list, bytes);

	assert(history_check(bytes, length) == NULL);
	check_history_bytes(bytes, length);
	host_free(bytes);
}

#endif
