/* btydti_fit: one customer's model, from a history or from ordered rows. */
#include "pg/btydti_model.h"
#include "pg/btydti_options.h"
#include "pg/history.h"

#include "utils/memutils.h"

typedef struct OrderedRows
{
	HistoryBuilder *builder;
	PackedOptions options;
} OrderedRows;

/* A fit and what it came from. */
typedef struct RememberedFit
{
	BtydtiFit fit;
	PackedOptions options;
	size_t length;
	char history[FLEXIBLE_ARRAY_MEMBER];
} RememberedFit;

static BtydtiFit
fit_history(const History *history, const PackedOptions *packed)
{
	FitOptions options = btydti_options_unpack(packed);
	Silences silences = silences_of_history(history);

	return btydti_fit_silences(&silences, &options.btydti);
}

/* (btydti_fit(h)).* is a call for each field, each from its own site, so the memory is global. */
SQL_FUNCTION(btydti_fit)
{
	static RememberedFit *last;
	bytea *stored = PG_GETARG_BYTEA_PP(0);
	size_t length = VARSIZE_ANY_EXHDR(stored);
	History history = history_from_datum(PointerGetDatum(stored));
	const PackedOptions *options = btydti_options_argument(fcinfo, 1);

	if (history.periods == 0)
		PG_RETURN_NULL();
	if (last == NULL || last->length != length ||
	    memcmp(last->history, VARDATA_ANY(stored), length) != 0 ||
	    !btydti_options_equal(&last->options, options))
	{
		BtydtiFit fit = fit_history(&history, options);
		RememberedFit *next = MemoryContextAlloc(TopMemoryContext, sizeof(RememberedFit) + length);

		*next = (RememberedFit){fit, *options, length};
		memcpy(next->history, VARDATA_ANY(stored), length);
		if (last != NULL)
			pfree(last);
		last = next;
	}
	return btydti_fit_result(fcinfo, &last->fit);
}

SQL_FUNCTION(btydti_fit_add)
{
	OrderedRows *rows = PG_ARGISNULL(0) ? NULL : (OrderedRows *) PG_GETARG_POINTER(0);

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
	const OrderedRows *rows = (OrderedRows *) PG_GETARG_POINTER(0);
	History history = history_from_datum(history_of_builder(rows->builder));
	BtydtiFit fit = fit_history(&history, &rows->options);

	return btydti_fit_result(fcinfo, &fit);
}
