#include "pg/label_state.h"

#include "common/hashfn.h"
#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "pg/keeping.h"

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

struct LabelState
{
	tallies_hash *tallies;
	int prior_labels;
	Datum last_prior; /* as the latest row spelled it */
	bool inexact;     /* a sum has rounded, so no row can be taken back */
};

static LabelState *
state_create(MemoryContext context)
{
	LabelState *state = MemoryContextAllocZero(context, sizeof(LabelState));

	state->tallies = tallies_create(context, 4, NULL);
	return state;
}

static Tally *
tally_for(LabelState *state, text *label)
{
	bool found;
	Tally *tally = tallies_insert(state->tallies, label, &found);

	if (!found)
	{
		Datum copy = 0;

		keep_bytes(state, &copy, PointerGetDatum(label));
		*tally = (Tally){(text *) DatumGetPointer(copy), tally->hash, tally->status};
		require_label_count(state->tallies->members);
	}
	return tally;
}

static LabelState *
state_with_prior(FunctionCallInfo fcinfo, Dirichlet prior)
{
	LabelState *state = state_argument(fcinfo, 0);
	bool is_new = state == NULL;

	if (is_new)
	{
		state = state_create(aggregate_context(fcinfo));
		state->prior_labels = prior.count;
	}

	bool same = state->prior_labels == prior.count;

	for (int i = 0; same && i < prior.count; i++)
	{
		Tally *tally = tally_for(state, prior.categories[i].label);

		if (is_new)
			tally->sums.prior = prior.categories[i].alpha;
		same = tally->sums.prior == prior.categories[i].alpha;
	}
	if (!same)
		reject(errmsg("the prior must be the same for every row of a group"),
		       errhint("Add what the prior depends on to GROUP BY."));
	return state;
}

LabelState *
label_state(FunctionCallInfo fcinfo, Datum prior)
{
	LabelState *state = state_argument(fcinfo, 0);

	if (prior == 0)
		return state ? state : state_create(aggregate_context(fcinfo));
	prior = identity_of(prior);
	if (state == NULL || !same_bytes(state->last_prior, prior))
	{
		state = state_with_prior(fcinfo, dirichlet_from_datum(prior));
		keep_bytes(state, &state->last_prior, prior);
	}
	return state;
}

bool
label_state_count(LabelState *state, text *label, double count, int direction)
{
	Tally *tally = tally_for(state, label);

	tally->sums.rows += direction;
	state->inexact |= !sum_add(&tally->sums.count, direction * count);
	if (tally->sums.rows == 0 && tally->sums.prior == 0)
	{
		pfree(tally->label);
		tallies_delete_item(state->tallies, tally);
	}
	return direction > 0 || !state->inexact;
}

static int
by_tally_label(const void *a, const void *b)
{
	return compare_labels(((const Tally *) a)->label, ((const Tally *) b)->label);
}

Tally *
sorted_tallies(const LabelState *state, int *count)
{
	*count = (int) state->tallies->members;

	Tally *sorted = palloc(*count * sizeof(Tally));
	tallies_iterator iterator;

	tallies_start_iterate(state->tallies, &iterator);
	for (int i = 0; i < *count; i++)
		sorted[i] = *tallies_iterate(state->tallies, &iterator);
	qsort(sorted, *count, sizeof(Tally), by_tally_label);
	return sorted;
}

SQL_FUNCTION(labels_combine)
{
	if (PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	int count;
	const Tally *others = sorted_tallies(state_argument(fcinfo, 1), &count);
	Dirichlet prior = {palloc(count * sizeof(Category)), 0};

	for (const Tally *other = others; other < others + count; other++)
		if (other->sums.prior > 0)
			prior.categories[prior.count++] = (Category){other->label, other->sums.prior};

	LabelState *state = state_with_prior(fcinfo, prior);

	for (const Tally *other = others; other < others + count; other++)
	{
		LabelSums *sums = &tally_for(state, other->label)->sums;

		CHECK_FOR_INTERRUPTS();
		sums->rows += other->sums.rows;
		sums->count = sum_plus(sums->count, other->sums.count);
	}
	PG_RETURN_POINTER(state);
}

SQL_FUNCTION(labels_serialize)
{
	int count;
	const Tally *tallies = sorted_tallies(state_argument(fcinfo, 0), &count);
	StringInfoData buffer;

	pq_begintypsend(&buffer);
	for (const Tally *tally = tallies; tally < tallies + count; tally++)
	{
		LabelRecord record = {tally->sums, VARSIZE_ANY_EXHDR(tally->label)};

		pq_sendbytes(&buffer, (const char *) &record, sizeof(record));
		pq_sendbytes(&buffer, VARDATA_ANY(tally->label), (int) record.length);
	}
	PG_RETURN_BYTEA_P(pq_endtypsend(&buffer));
}

SQL_FUNCTION(labels_deserialize)
{
	LabelState *state = state_create(CurrentMemoryContext);

	for (Bytes left = bytes_argument(fcinfo, 0); left.length > 0;)
	{
		LabelRecord record;
		size_t read = label_record_read(&record, left.data, left.length);

		CHECK_FOR_INTERRUPTS();
		require_intact(read > 0);

		const char *label = (const char *) left.data + sizeof(record);

		tally_for(state, cstring_to_text_with_len(label, (int) record.length))->sums = record.sums;
		left = (Bytes){left.data + read, left.length - read};
	}
	PG_RETURN_POINTER(state);
}
