#include "pg/prepared_population.h"

#include "common/hashfn.h"
#include "lib/ilist.h"
#include "utils/memutils.h"

#include "pg/keeping.h"
#include "pg/population_value.h"

/* Past this, work is dropped, and done again as needed. */
#define PREPARED_BYTES ((Size) 256 << 20)
#define SHELF_BUCKETS 1024
#define ANSWER_BUCKETS 1024
#define REMEMBERED_HISTORY_BYTES 1024

/* What is worked out for each node, once for a question. */
typedef struct Answer
{
	struct Answer *next;
	Question question;
	double *outlook;
	PurchaseCounts *counts;
} Answer;

struct PreparedPopulation
{
	dlist_node by_age, in_bucket;
	MemoryContext memory;
	Size bytes; /* as counted by the shelf */
	bool used;  /* since it last shed its silences */
	Datum identity;
	Population population;
	Mixture mixture;
	Scorer *scorer;
	Answer *answers[ANSWER_BUCKETS];

	/* A row's score, value and interval all ask about the same history. */
	bool remembers;
	History history;
	uint8 silences[REMEMBERED_HISTORY_BYTES];
	Belief belief;
};

/* A join on a segment brings many populations, in no order. */
typedef struct Shelf
{
	dlist_head by_age;
	dlist_head buckets[SHELF_BUCKETS];
	PreparedPopulation *latest; /* only this can have grown since `bytes` was summed */
	Size bytes;
} Shelf;

static void
recount(Shelf *shelf, PreparedPopulation *prepared)
{
	shelf->bytes -= prepared->bytes;
	prepared->bytes = MemoryContextMemAllocated(prepared->memory, false);
	shelf->bytes += prepared->bytes;
}

/* Silences are bulky and quick to make again, so they go first. The rest goes if it lies unused. */
static void
make_room(Shelf *shelf)
{
	if (shelf->latest)
		recount(shelf, shelf->latest);
	while (shelf->bytes > PREPARED_BYTES)
	{
		PreparedPopulation *oldest =
		    dlist_container(PreparedPopulation, by_age, dlist_pop_head_node(&shelf->by_age));

		shelf->latest = NULL;
		if (oldest->used)
		{
			oldest->used = oldest->remembers = false;
			scorer_shed(oldest->scorer);
			recount(shelf, oldest);
			dlist_push_tail(&shelf->by_age, &oldest->by_age);
		}
		else
		{
			shelf->bytes -= oldest->bytes;
			dlist_delete(&oldest->in_bucket);
			MemoryContextDelete(oldest->memory);
		}
	}
}

static PreparedPopulation *
prepare_afresh(Shelf *shelf, Datum identity)
{
	Datum fields[POPULATION_FIELDS];
	Population population;

	population_from_datum(identity, &population, fields);

	/* With small blocks, a row of a table is not rounded up to a power of two. */
	MemoryContext caller = MemoryContextSwitchTo(AllocSetContextCreate(
	    GetMemoryChunkContext(shelf), "btydti_population", ALLOCSET_SMALL_SIZES));
	PreparedPopulation *prepared = palloc0(sizeof(PreparedPopulation));

	prepared->memory = CurrentMemoryContext;
	prepared->identity = copy_bytes(identity);
	prepared->population = population;
	prepared->mixture = population_mixture(&population);
	prepared->scorer = scorer_new(prepared->mixture);
	MemoryContextSwitchTo(caller);
	return prepared;
}

static PreparedPopulation *
find_or_prepare(Shelf *shelf, Datum identity)
{
	uint32 hash =
	    hash_bytes((const uint8 *) DatumGetPointer(identity), datumGetSize(identity, false, -1));
	dlist_head *bucket = &shelf->buckets[hash % SHELF_BUCKETS];
	dlist_iter each;

	dlist_foreach(each, bucket)
	{
		PreparedPopulation *known = dlist_container(PreparedPopulation, in_bucket, each.cur);

		if (same_bytes(known->identity, identity))
			return known;
	}

	PreparedPopulation *prepared = prepare_afresh(shelf, identity);

	dlist_push_head(bucket, &prepared->in_bucket);
	dlist_push_tail(&shelf->by_age, &prepared->by_age);
	return prepared;
}

PreparedPopulation *
prepare_population(Datum datum)
{
	static void *slot;
	Shelf *shelf = transaction_cache(&slot, sizeof(Shelf));
	Datum identity = identity_of(datum);

	make_room(shelf);
	if (shelf->latest == NULL || !same_bytes(shelf->latest->identity, identity))
		shelf->latest = find_or_prepare(shelf, identity);
	shelf->latest->used = true;
	return shelf->latest;
}

const Population *
prepared_population(const PreparedPopulation *prepared)
{
	return &prepared->population;
}

Belief
prepared_belief(PreparedPopulation *prepared, const History *history)
{
	size_t bytes = history_silence_bytes(history);

	if (prepared->remembers && prepared->history.periods == history->periods &&
	    prepared->history.purchases == history->purchases && bytes <= REMEMBERED_HISTORY_BYTES &&
	    (bytes == 0 || memcmp(prepared->silences, history->silences, bytes) == 0))
		return prepared->belief;

	MemoryContext caller = MemoryContextSwitchTo(prepared->memory);

	prepared->remembers = false;
	prepared->belief = scorer_believe(prepared->scorer, history);
	prepared->remembers = bytes <= REMEMBERED_HISTORY_BYTES;
	prepared->history = *history;
	if (prepared->remembers && bytes > 0)
		memcpy(prepared->silences, history->silences, bytes);
	MemoryContextSwitchTo(caller);
	return prepared->belief;
}

static Answer *
answer_to(PreparedPopulation *prepared, const Question *question)
{
	uint32 hash = hash_bytes((const uint8 *) question, sizeof(Question));
	Answer **bucket = &prepared->answers[hash % ANSWER_BUCKETS];

	for (Answer *known = *bucket; known; known = known->next)
		if (same_question(&known->question, question))
			return known;

	Answer *answer = MemoryContextAlloc(prepared->memory, sizeof(Answer));

	*answer = (Answer){*bucket, *question};
	return *bucket = answer;
}

const double *
prepared_outlook(PreparedPopulation *prepared, const Question *question)
{
	const Mixture *mixture = &prepared->mixture;
	Answer *answer = answer_to(prepared, question);

	if (answer->outlook == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(prepared->memory);
		double *outlook = rows_alloc(OUTLOOK_ROWS * mixture->size);

		if (outlook_fill(outlook, mixture->size, mixture->nodes, question))
			answer->outlook = outlook;
		MemoryContextSwitchTo(caller);
	}
	return answer->outlook;
}

PurchaseCounts *
prepared_counts(PreparedPopulation *prepared, int32 horizon)
{
	Answer *answer = answer_to(prepared, &(Question){DISCOUNTED_PURCHASES, horizon});

	if (answer->counts == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(prepared->memory);

		answer->counts = purchase_counts_new(prepared->mixture.size, horizon);
		MemoryContextSwitchTo(caller);
	}
	return answer->counts;
}
