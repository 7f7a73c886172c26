#include "pg/btydti_model.h"

#include <math.h>

/* What probabilities that should sum to 1 may lose by being printed with fewer digits. */
#define SUM_TOLERANCE 1e-6

enum
{
	FIELD_PI,
	FIELD_P,
	FIELD_S1,
	FIELD_S2,
	FIELD_R,
	FIELD_LOG_LIKELIHOOD,
	FIELD_ITERATIONS,
	FIELD_CONVERGED,
	FIELD_PERIODS,
	FIELD_PURCHASES,
	FIELD_P_ALIVE,
	FIELD_P_DORMANT,
	FIELD_P_DEAD,
	MODEL_FIELDS,
	PARAMETER_FIELDS = FIELD_LOG_LIKELIHOOD
};

BtydtiParameters
btydti_model_validated(BtydtiParameters model)
{
	require_probability(model.pi, "pi");
	require_probability(model.p, "p");
	require_probability(model.s1, "s1");
	require_probability(model.s2, "s2");
	require_probability(model.r, "r");
	if (model.s1 + model.s2 > 1 + SUM_TOLERANCE)
		reject(errmsg("s1 (%s) plus s2 (%s) must be at most 1", float_text(model.s1),
		              float_text(model.s2)),
		       errdetail("They are the chances of falling dormant and of dying in one period."));
	if (model.s1 + model.s2 > 1)
		model.s2 = 1 - model.s1;
	return model;
}

static BtydtiParameters
parameters_of(const Datum *fields)
{
	return btydti_model_validated(
	    (BtydtiParameters){DatumGetFloat8(fields[FIELD_PI]), DatumGetFloat8(fields[FIELD_P]),
	                       DatumGetFloat8(fields[FIELD_S1]), DatumGetFloat8(fields[FIELD_S2]),
	                       DatumGetFloat8(fields[FIELD_R])});
}

static void
set_parameters(Datum *fields, BtydtiParameters model)
{
	fields[FIELD_PI] = Float8GetDatum(model.pi);
	fields[FIELD_P] = Float8GetDatum(model.p);
	fields[FIELD_S1] = Float8GetDatum(model.s1);
	fields[FIELD_S2] = Float8GetDatum(model.s2);
	fields[FIELD_R] = Float8GetDatum(model.r);
}

BtydtiParameters
btydti_model_from_datum(Datum datum)
{
	Datum fields[MODEL_FIELDS];
	bool nulls[MODEL_FIELDS];

	composite_fields(datum, MODEL_FIELDS, PARAMETER_FIELDS, fields, nulls);
	return parameters_of(fields);
}

void
btydti_model_last_state(Datum datum, double state[BTYDTI_STATES])
{
	static const char *const names[BTYDTI_STATES] = {"p_alive", "p_dormant", "p_dead"};
	Datum fields[MODEL_FIELDS];
	bool nulls[MODEL_FIELDS];
	double total = 0;

	composite_fields(datum, MODEL_FIELDS, PARAMETER_FIELDS, fields, nulls);
	for (int i = 0; i < BTYDTI_STATES; i++)
	{
		if (nulls[FIELD_P_ALIVE + i])
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
			        errmsg("this model has no last state: its %s is NULL", names[i]),
			        errhint("Pass a history as well, or a model that btydti_fit returned."));
		state[i] = require_probability(DatumGetFloat8(fields[FIELD_P_ALIVE + i]), names[i]);
		total += state[i];
	}
	if (fabs(total - 1) > SUM_TOLERANCE)
		reject(errmsg("p_alive, p_dormant and p_dead sum to %s, not 1", float_text(total)));
	for (int i = 0; i < BTYDTI_STATES; i++)
		state[i] /= total;
}

Datum
btydti_fit_result(FunctionCallInfo fcinfo, const BtydtiFit *fit)
{
	Datum fields[MODEL_FIELDS];

	if (!isfinite(fit->log_likelihood))
		reject(errmsg("the data are impossible under the initial model"),
		       errdetail("Baum-Welch never moves a probability away from 0 or 1."),
		       errhint("Start from probabilities between the two, or leave out initial."));
	set_parameters(fields, fit->model);
	fields[FIELD_LOG_LIKELIHOOD] = Float8GetDatum(fit->log_likelihood);
	fields[FIELD_ITERATIONS] = Int32GetDatum(fit->iterations);
	fields[FIELD_CONVERGED] = BoolGetDatum(fit->converged);
	fields[FIELD_PERIODS] = Int64GetDatum((int64) fit->totals.periods);
	fields[FIELD_PURCHASES] = Int64GetDatum((int64) fit->totals.purchases);
	for (int i = 0; i < BTYDTI_STATES; i++)
		fields[FIELD_P_ALIVE + i] = Float8GetDatum(fit->last_state[i]);
	return composite_result(fcinfo, fields, NULL);
}

SQL_FUNCTION(btydti_model)
{
	Datum fields[MODEL_FIELDS] = {0};
	bool nulls[MODEL_FIELDS];

	for (int i = 0; i < MODEL_FIELDS; i++)
	{
		nulls[i] = i >= PARAMETER_FIELDS;
		if (!nulls[i])
			fields[i] = PG_GETARG_DATUM(i);
	}
	set_parameters(fields, parameters_of(fields));
	return composite_result(fcinfo, fields, nulls);
}
