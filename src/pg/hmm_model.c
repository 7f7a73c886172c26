/* The hmm_model type: building, checking and unpacking it. */
#include "pg/hmm.h"

#include <math.h>

#include "pg/btydti_model.h"
#include "pg/plain_array.h"

/* Lets through a distribution that was rounded to real, or to six decimals. */
#define SUM_TOLERANCE 1e-5

enum
{
	FIELD_START,
	FIELD_TRANSITION,
	FIELD_EMISSION,
	FIELD_LOG_LIKELIHOOD,
	FIELD_ITERATIONS,
	FIELD_CONVERGED,
	FIELD_OBSERVATIONS,
	FIELD_FREE_PARAMETERS,
	MODEL_FIELDS
};

void
hmm_require_shape(int states, int symbols)
{
	require_between(states, 1, HMM_MAX_STATES, "states");
	require_between(symbols, 1, HMM_MAX_SYMBOLS, "symbols");
	if (states * symbols > HMM_MAX_EMISSIONS)
		over_limit(errmsg("%d states times %d symbols is above the limit of %d", states, symbols,
		                  HMM_MAX_EMISSIONS),
		           errhint("Use fewer states, or merge rare symbols."));
}

static ArrayType *
array_of(Datum datum, const char *name, int dimensions)
{
	ArrayType *array = DatumGetArrayTypeP(datum);

	if (ARR_NDIM(array) != dimensions)
		reject(errmsg("%s must be a %d-dimensional array, not %d-dimensional", name, dimensions,
		              ARR_NDIM(array)),
		       errhint("start is a vector; transition and emission have a row for each state."));
	if (array_contains_nulls(array))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
		        errmsg("%s must not contain NULL", name));
	return array;
}

static void
read_distributions(ArrayType *array, const char *name, int rows, int columns, double *into)
{
	const double *values = (const double *) ARR_DATA_PTR(array);
	bool matrix = ARR_NDIM(array) == 2;

	if (matrix && (ARR_DIMS(array)[0] != rows || ARR_DIMS(array)[1] != columns))
		reject(errmsg("%s is %d by %d, but start has %d states", name, ARR_DIMS(array)[0],
		              ARR_DIMS(array)[1], rows),
		       errhint("transition is states by states, and emission is states by symbols."));
	for (int row = 0; row < rows; row++)
	{
		double total = 0;

		for (int column = 0; column < columns; column++)
			total += *into++ = require_probability(*values++, name);
		if (fabs(total - 1) > SUM_TOLERANCE)
			reject(errmsg("%s sums to %s, not 1",
			              matrix ? psprintf("%s row %d", name, row + 1) : name, float_text(total)));
	}
}

static HmmModel
model_from_arrays(const Datum *fields)
{
	ArrayType *start = array_of(fields[FIELD_START], "start", 1);
	ArrayType *transition = array_of(fields[FIELD_TRANSITION], "transition", 2);
	ArrayType *emission = array_of(fields[FIELD_EMISSION], "emission", 2);
	int states = ARR_DIMS(start)[0];
	int symbols = ARR_DIMS(emission)[1];

	hmm_require_shape(states, symbols);

	HmmModel model = hmm_model_zeroed(states, symbols);

	read_distributions(start, "start", 1, states, model.parameters);
	read_distributions(transition, "transition", states, states, hmm_transition_row(&model, 0));
	read_distributions(emission, "emission", states, symbols, hmm_emission_row(&model, 0));
	return model;
}

HmmModel
hmm_model_from_datum(Datum datum)
{
	Datum fields[MODEL_FIELDS];
	bool nulls[MODEL_FIELDS];

	composite_fields(datum, MODEL_FIELDS, FIELD_EMISSION + 1, fields, nulls);

	HmmModel model = model_from_arrays(fields);

	hmm_normalise(&model, &model);
	return model;
}

Datum
hmm_model_result(FunctionCallInfo fcinfo, const HmmModel *model, int free_parameters,
                 const EmResult *fit, int64 observations)
{
	int states = model->states;
	Datum fields[MODEL_FIELDS] = {
	    [FIELD_START] = float_array(model->parameters, 0, states),
	    [FIELD_TRANSITION] = float_array(hmm_transition_row(model, 0), states, states),
	    [FIELD_EMISSION] = float_array(hmm_emission_row(model, 0), states, model->symbols),
	    [FIELD_FREE_PARAMETERS] = Int32GetDatum(free_parameters)};
	bool nulls[MODEL_FIELDS] = {0};

	if (fit)
	{
		fields[FIELD_LOG_LIKELIHOOD] = Float8GetDatum(fit->objective);
		fields[FIELD_ITERATIONS] = Int32GetDatum(fit->iterations);
		fields[FIELD_CONVERGED] = BoolGetDatum(fit->converged);
		fields[FIELD_OBSERVATIONS] = Int64GetDatum(observations);
	}
	for (int field = FIELD_LOG_LIKELIHOOD; field <= FIELD_OBSERVATIONS; field++)
		nulls[field] = fit == NULL;
	return composite_result(fcinfo, fields, nulls);
}

SQL_FUNCTION(hmm_model)
{
	Datum fields[] = {PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), PG_GETARG_DATUM(2)};
	HmmModel model = model_from_arrays(fields);

	return hmm_model_result(fcinfo, &model, hmm_free_parameters(&model), NULL, 0);
}

/* States are alive, dormant and dead. Symbols are no purchase and a purchase. */
SQL_FUNCTION(hmm_model_from_btydti)
{
	BtydtiParameters from = btydti_model_from_datum(PG_GETARG_DATUM(0));
	/* clang-format off */
	double parameters[] = {
		from.pi, 1 - from.pi, 0,

		btydti_stay_alive(&from), from.s1, from.s2,
		from.r, 1 - from.r, 0,
		0, 0, 1,

		1 - from.p, from.p,
		1, 0,
		1, 0};
	/* clang-format on */
	HmmModel model = {BTYDTI_STATES, 2, parameters};

	return hmm_model_result(fcinfo, &model, hmm_free_parameters(&model), NULL, 0);
}

static double
information_criterion(Datum fit, bool bayesian)
{
	Datum fields[MODEL_FIELDS];
	bool nulls[MODEL_FIELDS];

	composite_fields(fit, MODEL_FIELDS, FIELD_EMISSION + 1, fields, nulls);
	model_from_arrays(fields);
	if (nulls[FIELD_LOG_LIKELIHOOD] || nulls[FIELD_OBSERVATIONS] || nulls[FIELD_FREE_PARAMETERS])
		reject(errmsg("this model did not come from a fit"),
		       errhint("Fit with hmm_options(initial => model, max_iterations => 0) to score it as "
		               "it is."));

	double log_likelihood =
	    require_finite(DatumGetFloat8(fields[FIELD_LOG_LIKELIHOOD]), "log_likelihood");
	double observations =
	    require_positive((double) DatumGetInt64(fields[FIELD_OBSERVATIONS]), "observations");
	double parameters =
	    require_non_negative(DatumGetInt32(fields[FIELD_FREE_PARAMETERS]), "free_parameters");

	return parameters * (bayesian ? log(observations) : 2) - 2 * log_likelihood;
}

SQL_FUNCTION(hmm_aic)
{
	PG_RETURN_FLOAT8(information_criterion(PG_GETARG_DATUM(0), false));
}

SQL_FUNCTION(hmm_bic)
{
	PG_RETURN_FLOAT8(information_criterion(PG_GETARG_DATUM(0), true));
}
