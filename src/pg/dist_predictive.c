/* Posterior predictive distributions. The arguments are the posterior, a point and a size. */
#include "pg/dist_functions.h"

#include "math/predictive.h"
#include "pg/observation.h"

/* The next observation: a count if `counts` is set, and otherwise a measurement. */
typedef struct Prediction
{
	double fields[MAX_DIST_FIELDS];
	const CountModel *counts;
	double size;
	Distribution measurement;
} Prediction;

static double
require_trials(double trials)
{
	if (!(trials >= 0 && trials <= MAX_PREDICTED_COUNT && trials == floor(trials)))
		reject(errmsg("trials (%s) must be a whole number from 0 to 2^53 - 1", float_text(trials)));
	return trials;
}

static Prediction
prediction_of(FunctionCallInfo fcinfo)
{
	Prediction next = {0};
	const DistType *type = dist_read(fcinfo, PG_GETARG_DATUM(0), next.fields);

	if (type == &beta_type)
	{
		next.counts = &beta_binomial_counts;
		next.size = require_trials(PG_GETARG_FLOAT8(2));
	}
	else if (type == &gamma_type)
	{
		next.counts = &negative_binomial_counts;
		next.size = PG_GETARG_FLOAT8(2) == 0 ? 0 : require_shape(PG_GETARG_FLOAT8(2), "exposure");
	}
	else if (type == &normal_type)
	{
		require_known_sd(PG_GETARG_FLOAT8(2), "known_sd");
		next.measurement =
		    normal_distribution(next.fields[0], hypot(next.fields[1], PG_GETARG_FLOAT8(2)));
	}
	else
		next.measurement = sample_next_distribution(next.fields);
	return next;
}

static double
point_of(FunctionCallInfo fcinfo, const Prediction *next)
{
	double x = require_number(PG_GETARG_FLOAT8(1), "x");

	if (next->counts && isfinite(x) && x > MAX_PREDICTED_COUNT)
		reject(errmsg("x (%s) must be below 2^53", float_text(x)));
	return x;
}

SQL_FUNCTION(predictive_pdf)
{
	Prediction next = prediction_of(fcinfo);
	double x = point_of(fcinfo, &next);

	PG_RETURN_FLOAT8(next.counts ? count_mass(next.counts, next.fields, x, next.size)
	                             : distribution_pdf(&next.measurement, x));
}

SQL_FUNCTION(predictive_cdf)
{
	Prediction next = prediction_of(fcinfo);
	double x = point_of(fcinfo, &next);

	PG_RETURN_FLOAT8(next.counts ? count_cdf(next.counts, next.fields, x, next.size)
	                             : distribution_cdf(&next.measurement, x));
}

SQL_FUNCTION(predictive_quantile)
{
	Prediction next = prediction_of(fcinfo);
	double prob = require_probability(PG_GETARG_FLOAT8(1), "prob");

	PG_RETURN_FLOAT8(next.counts ? count_quantile(next.counts, next.fields, prob, next.size)
	                             : distribution_quantile(&next.measurement, prob));
}

static Datum
duration_result(FunctionCallInfo fcinfo, double (*function)(const double *, double), double point)
{
	double fields[MAX_DIST_FIELDS];

	dist_read(fcinfo, PG_GETARG_DATUM(0), fields);
	PG_RETURN_FLOAT8(function(fields, point));
}

SQL_FUNCTION(predictive_duration_pdf)
{
	return duration_result(fcinfo, duration_pdf, require_number(PG_GETARG_FLOAT8(1), "x"));
}

SQL_FUNCTION(predictive_duration_cdf)
{
	return duration_result(fcinfo, duration_cdf, require_number(PG_GETARG_FLOAT8(1), "x"));
}

SQL_FUNCTION(predictive_duration_quantile)
{
	return duration_result(fcinfo, duration_quantile,
	                       require_probability(PG_GETARG_FLOAT8(1), "prob"));
}
