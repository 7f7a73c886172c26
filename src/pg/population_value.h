/* btydti_population values, for the functions that take or make one. */
#ifndef CONJHMM_PG_POPULATION_VALUE_H
#define CONJHMM_PG_POPULATION_VALUE_H

#include "pg/call.h"

#include "math/population_fit.h"

typedef enum PopulationField
{
	POPULATION_FIELD_FORMAT,
	POPULATION_CUSTOMERS,
	POPULATION_PERIODS,
	POPULATION_PURCHASES,
	POPULATION_LOG_LIKELIHOOD,
	POPULATION_ITERATIONS,
	POPULATION_CONVERGED,
	POPULATION_P_ALIVE,
	POPULATION_P_DORMANT,
	POPULATION_P_DEAD,
	POPULATION_PARAMETERS,
	POPULATION_FIELDS
} PopulationField;

/* Validates it. `fields` gets all POPULATION_FIELDS. */
extern void population_from_datum(Datum datum, Population *population, Datum *fields);

extern Datum population_result(FunctionCallInfo fcinfo, const PopulationFit *fit,
                               const SilenceTotals *totals);

#endif
