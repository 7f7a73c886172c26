/* btydti_fit_population. */
#include "pg/btydti_options.h"
#include "pg/history.h"
#include "pg/population_value.h"

#include "utils/timestamp.h"

#define PROGRESS_INTERVAL_MS 1000

typedef struct CustomerBase
{
	PackedOptions options;
	HistorySample sample;
} CustomerBase;

SQL_FUNCTION(btydti_fit_population_add)
{
	MemoryContext memory = aggregate_context(fcinfo);
	CustomerBase *base = state_argument(fcinfo, 0);
	const PackedOptions *options = btydti_options_argument(fcinfo, 2);

	if (base == NULL)
	{
		base = MemoryContextAllocZero(memory, sizeof(CustomerBase));
		base->options = *options;
	}
	require_same_options(&base->options, options);
	if (!PG_ARGISNULL(1))
	{
		History history = history_from_datum(PG_GETARG_DATUM(1));
		MemoryContext caller = MemoryContextSwitchTo(memory);

		sample_add(&base->sample, &history);
		MemoryContextSwitchTo(caller);
	}
	PG_RETURN_POINTER(base);
}

/* As each member begins, and then once a second. */
static void
report_progress(Member member, int histories, int pass, double log_likelihood)
{
	static TimestampTz reported_at;
	static Member reported;
	TimestampTz now = GetCurrentTimestamp();

	if (pass > 1 && member == reported &&
	    !TimestampDifferenceExceeds(reported_at, now, PROGRESS_INTERVAL_MS))
		return;
	reported_at = now;
	reported = member;
	ereport(NOTICE, errmsg("fitting member %s to %d histories: pass %d, log-likelihood %.2f",
	                       member_name(member), histories, pass, log_likelihood));
}

SQL_FUNCTION(btydti_fit_population_final)
{
	const CustomerBase *base = state_argument(fcinfo, 0);
	FitOptions options = btydti_options_unpack(&base->options);

	if (base->sample.totals.periods == 0)
		PG_RETURN_NULL();

	PopulationFit fit =
	    population_fit(&base->sample, &options.btydti, options.progress ? report_progress : NULL);

	return population_result(fcinfo, &fit, &base->sample.totals);
}
