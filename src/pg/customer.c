#include "pg/customer.h"

#include <math.h>

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "pg/btydti_model.h"
#include "pg/population_value.h"

/* Past this, all that was prepared is dropped and made again as needed. */
#define PREPARED_BYTES ((Size) 256 << 20)
#define CACHED_OUTLOOKS 1024
#define REMEMBERED_HISTORY_BYTES 1024

typedef struct CachedOutlook
{
	struct CachedOutlook *next;
	Question question;
	double *rows;
} CachedOutlook;

struct PreparedPopulation
{
	PreparedPopulation *next;
	struct varlena *key; /* the datum as it came, so that a toasted one is read once */
	Population population;
	Scorer *scorer;
	CachedOutlook *outlooks[CACHED_OUTLOOKS];

	/* A row's score, value and interval all ask about the same history. */
	bool remembers;
	History history;
	uint8 silences[REMEMBERED_HISTORY_BYTES];
	Belief belief;
};

/* Shared by all call sites until the transaction ends. A population's tables never go stale. */
typedef struct Shelf
{
	MemoryContext memory;
	MemoryContextCallback on_release;
	PreparedPopulation *first;
} Shelf;

static Shelf shelf;

static void
forget_shelf(void *unused)
{
	shelf.memory = NULL;
	shelf.first = NULL;
}

static void
make_room(void)
{
	if (shelf.memory && MemoryContextMemAllocated(shelf.memory, false) > PREPARED_BYTES)
		MemoryContextDelete(shelf.memory);
	if (shelf.memory == NULL)
	{
		shelf.memory = AllocSetContextCreate(TopTransactionContext, "conjhmm populations",
		                                     ALLOCSET_DEFAULT_SIZES);
		shelf.on_release.func = forget_shelf;
		MemoryContextRegisterResetCallback(shelf.memory, &shelf.on_release);
	}
}

static PreparedPopulation *
prepare(Datum datum)
{
	struct varlena *key = (struct varlena *) DatumGetPointer(datum);

	if (VARATT_IS_EXTERNAL(key) && !VARATT_IS_EXTERNAL_ONDISK(key))
		key = pg_detoast_datum(key);
	make_room();

	Size size = VARSIZE_ANY(key);

	for (PreparedPopulation *known = shelf.first; known; known = known->next)
		if (VARSIZE_ANY(known->key) == size && memcmp(known->key, key, size) == 0)
			return known;

	Datum fields[POPULATION_FIELDS];
	Population population;

	population_from_datum(PointerGetDatum(key), &population, fields);

	MemoryContext caller = MemoryContextSwitchTo(shelf.memory);
	PreparedPopulation *prepared = palloc0(sizeof(PreparedPopulation));

	prepared->key = memcpy(palloc(size), key, size);
	prepared->population = population;
	prepared->scorer = scorer_new(population_mixture(&population));
	prepared->next = shelf.first;
	MemoryContextSwitchTo(caller);
	return shelf.first = prepared;
}

static Belief
believe(PreparedPopulation *prepared, const History *history)
{
	size_t bytes = history_silence_bytes(history);

	if (prepared->remembers && prepared->history.periods == history->periods &&
	    prepared->history.purchases == history->purchases && bytes <= REMEMBERED_HISTORY_BYTES &&
	    (bytes == 0 || memcmp(prepared->silences, history->silences, bytes) == 0))
		return prepared->belief;

	MemoryContext caller = MemoryContextSwitchTo(shelf.memory);

	prepared->remembers = false;
	prepared->belief = scorer_believe(prepared->scorer, history);
	prepared->remembers = bytes <= REMEMBERED_HISTORY_BYTES;
	prepared->history = *history;
	if (prepared->remembers && bytes > 0)
		memcpy(prepared->silences, history->silences, bytes);
	MemoryContextSwitchTo(caller);
	return prepared->belief;
}

void
customer_weigh(Customer *customer, ModelKind kind, Datum model, const History *history)
{
	if (kind == POPULATION)
	{
		customer->prepared = prepare(model);
		customer->belief = believe(customer->prepared, history);
		return;
	}
	customer->prepared = NULL;
	customer->model = btydti_model_from_datum(model);
	customer->belief = belief_of_model(&customer->model, history, customer->state);
}

void
customer_assess(Customer *customer, ModelKind kind, Datum model, const History *history)
{
	customer_weigh(customer, kind, model, history);
	if (isinf(customer->belief.log_likelihood))
		reject(errmsg("a history of %d purchases in %d periods is impossible under this model",
		              history->purchases, history->periods),
		       errdetail("One of the model's probabilities is 0 or 1, and rules it out."),
		       errhint("Use a population, or a model fitted with the default prior."));
}

void
customer_of_fit(Customer *customer, Datum fit)
{
	customer->prepared = NULL;
	customer->model = btydti_model_from_datum(fit);
	btydti_model_last_state(fit, customer->state);
	customer->belief = belief_of_state(&customer->model, customer->state);
}

static void
fill(double *outlook, const Belief *belief, const Question *question)
{
	if (!outlook_fill(outlook, belief->size, belief->nodes, question))
		ereport(
		    ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
		    errmsg("lifetime value is infinite: nobody dies (s2 = %s), and there is no discount "
		           "and no horizon",
		           float_text(belief->nodes[0].s2)),
		    errhint("Give an annual_discount above 0, or a horizon."));
}

static const double *
cached_outlook(PreparedPopulation *prepared, const Belief *belief, const Question *question)
{
	CachedOutlook **bucket =
	    &prepared
	         ->outlooks[hash_bytes((const uint8 *) question, sizeof(Question)) % CACHED_OUTLOOKS];

	for (CachedOutlook *known = *bucket; known; known = known->next)
		if (known->question.quantity == question->quantity &&
		    known->question.horizon == question->horizon &&
		    known->question.discount_rate == question->discount_rate)
			return known->rows;

	MemoryContext caller = MemoryContextSwitchTo(shelf.memory);
	CachedOutlook *outlook = palloc(sizeof(CachedOutlook));

	*outlook = (CachedOutlook){*bucket, *question, rows_alloc(OUTLOOK_ROWS * belief->size)};
	MemoryContextSwitchTo(caller);
	fill(outlook->rows, belief, question);
	return (*bucket = outlook)->rows;
}

double
customer_expect(const Customer *customer, Question question)
{
	const Belief *belief = &customer->belief;
	double outlook[OUTLOOK_ROWS];

	if (customer->prepared)
		return belief_expect(belief, cached_outlook(customer->prepared, belief, &question));
	fill(outlook, belief, &question);
	return belief_expect(belief, outlook);
}

const Population *
customer_population(const Customer *customer)
{
	return customer->prepared ? &customer->prepared->population : NULL;
}

int32
require_horizon(int64 horizon)
{
	return (int32) require_between(horizon, 0, HISTORY_MAX_PERIODS, "horizon");
}
