/* The empirical-Bayes aggregates. */
#include "pg/dist_type.h"
#include "pg/number.h"
#include "pg/observation.h"
#include "pg/prior_state.h"

#include "math/empirical_bayes.h"

/* Squares and sums of anything smaller stay in range. */
#define MAX_UNIT_VALUE 1e100

/* False for a row with a NULL. A missing second column is 1. */
static inline bool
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

/* A unit with no trials or no exposure, its y, says nothing. */
static inline Datum
add_unit(FunctionCallInfo fcinfo, double x, double y, const DigestEntry *entries, int count)
{
	if (fabs(x) > MAX_UNIT_VALUE || y > MAX_UNIT_VALUE)
		reject(errmsg("unit (%s, %s) is beyond the limit of %g", float_text(x), float_text(y),
		              MAX_UNIT_VALUE));
	return y > 0 ? prior_state_add(fcinfo, entries, count) : unchanged_state(fcinfo);
}

static Datum
fitted_prior(FunctionCallInfo fcinfo, PriorFit *fit, const DistType *type)
{
	double prior[MAX_DIST_FIELDS];

	fit(prior_state_points(fcinfo), prior);
	return dist_result(fcinfo, type, prior);
}

SQL_FUNCTION(beta_binomial_prior_add)
{
	double successes, trials;

	if (!read_unit(fcinfo, &successes, &trials))
		return unchanged_state(fcinfo);
	require_binomial(successes, trials);

	DigestEntry entries[] = {[OF_SUCCESSES] = {DIGEST_COPIES, successes},
	                         [OF_FAILURES] = {DIGEST_COPIES, trials - successes},
	                         [OF_TRIALS] = {DIGEST_COPIES, trials}};

	return add_unit(fcinfo, successes, trials, entries, lengthof(entries));
}

SQL_FUNCTION(beta_binomial_prior_final)
{
	return fitted_prior(fcinfo, fit_beta_prior, &beta_type);
}

SQL_FUNCTION(gamma_poisson_prior_add)
{
	double count, exposure;

	if (!read_unit(fcinfo, &count, &exposure))
		return unchanged_state(fcinfo);
	require_possible_count(count, exposure);

	DigestEntry entries[] = {
	    [OF_EVENTS] = {DIGEST_COPIES, count}, [OF_EXPOSURES] = {DIGEST_TOTALS, exposure, count}};

	return add_unit(fcinfo, count, exposure, entries, lengthof(entries));
}

SQL_FUNCTION(gamma_poisson_prior_final)
{
	return fitted_prior(fcinfo, fit_gamma_prior, &gamma_type);
}

SQL_FUNCTION(normal_normal_prior_add)
{
	double estimate, standard_error;

	if (!read_unit(fcinfo, &estimate, &standard_error))
		return unchanged_state(fcinfo);
	require_finite(estimate, "estimate");
	require_known_sd(standard_error, "standard_error");
	return add_unit(fcinfo, estimate, standard_error,
	                &(DigestEntry){DIGEST_SQUARES, standard_error, estimate}, 1);
}

SQL_FUNCTION(normal_normal_prior_final)
{
	return fitted_prior(fcinfo, fit_normal_prior, &normal_type);
}
