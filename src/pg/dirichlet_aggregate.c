/* The Dirichlet-categorical aggregates. Their state grows with the labels, so it is a hash table.
 */
#include "pg/dirichlet.h"

#include "common/hashfn.h"
#include "libpq/pqformat.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "math/evidence.h"
#include "pg/number.h"
#include "pg/observation.h"

/* The alpha of a label that no prior names. */
#define DEFAULT_ALPHA 1

typedef struct Tally
{
	text *label;
	uint32 hash;
	char status;
	int64 rows;
	Sum count;
	double prior; /* 0 if the prior does not name the label */
} Tally;

#define SH_PREFIX tallies
#define SH_ELEMENT_TYPE Tally
#define SH_KEY_TYPE text *
#define SH_KEY label
#define SH_HASH_KEY(table, key)                                                                    \
	hash_bytes((unsigned char *) VARDATA_ANY(key), VARSIZE_ANY_EXHDR(key))
#define SH_EQUAL(table, a, b) (compare_labels(a, b) == 0)
#define SH_STORE_HASH
#define SH_GET_HASH(table, entry) ((entry)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

typedef struct LabelState
{
	tallies_hash *tallies;
	DirichletFields prior; /* NULLs under the default */
	bool inexact;          /* a sum has rounded, so no row can be taken back */
} LabelState;

static void *
copy_into(MemoryContext context, const void *value)
{
	return memcpy(MemoryContextAlloc(context, VARSIZE_ANY(value)), value, VARSIZE_ANY(value));
}

static Tally *
tally_for(LabelState *state, text *label)
{
	bool found;
	Tally *tally = tallies_insert(state->tallies, label, &found);

	if (!found)
	{
		*tally = (Tally){copy_into(state->tallies->ctx, label), tally->hash, tally->status};
		require_label_count(state->tallies->members);
	}
	return tally;
}

static LabelState *
state_create(MemoryContext context, DirichletFields prior)
{
	LabelState *state = MemoryContextAllocZero(context, sizeof(LabelState));

	state->tallies = tallies_create(context, 4, NULL);
	if (prior.labels != NULL)
	{
		Dirichlet d = dirichlet_read(prior);

		state->prior =
		    (DirichletFields){copy_into(context, prior.labels), copy_into(context, prior.alpha)};
		for (int i = 0; i < d.count; i++)
			tally_for(state, d.categories[i].label)->prior = d.categories[i].alpha;
	}
	return state;
}

static bool
same_array(const ArrayType *a, const ArrayType *b)
{
	return datumIsEqual(PointerGetDatum(a), PointerGetDatum(b), false, -1);
}

/* The state in argument 0, created if need be, which must have this prior. */
static LabelState *
state_with_prior(FunctionCallInfo fcinfo, DirichletFields prior)
{
	if (PG_ARGISNULL(0))
		return state_create(aggregate_context(fcinfo), prior);

	LabelState *state = (LabelState *) PG_GETARG_POINTER(0);

	if (prior.labels != NULL && !(same_array(prior.labels, state->prior.labels) &&
	                              same_array(prior.alpha, state->prior.alpha)))
		reject(errmsg("the prior must be the same for every row of a group"),
		       errhint("Add what the prior depends on to GROUP BY."));
	return state;
}

typedef struct LabelForm
{
	bool known, has_count, has_prior;
	Oid printer; /* the output function of a label that is not text */
} LabelForm;

static const LabelForm *
form_of(FunctionCallInfo fcinfo)
{
	LabelForm *form = call_cache(fcinfo, sizeof(LabelForm));
	bool is_varlena;

	if (!form->known)
	{
		form->has_count = declared_type(fcinfo, 2) == FLOAT8OID;
		form->has_prior = PG_NARGS() > 2 + form->has_count;
		if (declared_type(fcinfo, 1) != TEXTOID)
			getTypeOutputInfo(get_fn_expr_argtype(fcinfo->flinfo, 1), &form->printer, &is_varlena);
		form->known = true;
	}
	return form;
}

static Datum
step(FunctionCallInfo fcinfo, int direction)
{
	const LabelForm *form = form_of(fcinfo);
	DirichletFields prior = {0};

	if (form->has_prior)
	{
		require_not_null(fcinfo, PG_NARGS() - 1, "the prior");
		prior = dirichlet_fields(PG_GETARG_DATUM(PG_NARGS() - 1));
	}

	LabelState *state = state_with_prior(fcinfo, prior);

	if (PG_ARGISNULL(1) || (form->has_count && PG_ARGISNULL(2)))
		PG_RETURN_POINTER(state);

	double count = form->has_count ? PG_GETARG_FLOAT8(2) : 1;

	require_amount(count, "count");

	Tally *tally = tally_for(state, form->printer ? cstring_to_text(OidOutputFunctionCall(
	                                                    form->printer, PG_GETARG_DATUM(1)))
	                                              : PG_GETARG_TEXT_PP(1));

	tally->rows += direction;
	state->inexact |= !sum_add(&tally->count, direction * count);
	if (direction < 0 && state->inexact)
		PG_RETURN_NULL();
	if (tally->rows == 0 && tally->prior == 0)
	{
		pfree(tally->label);
		tallies_delete_item(state->tallies, tally);
	}
	PG_RETURN_POINTER(state);
}

SQL_FUNCTION(labels_add)
{
	return step(fcinfo, 1);
}

SQL_FUNCTION(labels_remove)
{
	return step(fcinfo, -1);
}

static int
by_tally_label(const void *a, const void *b)
{
	return compare_labels(((const Tally *) a)->label, ((const Tally *) b)->label);
}

/* The tallies in label order, so that no result depends on the order of the rows. */
static Tally *
sorted_tallies(const LabelState *state)
{
	Tally *sorted = palloc(state->tallies->members * sizeof(Tally));
	tallies_iterator iterator;

	tallies_start_iterate(state->tallies, &iterator);
	for (uint32 i = 0; i < state->tallies->members; i++)
		sorted[i] = *tallies_iterate(state->tallies, &iterator);
	qsort(sorted, state->tallies->members, sizeof(Tally), by_tally_label);
	return sorted;
}

static void
absorb(LabelState *state, const Tally *other)
{
	Tally *tally = tally_for(state, other->label);

	tally->rows += other->rows;
	sum_add(&tally->count, other->count.high);
	sum_add(&tally->count, other->count.low);
}

SQL_FUNCTION(labels_combine)
{
	if (PG_ARGISNULL(1))
	{
		fcinfo->isnull = PG_ARGISNULL(0);
		return PG_GETARG_DATUM(0);
	}

	const LabelState *other = (LabelState *) PG_GETARG_POINTER(1);
	LabelState *state = state_with_prior(fcinfo, other->prior);
	const Tally *tallies = sorted_tallies(other);

	for (uint32 i = 0; i < other->tallies->members; i++)
		absorb(state, tallies + i);
	PG_RETURN_POINTER(state);
}

static void
send_varlena(StringInfo buffer, const void *value)
{
	int size = value ? VARSIZE_ANY(value) : 0;

	pq_sendint32(buffer, size);
	if (value)
		pq_sendbytes(buffer, value, size);
}

static void *
receive_varlena(StringInfo buffer)
{
	int size = (int) pq_getmsgint(buffer, 4);

	return size == 0 ? NULL : memcpy(palloc(size), pq_getmsgbytes(buffer, size), size);
}

SQL_FUNCTION(labels_serialize)
{
	const LabelState *state = (LabelState *) PG_GETARG_POINTER(0);
	const Tally *tallies = sorted_tallies(state);
	StringInfoData buffer;

	pq_begintypsend(&buffer);
	send_varlena(&buffer, state->prior.labels);
	send_varlena(&buffer, state->prior.alpha);
	for (uint32 i = 0; i < state->tallies->members; i++)
	{
		send_varlena(&buffer, tallies[i].label);
		pq_sendint64(&buffer, tallies[i].rows);
		pq_sendfloat8(&buffer, tallies[i].count.high);
		pq_sendfloat8(&buffer, tallies[i].count.low);
	}
	PG_RETURN_BYTEA_P(pq_endtypsend(&buffer));
}

/* The bytes come only from this query's own workers. */
SQL_FUNCTION(labels_deserialize)
{
	aggregate_context(fcinfo);

	bytea *bytes = PG_GETARG_BYTEA_PP(0);
	StringInfoData buffer = {.data = VARDATA_ANY(bytes), .len = VARSIZE_ANY_EXHDR(bytes)};
	DirichletFields prior = {receive_varlena(&buffer)};

	prior.alpha = receive_varlena(&buffer);

	LabelState *state = state_create(CurrentMemoryContext, prior);

	while (buffer.cursor < buffer.len)
	{
		Tally tally = {receive_varlena(&buffer)};

		tally.rows = pq_getmsgint64(&buffer);
		tally.count.high = pq_getmsgfloat8(&buffer);
		tally.count.low = pq_getmsgfloat8(&buffer);
		absorb(state, &tally);
	}
	PG_RETURN_POINTER(state);
}

static Dirichlet
posterior_of(const Tally *tallies, int count)
{
	Dirichlet d = {palloc(count * sizeof(Category)), count};

	for (int i = 0; i < count; i++)
		d.categories[i] = (Category){
		    tallies[i].label,
		    (tallies[i].prior > 0 ? tallies[i].prior : DEFAULT_ALPHA) +
		        (isfinite(tallies[i].count.high) ? sum_value(tallies[i].count) : INFINITY)};
	dirichlet_settle(d);
	return d;
}

SQL_FUNCTION(dirichlet_categorical_posterior_final)
{
	const LabelState *state = (LabelState *) PG_GETARG_POINTER(0);

	if (state->tallies->members == 0)
		PG_RETURN_NULL();
	return dirichlet_result(fcinfo,
	                        posterior_of(sorted_tallies(state), (int) state->tallies->members));
}

SQL_FUNCTION(dirichlet_categorical_log_marginal_final)
{
	const LabelState *state = (LabelState *) PG_GETARG_POINTER(0);
	const Tally *tallies = sorted_tallies(state);
	Dirichlet posterior = posterior_of(tallies, (int) state->tallies->members);
	double evidence = 0, alpha = 0, count = 0;

	for (const Tally *tally = tallies; tally < tallies + posterior.count; tally++)
	{
		if (tally->prior == 0)
			reject(errmsg("label \"%s\" is not in the prior", text_to_cstring(tally->label)),
			       errhint("A marginal likelihood needs a prior over every label."));
		evidence += log_rising(tally->prior, sum_value(tally->count));
		alpha += tally->prior;
		count += sum_value(tally->count);
	}
	PG_RETURN_FLOAT8(evidence - log_rising(alpha, count));
}
