/* gamma_gamma_prior and gamma_gamma_mean. */
#include "pg/prior_state.h"

#include "math/gamma_gamma.h"

#define MODEL_FIELDS 3

/* Within these, no product of the model's overflows or vanishes. */
#define LEAST_VALUE 1e-50
#define MOST_VALUE 1e50

/* Arguments 1 and 2. Where either is NULL, or there are no purchases, both are 0. */
static Spender
spender_arguments(FunctionCallInfo fcinfo)
{
	if (PG_ARGISNULL(1) || require_non_negative(PG_GETARG_FLOAT8(1), "purchases") == 0 ||
	    PG_ARGISNULL(2))
		return (Spender){0, 0};
	if (PG_GETARG_FLOAT8(2) <= 0)
		reject(errmsg("mean_amount (%s) must be above 0", float_text(PG_GETARG_FLOAT8(2))),
		       errhint("Leave out refunds and free orders: WHERE amount > 0."));
	return (Spender){require_within(PG_GETARG_FLOAT8(1), LEAST_VALUE, MOST_VALUE, "purchases"),
	                 require_within(PG_GETARG_FLOAT8(2), LEAST_VALUE, MOST_VALUE, "mean_amount")};
}

static Datum
model_result(FunctionCallInfo fcinfo, GammaGamma model)
{
	return composite_result_of_floats(fcinfo, (double[]){model.p, model.q, model.gamma},
	                                  MODEL_FIELDS);
}

static GammaGamma
model_of(const Datum *fields)
{
	return (GammaGamma){require_positive(DatumGetFloat8(fields[0]), "p"),
	                    require_positive(DatumGetFloat8(fields[1]), "q"),
	                    require_positive(DatumGetFloat8(fields[2]), "gamma")};
}

SQL_FUNCTION(gamma_gamma_model)
{
	return model_result(
	    fcinfo, model_of((Datum[]){PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), PG_GETARG_DATUM(2)}));
}

SQL_FUNCTION(gamma_gamma_mean)
{
	Datum fields[MODEL_FIELDS];
	bool nulls[MODEL_FIELDS];

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	composite_fields(PG_GETARG_DATUM(0), MODEL_FIELDS, MODEL_FIELDS, fields, nulls);

	GammaGamma prior = model_of(fields);
	double mean = gamma_gamma_expect(&prior, spender_arguments(fcinfo));

	if (!isfinite(mean))
		float_overflow_error();
	if (mean == 0)
		float_underflow_error();
	PG_RETURN_FLOAT8(mean);
}

SQL_FUNCTION(gamma_gamma_prior_add)
{
	Spender spender = spender_arguments(fcinfo);
	DigestEntry entries[] = {[OF_PURCHASES] = {DIGEST_COPIES, spender.purchases},
	                         [OF_TOTAL_AMOUNTS] = {DIGEST_TOTALS,
	                                               spender.purchases * spender.mean_amount,
	                                               spender.purchases}};

	return spender.purchases > 0 ? prior_state_add(fcinfo, entries, lengthof(entries))
	                             : unchanged_state(fcinfo);
}

SQL_FUNCTION(gamma_gamma_prior_final)
{
	return model_result(fcinfo, gamma_gamma_fit(prior_state_points(fcinfo)));
}
