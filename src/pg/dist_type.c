#include "pg/dist_type.h"

#include "utils/lsyscache.h"

#include "math/predictive.h"
#include "pg/number.h"

/* Within these, sums and ratios of shapes stay in range. */
#define MIN_SHAPE 1e-150
#define MAX_SHAPE 1e150

double
require_shape(double value, const char *name)
{
	return require_within(value, MIN_SHAPE, MAX_SHAPE, name);
}

static Distribution
beta_of(const double *fields)
{
	return beta_distribution(fields[0], fields[1]);
}

static Distribution
gamma_of(const double *fields)
{
	return gamma_distribution(fields[0], fields[1]);
}

static Distribution
normal_of(const double *fields)
{
	return normal_distribution(fields[0], fields[1]);
}

static Distribution
student_t_of(const double *fields)
{
	return student_t_distribution(fields[0], fields[1], fields[2]);
}

const DistType beta_type = {
    .name = "beta_dist",
    .distribution = beta_of,
    .count = 2,
    .fields = {{"alpha", require_shape}, {"beta", require_shape}},
};

const DistType gamma_type = {
    .name = "gamma_dist",
    .distribution = gamma_of,
    .count = 2,
    .fields = {{"shape", require_shape}, {"scale", require_positive}},
};

const DistType normal_type = {
    .name = "normal_dist",
    .distribution = normal_of,
    .count = 2,
    .fields = {{"mean", require_finite}, {"sd", require_non_negative}},
};

const DistType student_t_type = {
    .name = "student_t_dist",
    .distribution = student_t_of,
    .count = 3,
    .fields = {{"df", require_shape}, {"location", require_finite}, {"scale", require_positive}},
};

const DistType normal_inverse_gamma_type = {
    .name = "normal_inverse_gamma_dist",
    .distribution = sample_mean_distribution,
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

static const DistType *
declared_dist_type(FunctionCallInfo fcinfo)
{
	static const DistType *const types[] = {&beta_type, &gamma_type, &normal_type, &student_t_type,
	                                        &normal_inverse_gamma_type};
	const char *name = get_rel_name(get_typ_typrelid(declared_type(fcinfo, 0)));

	for (size_t i = 0; name != NULL && i < lengthof(types); i++)
		if (strcmp(name, types[i]->name) == 0)
			return types[i];
	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
	        errmsg("the argument's type is not a distribution"));
}

const DistType *
dist_read(FunctionCallInfo fcinfo, Datum composite, double *fields)
{
	const DistType **type = call_cache(fcinfo, sizeof(DistType *));

	if (*type == NULL)
		*type = declared_dist_type(fcinfo);
	dist_fields((*type)->count, composite, fields);
	dist_check(*type, fields);
	return *type;
}

Distribution
dist_value(FunctionCallInfo fcinfo, Datum composite)
{
	double fields[MAX_DIST_FIELDS];

	return dist_read(fcinfo, composite, fields)->distribution(fields);
}

Datum
dist_result(FunctionCallInfo fcinfo, const DistType *type, const double *fields)
{
	dist_check(type, fields);
	return composite_result_of_floats(fcinfo, fields, type->count);
}

void
dist_fields(int count, Datum composite, double *fields)
{
	const void *bytes = dist_bytes(count, composite);
	Datum values[MAX_DIST_FIELDS];
	bool nulls[MAX_DIST_FIELDS];

	if (bytes != NULL)
	{
		memcpy(fields, bytes, count * sizeof(double));
		return;
	}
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
