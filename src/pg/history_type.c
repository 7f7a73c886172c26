/* The btydti_history type: input, output and the array form. */
#include "pg/history.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/fmgrprotos.h"

#define QUOTED_BYTES 200

History
history_from_datum(Datum datum)
{
	bytea *stored = DatumGetByteaPP(datum);
	const uint8 *bytes = (const uint8 *) VARDATA_ANY(stored);

	if (bytes[0] != HISTORY_VERSION)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
		        errmsg("btydti_history has format version %d, not %d", bytes[0], HISTORY_VERSION));
	return history_view(bytes);
}

static Datum
history_to_datum(const PurchaseList *list)
{
	bytea *stored = palloc(VARHDRSZ + history_encoded_bound(list));

	SET_VARSIZE(stored, VARHDRSZ + history_encode(list, (uint8 *) VARDATA(stored)));
	return PointerGetDatum(stored);
}

char *
history_label(HistoryCalendar calendar, int64 day)
{
	char *label = palloc(HISTORY_LABEL_BYTES);

	history_format_label(calendar, day, label);
	return label;
}

static void
refuse_span(const HistoryBuilder *builder, const char *problem)
{
	over_limit(errmsg("cannot build a history from %s to %s",
	                  history_label(builder->calendar, builder->first),
	                  history_label(builder->calendar, builder->last)),
	           errdetail("%s", problem), errhint("Leave out stray days, or use longer periods."));
}

void
history_refuse(BuildOutcome outcome, const HistoryBuilder *builder)
{
	refuse_span(builder,
	            outcome == BUILD_TOO_MANY_PERIODS
	                ? psprintf("A history covers at most %d periods.", HISTORY_MAX_PERIODS)
	                : psprintf("A history holds at most %d purchases.", HISTORY_MAX_PURCHASES));
	pg_unreachable();
}

Datum
history_of_builder(const HistoryBuilder *builder)
{
	PurchaseList list;
	BuildOutcome outcome = history_builder_finish(builder, &list);
	const char *problem = history_check_span(list.calendar, list.first_day, builder->last);

	if (outcome != BUILD_OK)
		history_refuse(outcome, builder);
	if (problem)
		refuse_span(builder, problem);
	return history_to_datum(&list);
}

SQL_FUNCTION(btydti_history_in)
{
	const char *input = PG_GETARG_CSTRING(0);
	PurchaseList list;
	const char *problem = history_parse(input, &list);

	if (problem)
	{
		int quoted = pg_mbcliplen(input, strlen(input), QUOTED_BYTES);

		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
		        errmsg("invalid input syntax for type btydti_history: \"%.*s%s\"", quoted, input,
		               input[quoted] ? "..." : ""),
		        errdetail("%s", problem),
		        errhint("A history looks like [2026-01-02,2026-12-31]:{2026-01-05,2026-03-01}, "
		                "[2019,2026]:{2020} or 365:{4,59}."));
	}
	return history_to_datum(&list);
}

SQL_FUNCTION(btydti_history_out)
{
	History history = history_from_datum(PG_GETARG_DATUM(0));

	PG_RETURN_CSTRING(history_format(&history));
}

SQL_FUNCTION(btydti_history_recv)
{
	bytea *stored = DatumGetByteaP(DirectFunctionCall1(bytearecv, PG_GETARG_DATUM(0)));
	const char *problem =
	    history_check((const uint8 *) VARDATA(stored), VARSIZE(stored) - VARHDRSZ);

	if (problem)
		ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
		        errmsg("invalid binary value for type btydti_history"), errdetail("%s", problem));
	PG_RETURN_BYTEA_P(stored);
}

SQL_FUNCTION(btydti_history_of_array)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
	HistoryBuilder *builder = history_start_sequence();
	Datum purchased;
	bool is_null;

	if (ARR_NDIM(array) > 1)
		ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
		        errmsg("purchased must have one dimension, not %d", ARR_NDIM(array)));
	for (ArrayIterator periods = array_create_iterator(array, 0, NULL);
	     array_iterate(periods, &purchased, &is_null);)
	{
		CHECK_FOR_INTERRUPTS();
		history_append(&builder, !is_null && DatumGetBool(purchased));
	}
	return history_of_builder(builder);
}
