/* Predictive intervals for one customer's purchases, and for a group's total. */
#include "pg/customer.h"
#include "pg/history.h"
#include "pg/keeping.h"

#include <math.h>

#include "utils/memutils.h"

#include "math/purchase_total.h"

/* Nearer to 1, the tails would be lost in rounding. */
#define MAX_LEVEL 0.999999
#define DEFAULT_LEVEL 0.9

typedef struct Total
{
	int32 horizon;
	double level;
	double mean;
	double variance; /* given the model */
	Population *population;
	HistorySample customers;
} Total;

static double
require_level(double level)
{
	if (!(level > 0 && level <= MAX_LEVEL))
		reject(errmsg("level (%s) must be above 0 and at most %g", float_text(level), MAX_LEVEL),
		       errhint("A 90%% interval has level 0.9."));
	return level;
}

typedef struct LastCounts
{
	BtydtiParameters model;
	int32 horizon;
	PurchaseCounts *counts;
} LastCounts;

static PurchaseCounts *
counts_of_model(FunctionCallInfo fcinfo, const BtydtiParameters *model, int32 horizon)
{
	LastCounts *last = call_cache(fcinfo, sizeof(LastCounts));

	if (last->counts == NULL || last->horizon != horizon || !same_model(&last->model, model))
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		PurchaseCounts *stale = last->counts;

		*last = (LastCounts){*model, horizon, purchase_counts_new(1, horizon)};
		if (stale)
			purchase_counts_free(stale);
		MemoryContextSwitchTo(caller);
	}
	return last->counts;
}

FOR_BOTH_KINDS(COMPOSITE_FUNCTION, btydti_purchase_interval)
{
	History history = history_from_datum(PG_GETARG_DATUM(1));
	int32 horizon = require_horizon(PG_GETARG_INT64(2));
	double level = require_level(PG_GETARG_FLOAT8(3));
	Customer customer;
	int ends[2];

	customer_assess(&customer, kind, PG_GETARG_DATUM(0), &history);

	PurchaseCounts *counts = customer.prepared ? prepared_counts(customer.prepared, horizon)
	                                           : counts_of_model(fcinfo, &customer.model, horizon);
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(counts));
	bool within = purchase_interval(counts, &customer.belief, level, ends);

	MemoryContextSwitchTo(caller);
	if (!within)
		over_limit(errmsg("over a horizon of %d the interval ends above the limit of %d purchases",
		                  horizon, MAX_INTERVAL_PURCHASES),
		           errhint("Shorten the horizon, or use btydti_total_purchases."));
	return composite_result(fcinfo, (Datum[]){Int32GetDatum(ends[0]), Int32GetDatum(ends[1])},
	                        NULL);
}

/* Customers of one population share its errors, so a total can have only one. */
static void
add_to_population(Total *total, const Population *population, const History *history)
{
	if (total->population == NULL)
		total->population = memcpy(palloc(sizeof(Population)), population, sizeof(Population));
	if (memcmp((const char *) total->population, (const char *) population, sizeof(Population)) !=
	    0)
		reject(errmsg("the population varies within a group"),
		       errhint("Group by what the populations were fitted by."));
	sample_add(&total->customers, history);
}

FOR_BOTH_KINDS(SQL_FUNCTION, btydti_total_purchases_add)
{
	MemoryContext memory = aggregate_context(fcinfo);
	Total *total = state_argument(fcinfo, 0);

	require_not_null(fcinfo, 3, "horizon");
	if (PG_NARGS() > 4)
		require_not_null(fcinfo, 4, "level");

	int32 horizon = require_horizon(PG_GETARG_INT64(3));
	double level = PG_NARGS() > 4 ? require_level(PG_GETARG_FLOAT8(4)) : DEFAULT_LEVEL;

	if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
		return unchanged_state(fcinfo);
	if (total == NULL)
	{
		total = MemoryContextAlloc(memory, sizeof(Total));
		*total = (Total){horizon, level};
	}
	if (horizon != total->horizon || level != total->level)
		reject(errmsg("horizon and level vary within a group: (%d, %s) and (%d, %s)",
		              total->horizon, float_text(total->level), horizon, float_text(level)));

	History history = history_from_datum(PG_GETARG_DATUM(2));
	Customer customer;

	customer_assess(&customer, kind, PG_GETARG_DATUM(1), &history);

	double mean = customer_expect(&customer, (Question){DISCOUNTED_PURCHASES, horizon});
	double pairs = customer_expect(&customer, (Question){PURCHASE_PAIRS, horizon});

	total->mean += mean;
	total->variance += fmax(2 * pairs + mean - mean * mean, 0);
	if (kind == POPULATION)
	{
		MemoryContext caller = MemoryContextSwitchTo(memory);

		add_to_population(total, prepared_population(customer.prepared), &history);
		MemoryContextSwitchTo(caller);
	}
	PG_RETURN_POINTER(total);
}

SQL_FUNCTION(btydti_total_purchases_final)
{
	const Total *total = state_argument(fcinfo, 0);
	double variance = total->variance;

	if (total->population)
		variance += estimation_variance(total->population, &total->customers, total->horizon);

	double fields[4] = {total->mean, sqrt(variance)};

	total_interval(total->mean, variance, total->level, fields + 2);
	return composite_result_of_floats(fcinfo, fields, lengthof(fields));
}
