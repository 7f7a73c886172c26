/* The hmm_options type: its defaults and its checks. */
#include "pg/hmm.h"

#define DEFAULT_MAX_ITERATIONS 1000
#define DEFAULT_TOLERANCE 1e-8
#define DEFAULT_RESTARTS 4
#define MAX_RESTARTS 10000

enum
{
	FIELD_STATES,
	FIELD_INITIAL,
	FIELD_MAX_ITERATIONS,
	FIELD_TOLERANCE,
	FIELD_ACCELERATE,
	FIELD_RESTARTS,
	FIELD_SEED,
	FIELD_SYMBOLS,
	OPTION_FIELDS
};

HmmOptions
hmm_options_for_states(int states)
{
	hmm_require_shape(states, 1);
	return (HmmOptions){.initial = {.states = states},
	                    .em = {DEFAULT_MAX_ITERATIONS, DEFAULT_TOLERANCE, true},
	                    .restarts = DEFAULT_RESTARTS};
}

static void
require_as_initial(const Datum *fields, const bool *nulls, int field, const char *name, int count)
{
	if (!nulls[field] && DatumGetInt32(fields[field]) != count)
		reject(errmsg("%s is %d, but initial has %d", name, DatumGetInt32(fields[field]), count),
		       errhint("Leave %s out when you pass initial.", name));
}

/* `initial` is that field, unpacked, or NULL. */
static HmmOptions
options_from_fields(const Datum *fields, const bool *nulls, const HmmModel *initial)
{
	if (initial == NULL && nulls[FIELD_STATES])
		reject(
		    errmsg("hmm_options needs states or initial"),
		    errhint("Write hmm_options(states => 3), or hmm_options(initial => hmm_model(...))."));

	HmmOptions options =
	    hmm_options_for_states(initial ? initial->states : DatumGetInt32(fields[FIELD_STATES]));

	if (initial)
	{
		require_as_initial(fields, nulls, FIELD_STATES, "states", initial->states);
		require_as_initial(fields, nulls, FIELD_SYMBOLS, "symbols", initial->symbols);
		options.initial = *initial;
		options.restarts = 1;
	}
	else if (!nulls[FIELD_SYMBOLS])
	{
		options.initial.symbols = DatumGetInt32(fields[FIELD_SYMBOLS]);
		hmm_require_shape(options.initial.states, options.initial.symbols);
	}
	if (!nulls[FIELD_MAX_ITERATIONS])
		options.em.max_iterations = require_between(DatumGetInt32(fields[FIELD_MAX_ITERATIONS]), 0,
		                                            PG_INT32_MAX, "max_iterations");
	if (!nulls[FIELD_TOLERANCE])
		options.em.tolerance =
		    require_probability(DatumGetFloat8(fields[FIELD_TOLERANCE]), "tolerance");
	if (!nulls[FIELD_ACCELERATE])
		options.em.accelerate = DatumGetBool(fields[FIELD_ACCELERATE]);
	if (!nulls[FIELD_RESTARTS])
		options.restarts =
		    require_between(DatumGetInt32(fields[FIELD_RESTARTS]), 1, MAX_RESTARTS, "restarts");
	if (!nulls[FIELD_SEED])
		options.seed = DatumGetInt64(fields[FIELD_SEED]);
	return options;
}

HmmOptions
hmm_options_from_datum(Datum datum)
{
	Datum fields[OPTION_FIELDS];
	bool nulls[OPTION_FIELDS];

	composite_fields(datum, OPTION_FIELDS, 0, fields, nulls);
	if (nulls[FIELD_INITIAL])
		return options_from_fields(fields, nulls, NULL);

	HmmModel initial = hmm_model_from_datum(fields[FIELD_INITIAL]);

	return options_from_fields(fields, nulls, &initial);
}

bool
hmm_options_equal(const HmmOptions *one, const HmmOptions *other)
{
	const HmmModel *a = &one->initial;
	const HmmModel *b = &other->initial;

	return a->states == b->states && a->symbols == b->symbols &&
	       (a->parameters && b->parameters
	            ? memcmp(a->parameters, b->parameters, sizeof(double) * hmm_size(a)) == 0
	            : a->parameters == b->parameters) &&
	       one->em.max_iterations == other->em.max_iterations &&
	       one->em.tolerance == other->em.tolerance && one->em.accelerate == other->em.accelerate &&
	       one->restarts == other->restarts && one->seed == other->seed;
}

SQL_FUNCTION(hmm_options)
{
	Datum fields[OPTION_FIELDS];
	bool nulls[OPTION_FIELDS];

	for (int i = 0; i < OPTION_FIELDS; i++)
	{
		fields[i] = PG_GETARG_DATUM(i);
		nulls[i] = PG_ARGISNULL(i);
	}

	HmmOptions options = options_from_fields(
	    fields, nulls,
	    nulls[FIELD_INITIAL] ? NULL : &hmm_model_argument(fcinfo, FIELD_INITIAL)->model);
	Datum complete[OPTION_FIELDS] = {[FIELD_STATES] = Int32GetDatum(options.initial.states),
	                                 [FIELD_INITIAL] = fields[FIELD_INITIAL],
	                                 [FIELD_MAX_ITERATIONS] =
	                                     Int32GetDatum(options.em.max_iterations),
	                                 [FIELD_TOLERANCE] = Float8GetDatum(options.em.tolerance),
	                                 [FIELD_ACCELERATE] = BoolGetDatum(options.em.accelerate),
	                                 [FIELD_RESTARTS] = Int32GetDatum(options.restarts),
	                                 [FIELD_SEED] = Int64GetDatum((int64) options.seed),
	                                 [FIELD_SYMBOLS] = Int32GetDatum(options.initial.symbols)};
	bool absent[OPTION_FIELDS] = {
	    [FIELD_INITIAL] = nulls[FIELD_INITIAL], [FIELD_SYMBOLS] = options.initial.symbols == 0};

	return composite_result(fcinfo, complete, absent);
}
