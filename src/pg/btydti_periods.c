/* The functions that give a row for each period: decoding and simulation. */
#include "pg/customer.h"
#include "pg/history.h"

#include "utils/builtins.h"
#include "utils/date.h"

#include "math/btydti_decode.h"
#include "math/btydti_simulate.h"

#define MAX_DECODED_PERIODS 2000000
#define MAX_SIMULATED_ROWS 1000000000

static void
name_states(Datum *names)
{
	names[STATE_ALIVE] = CStringGetTextDatum("alive");
	names[STATE_DORMANT] = CStringGetTextDatum("dormant");
	names[STATE_DEAD] = CStringGetTextDatum("dead");
}

FOR_BOTH_KINDS(SQL_FUNCTION, btydti_decode)
{
	History history = history_from_datum(PG_GETARG_DATUM(1));
	Customer customer;
	Datum names[BTYDTI_STATES];

	if (history.periods > MAX_DECODED_PERIODS)
		over_limit(errmsg("a history of %d periods is past the limit of %d for decoding",
		                  history.periods, MAX_DECODED_PERIODS),
		           errhint("Use longer periods, or btydti_score for the last period's state."));
	customer_assess(&customer, kind, PG_GETARG_DATUM(0), &history);

	BtydtiParameters typical = belief_mean(&customer.belief);
	PurchaseList list = history_decode(&history);
	double(*smoothed)[BTYDTI_STATES] = palloc(history.periods * sizeof(*smoothed));
	bool *purchased = palloc0(history.periods);
	uint8 *path = palloc(history.periods);
	bool nulls[8] = {
	    [1] = history.calendar != CALENDAR_DATE, [7] = history.calendar != CALENDAR_INTEGER};

	for (int32 i = 0; i < list.purchases; i++)
		purchased[list.offsets[i]] = true;
	btydti_smooth(&customer.belief, &history, smoothed);
	btydti_viterbi(&typical, purchased, history.periods, path);

	name_states(names);
	InitMaterializedSRF(fcinfo, 0);
	for (int32 t = 0; t < history.periods; t++)
		emit_row(fcinfo,
		         (Datum[]){Int32GetDatum(t + 1), DateADTGetDatum((DateADT) (history.first_day + t)),
		                   BoolGetDatum(purchased[t]), Float8GetDatum(smoothed[t][STATE_ALIVE]),
		                   Float8GetDatum(smoothed[t][STATE_DORMANT]),
		                   Float8GetDatum(smoothed[t][STATE_DEAD]), names[path[t]],
		                   Int64GetDatum(history.first_day + t)},
		         nulls);
	return (Datum) 0;
}

FOR_BOTH_KINDS(SQL_FUNCTION, btydti_simulate)
{
	int64 customers = require_between(PG_GETARG_INT64(1), 0, MAX_SIMULATED_ROWS, "customers");
	int64 periods = require_between(PG_GETARG_INT64(2), 0, MAX_SIMULATED_ROWS, "periods");
	Customer newcomer;
	Datum names[BTYDTI_STATES];

	if (customers * periods > MAX_SIMULATED_ROWS)
		over_limit(errmsg("%d customers of %d periods are past the limit of %d rows",
		                  (int) customers, (int) periods, MAX_SIMULATED_ROWS),
		           errhint("Simulate in batches, each with a seed of its own."));
	customer_assess(&newcomer, kind, PG_GETARG_DATUM(0), &(History){0});

	name_states(names);
	InitMaterializedSRF(fcinfo, 0);
	for (int32 number = 1; periods > 0 && number <= customers; number++)
	{
		SimulatedCustomer customer =
		    simulate_customer(&newcomer.belief, PG_GETARG_INT64(3), number);

		for (int32 period = 1; period <= periods; period++)
		{
			Datum state = names[customer.state];

			emit_row(fcinfo,
			         (Datum[]){Int32GetDatum(number), Int32GetDatum(period),
			                   BoolGetDatum(simulate_period(&customer)), state},
			         NULL);
		}
	}
	return (Datum) 0;
}
