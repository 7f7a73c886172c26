/* The empirical-Bayes aggregates. */
#include "pg/dist_type.h"
#include "pg/number.h"
#include "pg/observation.h"
#include "pg/unit_state.h"

#include "math/empirical_bayes.h"

/* Squares and sums of anything smaller stay in range. */
#define MAX_UNIT_VALUE 1e100

/* False for a row with a NULL. A missing second column is 1. */
static bool
read_unit(FunctionCallInfo fcinfo, double *x, double *y)
{
	Oid *type = call_cache(fcinfo, sizeof(Oid));

	if (*type == InvalidOid)
		*type = declared_type(fcinfo, 1);
	if (PG_ARGISNULL(1) || PG_ARGISNULL(PG_NARGS() - 1))
		return false;
	*x = number_value(PG_GETARG_DATUM(1), *type);
	*y = PG_NARGS() > 2 ? number_value(PG_GETARG_DATUM(2), *type) : 1;
	return true;
}

/* A unit with no trials or no exposure says nothing. */
static bool
is_informative(double x, double y)
{
	if (fabs(x) > MAX_UNIT_VALUE || y > MAX_UNIT_VALUE)
		reject(errmsg("unit (%s, %s) is beyond the limit of %g", float_text(x), float_text(y),
		              MAX_UNIT_VALUE));
	return y > 0;
}

static Datum
add_unit(FunctionCallInfo fcinfo, double x, double y)
{
	return is_informative(x, y) ? unit_state_add(fcinfo, x, y) : unit_state_skip(fcinfo);
}

static Datum
fitted_prior(FunctionCallInfo fcinfo, PriorFit *fit, const DistType *type)
{
	double prior[MAX_DIST_FIELDS];

	fit(unit_state_sorted(fcinfo), prior);
	return dist_result(fcinfo, type, prior);
}

SQL_FUNCTION(beta_binomial_prior_add)
{
	double successes, trials;

	if (!read_unit(fcinfo, &successes, &trials))
		return unit_state_skip(fcinfo);
	require_binomial(successes, trials);
	if (!is_informative(successes, trials))
		return unit_state_skip(fcinfo);

	Unit margins[] = {{MARGIN_SUCCESSES, successes, 1},
	                  {MARGIN_FAILURES, trials - successes, 1},
	                  {MARGIN_TRIALS, trials, 1}};

	return unit_state_add_all(fcinfo, margins, lengthof(margins));
}

SQL_FUNCTION(beta_binomial_prior_final)
{
	return fitted_prior(fcinfo, fit_beta_prior, &beta_type);
}

SQL_FUNCTION(gamma_poisson_prior_add)
{
	double count, exposure;

	if (!read_unit(fcinfo, &count, &exposure))
		return unit_state_skip(fcinfo);
	require_possible_count(count, exposure);
	return add_unit(fcinfo, count, exposure);
}

SQL_FUNCTION(gamma_poisson_prior_final)
{
	return fitted_prior(fcinfo, fit_gamma_prior, &gamma_type);
}

SQL_FUNCTION(normal_normal_prior_add)
{
	double estimate, standard_error;

	if (!read_unit(fcinfo, &estimate, &standard_error))
		return unit_state_skip(fcinfo);
	require_measurement(estimate, "estimate");
	require_known_sd(standard_error, "standard_error");
	return add_unit(fcinfo, estimate, standard_error);
}

SQL_FUNCTION(normal_normal_prior_final)
{
	return fitted_prior(fcinfo, fit_normal_prior, &normal_type);
}
