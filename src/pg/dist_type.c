#include "pg/dist_type.h"

/* Within these, sums and ratios of shapes stay in range. */
#define MIN_SHAPE 1e-150
#define MAX_SHAPE 1e150

double
require_shape(double value, const char *name)
{
	if (require_positive(value, name) < MIN_SHAPE || value > MAX_SHAPE)
		reject(errmsg("%s (%s) must be between %g and %g", name, float_text(value), MIN_SHAPE,
		              MAX_SHAPE));
	return value;
}

const DistType beta_type = {
    .name = "beta_dist",
    .count = 2,
    .fields = {{"alpha", require_shape}, {"beta", require_shape}},
};

const DistType gamma_type = {
    .name = "gamma_dist",
    .count = 2,
    .fields = {{"shape", require_shape}, {"scale", require_positive}},
};

const DistType normal_type = {
    .name = "normal_dist",
    .count = 2,
    .fields = {{"mean", require_finite}, {"sd", require_non_negative}},
};

const DistType student_t_type = {
    .name = "student_t_dist",
    .count = 3,
    .fields = {{"df", require_shape}, {"location", require_finite}, {"scale", require_positive}},
};

const DistType normal_inverse_gamma_type = {
    .name = "normal_inverse_gamma_dist",
    .count = 4,
    .fields = {{"mean", require_finite},
               {"weight", require_shape},
               {"shape", require_shape},
               {"scale", require_positive}},
};

void
dist_check(const DistType *type, const double *fields)
{
	for (int i = 0; i < type->count; i++)
		type->fields[i].check(fields[i], type->fields[i].name);
}

Datum
dist_result(FunctionCallInfo fcinfo, const DistType *type, const double *fields)
{
	dist_check(type, fields);
	return composite_result_of_floats(fcinfo, fields, type->count);
}

void
dist_deform(int count, Datum composite, double *fields)
{
	Datum values[MAX_DIST_FIELDS];
	bool nulls[MAX_DIST_FIELDS];

	composite_fields(composite, count, count, values, nulls);
	for (int i = 0; i < count; i++)
		fields[i] = DatumGetFloat8(values[i]);
}

static Datum
construct(FunctionCallInfo fcinfo, const DistType *type)
{
	double fields[MAX_DIST_FIELDS];

	for (int i = 0; i < type->count; i++)
		fields[i] = PG_GETARG_FLOAT8(i);
	return dist_result(fcinfo, type, fields);
}

SQL_FUNCTION(beta_dist)
{
	return construct(fcinfo, &beta_type);
}

SQL_FUNCTION(normal_dist)
{
	return construct(fcinfo, &normal_type);
}

SQL_FUNCTION(student_t_dist)
{
	return construct(fcinfo, &student_t_type);
}

SQL_FUNCTION(normal_inverse_gamma_dist)
{
	return construct(fcinfo, &normal_inverse_gamma_type);
}

SQL_FUNCTION(gamma_dist)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	if (PG_ARGISNULL(1) == PG_ARGISNULL(2))
		reject(errmsg("gamma_dist needs a scale or a rate, and not both"),
		       errhint("Write gamma_dist(3, 0.5) or gamma_dist(shape => 3, rate => 2)."));

	double scale =
	    PG_ARGISNULL(2) ? PG_GETARG_FLOAT8(1) : 1 / require_positive(PG_GETARG_FLOAT8(2), "rate");

	return dist_result(fcinfo, &gamma_type, (double[]){PG_GETARG_FLOAT8(0), scale});
}
