/* btydti_history's text input. */
#include "history_round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = memcpy(host_alloc_zeroed(size + 1), data, size);
	PurchaseList list;

	if (history_parse(text, &list) == NULL)
		check_purchase_list(&list);
	host_free(list.offsets);
	host_free(text);
	return 0;
}
