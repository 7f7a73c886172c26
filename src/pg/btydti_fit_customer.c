/* btydti_fit: one customer's model, from a history or from ordered rows. */
#include "pg/btydti_model.h"
#include "pg/btydti_options.h"
#include "pg/history.h"
#include "pg/keeping.h"

typedef struct OrderedRows
{
	HistoryBuilder *builder;
	PackedOptions options;
} OrderedRows;

static BtydtiFit
fit_history(const History *history, const PackedOptions *packed)
{
	FitOptions options = btydti_options_unpack(packed);
	Silences silences = silences_of_history(history);

	return btydti_fit_silences(&silences, &options.btydti);
}

COMPOSITE_FUNCTION(btydti_fit)
{
	History history = history_from_datum(PG_GETARG_DATUM(0));
	const PackedOptions *options = btydti_options_argument(fcinfo, 1);

	if (history.periods == 0)
		PG_RETURN_NULL();

	BtydtiFit fit = fit_history(&history, options);

	return btydti_fit_result(fcinfo, &fit);
}

SQL_FUNCTION(btydti_fit_add)
{
	OrderedRows *rows = state_argument(fcinfo, 0);

	if (rows == NULL)
	{
		const PackedOptions *options = btydti_options_argument(fcinfo, 2);
		MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));

		require_order_by(fcinfo, "btydti_fit(purchased ORDER BY day), or "
		                         "btydti_fit(btydti_history(purchased, day)) in any order");
		rows = palloc(sizeof(OrderedRows));
		*rows = (OrderedRows){history_start_sequence(), *options};
		MemoryContextSwitchTo(caller);
	}
	else if (PG_NARGS() > 2)
		require_same_options(&rows->options, btydti_options_argument(fcinfo, 2));
	history_append(&rows->builder, purchased_argument(fcinfo, 1));
	PG_RETURN_POINTER(rows);
}

SQL_FUNCTION(btydti_fit_final)
{
	const OrderedRows *rows = state_argument(fcinfo, 0);
	History history = history_from_datum(history_of_builder(rows->builder));
	BtydtiFit fit = fit_history(&history, &rows->options);

	return btydti_fit_result(fcinfo, &fit);
}
