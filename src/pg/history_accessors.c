/* Reading a btydti_history from SQL. */
#include "pg/history.h"

#include "utils/date.h"

#include "pg/plain_array.h"

static History
history_argument(FunctionCallInfo fcinfo)
{
	return history_from_datum(PG_GETARG_DATUM(0));
}

/* Periods keep the integers they were built from, and otherwise count from 1. */
static int64
first_period(const History *history)
{
	return history->calendar == CALENDAR_INTEGER ? history->first_day : 1;
}

/* The purchases as an array of date or bigint, where period 1 is `first`. */
static Datum
purchase_array(const History *history, Oid type, int64 first)
{
	PurchaseList list = history_decode(history);
	ArrayType *array = array_to_fill(type, 0, list.purchases);

	for (int i = 0; i < list.purchases; i++)
		if (type == DATEOID)
			((DateADT *) ARR_DATA_PTR(array))[i] = (DateADT) (first + list.offsets[i]);
		else
			((int64 *) ARR_DATA_PTR(array))[i] = first + list.offsets[i];
	PG_RETURN_ARRAYTYPE_P(array);
}

SQL_FUNCTION(btydti_periods)
{
	PG_RETURN_INT32(history_argument(fcinfo).periods);
}

SQL_FUNCTION(btydti_purchases)
{
	PG_RETURN_INT32(history_argument(fcinfo).purchases);
}

SQL_FUNCTION(btydti_silence)
{
	History history = history_argument(fcinfo);
	int32 silence = history.periods;

	for (int i = 0; i < history.purchases; i++)
		silence -= history_next_silence(&history.silences) + 1;
	PG_RETURN_INT32(silence);
}

SQL_FUNCTION(btydti_first_day)
{
	History history = history_argument(fcinfo);

	if (history.calendar != CALENDAR_DATE)
		PG_RETURN_NULL();
	PG_RETURN_DATEADT(history.first_day);
}

SQL_FUNCTION(btydti_last_day)
{
	History history = history_argument(fcinfo);

	if (history.calendar != CALENDAR_DATE)
		PG_RETURN_NULL();
	PG_RETURN_DATEADT(history_last_day(&history));
}

SQL_FUNCTION(btydti_purchase_days)
{
	History history = history_argument(fcinfo);

	if (history.calendar != CALENDAR_DATE)
		PG_RETURN_NULL();
	return purchase_array(&history, DATEOID, history.first_day);
}

SQL_FUNCTION(btydti_first_period)
{
	History history = history_argument(fcinfo);

	PG_RETURN_INT64(first_period(&history));
}

SQL_FUNCTION(btydti_last_period)
{
	History history = history_argument(fcinfo);

	PG_RETURN_INT64(first_period(&history) + history.periods - 1);
}

SQL_FUNCTION(btydti_purchase_periods)
{
	History history = history_argument(fcinfo);

	return purchase_array(&history, INT8OID, first_period(&history));
}
