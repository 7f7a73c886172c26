/* btydti_history's binary input. */
#include "history_round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (history_check(data, size) == NULL)
		check_history_bytes(data, size);
	return 0;
}
