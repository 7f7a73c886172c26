#include "pg/population_value.h"

#include "pg/plain_array.h"

void
population_from_datum(Datum datum, Population *population, Datum *fields)
{
	bool nulls[POPULATION_FIELDS];

	composite_fields(datum, POPULATION_FIELDS, POPULATION_FIELDS, fields, nulls);

	int32 format = DatumGetInt32(fields[POPULATION_FIELD_FORMAT]);
	ArrayType *numbers = DatumGetArrayTypeP(fields[POPULATION_PARAMETERS]);

	if (format != POPULATION_FORMAT)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
		        errmsg("btydti_population has format %d, and this release reads format %d", format,
		               POPULATION_FORMAT),
		        errhint("Upgrade conjhmm, or fit the population again."));
	if (ARR_NDIM(numbers) != 1 || array_contains_nulls(numbers) ||
	    !population_unpack((double *) ARR_DATA_PTR(numbers), ARR_DIMS(numbers)[0], population))
		reject(errmsg("the parameters of this btydti_population are not valid"),
		       errhint("Pass what btydti_fit_population returned, unchanged."));
	for (int state = 0; state < BTYDTI_STATES; state++)
		require_probability(DatumGetFloat8(fields[POPULATION_P_ALIVE + state]),
		                    "a state's share of the population");
	require_finite(DatumGetFloat8(fields[POPULATION_LOG_LIKELIHOOD]), "log_likelihood");
}

Datum
population_result(FunctionCallInfo fcinfo, const PopulationFit *fit, const SilenceTotals *totals)
{
	double numbers[MAX_POPULATION_NUMBERS];
	int count = population_pack(&fit->population, numbers);
	Datum fields[POPULATION_FIELDS] = {
	    [POPULATION_FIELD_FORMAT] = Int32GetDatum(POPULATION_FORMAT),
	    [POPULATION_CUSTOMERS] = Int64GetDatum((int64) totals->customers),
	    [POPULATION_PERIODS] = Int64GetDatum((int64) totals->periods),
	    [POPULATION_PURCHASES] = Int64GetDatum((int64) totals->purchases),
	    [POPULATION_LOG_LIKELIHOOD] = Float8GetDatum(fit->log_likelihood),
	    [POPULATION_ITERATIONS] = Int32GetDatum(fit->iterations),
	    [POPULATION_CONVERGED] = BoolGetDatum(fit->converged),
	    [POPULATION_PARAMETERS] = float_array(numbers, 0, count),
	};

	for (int state = 0; state < BTYDTI_STATES; state++)
		fields[POPULATION_P_ALIVE + state] = Float8GetDatum(fit->last_state[state]);
	return composite_result(fcinfo, fields, NULL);
}
