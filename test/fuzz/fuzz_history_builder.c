/* The state that a parallel worker sends for the btydti_history aggregates. */
#include "history_round_trip.h"

#include "math/history_builder.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int32_t
checked_purchases(const HistoryBuilder *builder)
{
	PurchaseList list;

	if (!history_builder_has_span(builder))
		return 0;
	assert(history_builder_finish(builder, &list) == BUILD_OK);
	if (history_check_span(list.calendar, list.first_day, builder->last) == NULL)
		check_purchase_list(&list);
	host_free(list.offsets);
	return list.purchases;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	HistoryBuilder *builder = history_builder_restore(data, size);

	if (builder == NULL)
		return 0;

	HistoryBuilder *twice = history_builder_restore(builder, history_builder_size(builder));

	assert(twice != NULL && history_builder_merge(&twice, builder) == BUILD_OK);
	assert(checked_purchases(twice) == checked_purchases(builder));
	host_free(twice);
	host_free(builder);
	return 0;
}
