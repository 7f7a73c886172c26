#include "pg/btydti_options.h"

#include "utils/builtins.h"

#include "pg/btydti_model.h"
#include "pg/keeping.h"

enum
{
	FIELD_PRIOR,
	FIELD_DORMANCY,
	FIELD_INITIAL,
	FIELD_MAX_ITERATIONS,
	FIELD_TOLERANCE,
	FIELD_ACCELERATE,
	FIELD_PROGRESS,
	OPTION_FIELDS
};

enum
{
	FLAT_PRIOR = 1 << 0,
	DORMANCY = 1 << 1,
	HAS_INITIAL = 1 << 2,
	ACCELERATE = 1 << 3,
	PROGRESS = 1 << 4
};

static const PackedOptions defaults = {.tolerance = BTYDTI_TOLERANCE,
                                       .max_iterations = BTYDTI_MAX_ITERATIONS,
                                       .flags = DORMANCY | ACCELERATE};

FitOptions
btydti_options_unpack(const PackedOptions *packed)
{
	uint32 flags = packed->flags;
	EmOptions em = {require_between(packed->max_iterations, 0, PG_INT32_MAX, "max_iterations"),
	                require_probability(packed->tolerance, "tolerance"), (flags & ACCELERATE) != 0};

	return (FitOptions){{.flat_prior = (flags & FLAT_PRIOR) != 0,
	                     .dormancy = (flags & DORMANCY) != 0,
	                     .has_initial = (flags & HAS_INITIAL) != 0,
	                     .initial = btydti_model_validated(packed->initial),
	                     .em = em},
	                    (flags & PROGRESS) != 0};
}

static Datum
required_field(const Datum *fields, const bool *nulls, int field, const char *name)
{
	if (nulls[field])
		refuse_null(name);
	return fields[field];
}

static PackedOptions
pack_fields(const Datum *fields, const bool *nulls)
{
	PackedOptions packed = defaults;
	char *prior = TextDatumGetCString(required_field(fields, nulls, FIELD_PRIOR, "prior"));
	bool flat = strcmp(prior, "flat") == 0;

	if (!flat && strcmp(prior, "weak") != 0)
		reject(errmsg("prior ('%s') must be 'weak' or 'flat'", prior));
	packed.flags =
	    FLAT_PRIOR * flat | HAS_INITIAL * !nulls[FIELD_INITIAL] |
	    DORMANCY * DatumGetBool(required_field(fields, nulls, FIELD_DORMANCY, "dormancy")) |
	    ACCELERATE * DatumGetBool(required_field(fields, nulls, FIELD_ACCELERATE, "accelerate")) |
	    PROGRESS * DatumGetBool(required_field(fields, nulls, FIELD_PROGRESS, "progress"));
	if (!nulls[FIELD_INITIAL])
		packed.initial = btydti_model_from_datum(fields[FIELD_INITIAL]);
	if (!nulls[FIELD_MAX_ITERATIONS])
		packed.max_iterations = DatumGetInt32(fields[FIELD_MAX_ITERATIONS]);
	if (!nulls[FIELD_TOLERANCE])
		packed.tolerance = DatumGetFloat8(fields[FIELD_TOLERANCE]);
	btydti_options_unpack(&packed);
	return packed;
}

/* Row after row brings the same bytes. */
typedef struct LastOptions
{
	Datum identity;
	PackedOptions packed;
} LastOptions;

const PackedOptions *
btydti_options_argument(FunctionCallInfo fcinfo, int argument)
{
	static void *slot;

	if (argument >= PG_NARGS())
		return &defaults;
	require_not_null(fcinfo, argument, "options");

	Datum identity = identity_of(PG_GETARG_DATUM(argument));
	LastOptions *last = transaction_cache(&slot, sizeof(LastOptions));

	if (!same_bytes(last->identity, identity))
	{
		Datum fields[OPTION_FIELDS];
		bool nulls[OPTION_FIELDS];

		composite_fields(identity, OPTION_FIELDS, 0, fields, nulls);

		PackedOptions packed = pack_fields(fields, nulls);

		keep_bytes(last, &last->identity, identity);
		last->packed = packed;
	}
	return &last->packed;
}

void
require_same_options(const PackedOptions *one, const PackedOptions *other)
{
	if (memcmp((const char *) one, (const char *) other, sizeof(PackedOptions)) != 0)
		reject(errmsg("options vary within a group"),
		       errhint("Pass the same options with every row of a group."));
}

SQL_FUNCTION(btydti_options)
{
	Datum fields[OPTION_FIELDS];
	bool nulls[OPTION_FIELDS];

	for (int i = 0; i < OPTION_FIELDS; i++)
	{
		fields[i] = PG_GETARG_DATUM(i);
		nulls[i] = PG_ARGISNULL(i);
	}

	PackedOptions packed = pack_fields(fields, nulls);

	fields[FIELD_MAX_ITERATIONS] = Int32GetDatum(packed.max_iterations);
	fields[FIELD_TOLERANCE] = Float8GetDatum(packed.tolerance);
	nulls[FIELD_MAX_ITERATIONS] = nulls[FIELD_TOLERANCE] = false;
	return composite_result(fcinfo, fields, nulls);
}
