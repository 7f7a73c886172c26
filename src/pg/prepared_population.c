#include "pg/prepared_population.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "pg/keeping.h"
#include "pg/population_value.h"

/* Past this, all that was prepared is dropped and made again as needed. */
#define PREPARED_BYTES ((Size) 256 << 20)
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
	PreparedPopulation *next;
	MemoryContext memory;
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

static PreparedPopulation **
shelf_with_room(void)
{
	static void *shelf;

	if (shelf && MemoryContextMemAllocated(GetMemoryChunkContext(shelf), false) > PREPARED_BYTES)
		MemoryContextDelete(GetMemoryChunkContext(shelf));
	return transaction_cache(&shelf, sizeof(PreparedPopulation *));
}

PreparedPopulation *
prepare_population(Datum datum)
{
	Datum identity = identity_of(datum);
	PreparedPopulation **shelf = shelf_with_room();

	for (PreparedPopulation *known = *shelf; known; known = known->next)
		if (same_bytes(known->identity, identity))
			return known;

	Datum fields[POPULATION_FIELDS];
	Population population;

	population_from_datum(identity, &population, fields);

	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(shelf));
	PreparedPopulation *prepared = palloc0(sizeof(PreparedPopulation));

	prepared->memory = CurrentMemoryContext;
	prepared->identity = copy_bytes(identity);
	prepared->population = population;
	prepared->mixture = population_mixture(&population);
	prepared->scorer = scorer_new(prepared->mixture);
	prepared->next = *shelf;
	MemoryContextSwitchTo(caller);
	return *shelf = prepared;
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
