/* Functions of one distribution. Each serves every family. */
#include "pg/dist_functions.h"
#include "pg/keeping.h"

#include "utils/builtins.h"

SQL_FUNCTION(dist_mean)
{
	Distribution d = dist_value(fcinfo, PG_GETARG_DATUM(0));
	double mean = d.family->mean(&d);

	if (isnan(mean))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(mean);
}

SQL_FUNCTION(dist_sd)
{
	Distribution d = dist_value(fcinfo, PG_GETARG_DATUM(0));

	PG_RETURN_FLOAT8(d.family->sd(&d));
}

SQL_FUNCTION(dist_mode)
{
	Distribution d = dist_value(fcinfo, PG_GETARG_DATUM(0));

	PG_RETURN_FLOAT8(d.family->mode(&d));
}

SQL_FUNCTION(dist_pdf)
{
	Distribution d = dist_value(fcinfo, PG_GETARG_DATUM(0));

	PG_RETURN_FLOAT8(distribution_pdf(&d, require_number(PG_GETARG_FLOAT8(1), "x")));
}

SQL_FUNCTION(dist_cdf)
{
	Distribution d = dist_value(fcinfo, PG_GETARG_DATUM(0));

	PG_RETURN_FLOAT8(distribution_cdf(&d, require_number(PG_GETARG_FLOAT8(1), "x")));
}

SQL_FUNCTION(dist_quantile)
{
	Distribution d = dist_value(fcinfo, PG_GETARG_DATUM(0));

	PG_RETURN_FLOAT8(distribution_quantile(&d, require_probability(PG_GETARG_FLOAT8(1), "prob")));
}

SQL_FUNCTION(dist_sample)
{
	Distribution d = dist_value(fcinfo, PG_GETARG_DATUM(0));

	PG_RETURN_FLOAT8(distribution_quantile(&d, session_uniform(fcinfo)));
}

COMPOSITE_FUNCTION(credible_interval)
{
	Distribution d = dist_value(fcinfo, PG_GETARG_DATUM(0));
	double level = require_level(PG_GETARG_FLOAT8(1));
	const char *method = text_to_cstring(PG_GETARG_TEXT_PP(2));
	bool shortest = strcmp(method, "hdi") == 0;

	if (!shortest && strcmp(method, "equal_tailed") != 0)
		reject(errmsg("method (\"%s\") must be 'equal_tailed' or 'hdi'", method));

	Bounds interval = (shortest ? highest_density_interval : equal_tailed_interval)(&d, level);

	return interval_result(fcinfo, interval);
}

SQL_FUNCTION(mean_marginal)
{
	Distribution d = dist_value(fcinfo, PG_GETARG_DATUM(0));

	return dist_result(fcinfo, &student_t_type, (double[]){d.df, d.location, d.scale});
}

SQL_FUNCTION(precision_marginal)
{
	double fields[MAX_DIST_FIELDS];

	dist_read(fcinfo, PG_GETARG_DATUM(0), fields);
	return dist_result(fcinfo, &gamma_type, (double[]){fields[2], 1 / fields[3]});
}
