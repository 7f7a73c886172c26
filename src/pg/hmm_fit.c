/* hmm_fit and hmm_fit_pooled: gathering sequences, and fitting them. */
#include "pg/hmm.h"
#include "pg/last_call.h"

#include <math.h>

#include "libpq/pqformat.h"

/* A fit's last argument: hmm_options, or else only a number of states. */
typedef struct Setting
{
	struct varlena *options;
	int32 states;
} Setting;

typedef struct Gathered
{
	Setting setting;
	HmmOptions options;
	int highest_symbol;
	StringInfoData symbols; /* HmmSymbols, sequence after sequence */
	StringInfoData lengths; /* int32s */
} Gathered;

static Setting
states_argument(FunctionCallInfo fcinfo)
{
	require_not_null(fcinfo, PG_NARGS() - 1, "states");
	return (Setting){.states = PG_GETARG_INT32(PG_NARGS() - 1)};
}

static Setting
options_argument(FunctionCallInfo fcinfo)
{
	require_not_null(fcinfo, PG_NARGS() - 1, "options");
	return (Setting){.options = PG_GETARG_VARLENA_P(PG_NARGS() - 1)};
}

static HmmOptions
options_of(Setting setting)
{
	return setting.options ? hmm_options_from_datum(PointerGetDatum(setting.options))
	                       : hmm_options_for_states(setting.states);
}

static Gathered *
gathered_create(MemoryContext memory, Setting setting)
{
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Gathered *gathered = palloc0(sizeof(Gathered));

	gathered->options = options_of(setting);
	gathered->setting = setting;
	if (setting.options)
		gathered->setting.options = pg_detoast_datum_copy(setting.options);
	initStringInfo(&gathered->symbols);
	initStringInfo(&gathered->lengths);
	MemoryContextSwitchTo(caller);
	return gathered;
}

static bool
same_bytes(Setting one, Setting other)
{
	if (one.options == NULL || other.options == NULL)
		return one.states == other.states;
	return VARSIZE(one.options) == VARSIZE(other.options) &&
	       memcmp(one.options, other.options, VARSIZE(one.options)) == 0;
}

/* The aggregate's state, made if need be, for rows that come with this setting. */
static Gathered *
state_for(FunctionCallInfo fcinfo, Setting setting)
{
	if (PG_ARGISNULL(0))
		return gathered_create(aggregate_context(fcinfo), setting);

	Gathered *gathered = (Gathered *) PG_GETARG_POINTER(0);

	if (!same_bytes(gathered->setting, setting))
	{
		HmmOptions options = options_of(setting);

		if (!hmm_options_equal(&gathered->options, &options))
			reject(errmsg("%s vary within a group", setting.options ? "options" : "states"),
			       errhint("Pass the same value with every row of a group."));
	}
	return gathered;
}

static void *
extend(StringInfo buffer, int count, int width, int limit, const char *things)
{
	if (count > limit - buffer->len / width)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
		        errmsg("an HMM can be fitted to at most %d %s", limit, things),
		        errhint("Fit a sample of the sequences."));
	enlargeStringInfo(buffer, count * width);
	buffer->len += count * width;
	return buffer->data + buffer->len - count * width;
}

static HmmSymbol *
more_symbols(Gathered *gathered, int count)
{
	return extend(&gathered->symbols, count, sizeof(HmmSymbol), HMM_MAX_STEPS, "steps");
}

static int32 *
more_lengths(Gathered *gathered, int count)
{
	return extend(&gathered->lengths, count, sizeof(int32), HMM_MAX_SEQUENCES, "sequences");
}

static void
add_array(Gathered *gathered, ArrayType *array)
{
	int length = hmm_array_length(array);
	int highest =
	    hmm_read_symbols(array, gathered->options.initial.symbols, more_symbols(gathered, length));

	gathered->highest_symbol = Max(gathered->highest_symbol, highest);
	if (length > 0)
		*more_lengths(gathered, 1) = length;
}

static Datum
add_step(FunctionCallInfo fcinfo, Setting setting)
{
	Gathered *gathered = state_for(fcinfo, setting);
	HmmSymbol symbol = HMM_UNOBSERVED;

	if (PG_ARGISNULL(0))
	{
		require_order_by(fcinfo, "hmm_fit(symbol, states ORDER BY time)");
		*more_lengths(gathered, 1) = 0;
	}
	if (!PG_ARGISNULL(1))
		symbol = hmm_require_symbol(PG_GETARG_INT64(1), gathered->options.initial.symbols);
	gathered->highest_symbol = Max(gathered->highest_symbol, symbol);
	*more_symbols(gathered, 1) = symbol;
	++*(int32 *) gathered->lengths.data;
	PG_RETURN_POINTER(gathered);
}

static Datum
add_sequence(FunctionCallInfo fcinfo, Setting setting)
{
	Gathered *gathered = state_for(fcinfo, setting);

	if (!PG_ARGISNULL(1))
		add_array(gathered, PG_GETARG_ARRAYTYPE_P(1));
	PG_RETURN_POINTER(gathered);
}

static Datum
fit_result(FunctionCallInfo fcinfo, const Gathered *gathered)
{
	HmmOptions options = gathered->options;
	HmmModel *initial = &options.initial;

	if (gathered->symbols.len == 0 || gathered->highest_symbol == HMM_UNOBSERVED)
		PG_RETURN_NULL();
	initial->symbols = Max(initial->symbols, gathered->highest_symbol);
	hmm_require_shape(initial->states, initial->symbols);

	HmmCorpus corpus = hmm_corpus_create((const HmmSymbol *) gathered->symbols.data,
	                                     (const int32 *) gathered->lengths.data,
	                                     gathered->lengths.len / sizeof(int32), initial->symbols);
	HmmModel fitted;

	if (corpus.observations == 0)
		PG_RETURN_NULL();

	EmResult fit = hmm_baum_welch(&corpus, &options, &fitted);

	hmm_corpus_free(&corpus);
	if (!isfinite(fit.objective))
		reject(errmsg("a sequence is impossible under the initial model"),
		       errdetail("A zero in initial stays zero."),
		       errhint("Look for rows where hmm_log_likelihood(initial, symbols) is -Infinity."));
	return hmm_model_result(fcinfo, &fitted, hmm_free_parameters(initial), &fit,
	                        corpus.observations);
}

static Datum
fit_array(FunctionCallInfo fcinfo, Setting setting)
{
	static LastCall last;

	if (repeats_last_call(fcinfo, &last))
		return last_result(&last);

	Gathered *gathered = gathered_create(CurrentMemoryContext, setting);

	add_array(gathered, PG_GETARG_ARRAYTYPE_P(0));

	Datum result = fit_result(fcinfo, gathered);

	return fcinfo->isnull ? result : keep_result(&last, result);
}

SQL_FUNCTION(hmm_fit_states)
{
	return fit_array(fcinfo, states_argument(fcinfo));
}

SQL_FUNCTION(hmm_fit_options)
{
	return fit_array(fcinfo, options_argument(fcinfo));
}

SQL_FUNCTION(hmm_fit_add_states)
{
	return add_step(fcinfo, states_argument(fcinfo));
}

SQL_FUNCTION(hmm_fit_add_options)
{
	return add_step(fcinfo, options_argument(fcinfo));
}

SQL_FUNCTION(hmm_fit_pooled_add_states)
{
	return add_sequence(fcinfo, states_argument(fcinfo));
}

SQL_FUNCTION(hmm_fit_pooled_add_options)
{
	return add_sequence(fcinfo, options_argument(fcinfo));
}

SQL_FUNCTION(hmm_fit_final)
{
	return fit_result(fcinfo, (const Gathered *) PG_GETARG_POINTER(0));
}

/* Appends sequences as they are laid out in a Gathered, though perhaps unaligned. */
static void
add_gathered(Gathered *into, const Gathered *from)
{
	into->highest_symbol = Max(into->highest_symbol, from->highest_symbol);
	memcpy(more_symbols(into, from->symbols.len / sizeof(HmmSymbol)), from->symbols.data,
	       from->symbols.len);
	memcpy(more_lengths(into, from->lengths.len / sizeof(int32)), from->lengths.data,
	       from->lengths.len);
}

SQL_FUNCTION(hmm_fit_pooled_combine)
{
	if (PG_ARGISNULL(1))
	{
		fcinfo->isnull = PG_ARGISNULL(0);
		return PG_GETARG_DATUM(0);
	}

	const Gathered *other = (const Gathered *) PG_GETARG_POINTER(1);
	Gathered *gathered = state_for(fcinfo, other->setting);

	add_gathered(gathered, other);
	PG_RETURN_POINTER(gathered);
}

/* Serialised states pass only between one server's processes, so bytes go as they are. */
static void
send_block(StringInfo message, const void *data, int size)
{
	pq_sendint32(message, size);
	if (size > 0)
		pq_sendbytes(message, data, size);
}

static StringInfoData
receive_block(StringInfo message)
{
	int size = (int) pq_getmsgint(message, sizeof(int32));

	return (StringInfoData){.data = (char *) pq_getmsgbytes(message, size), .len = size};
}

SQL_FUNCTION(hmm_fit_pooled_serialize)
{
	const Gathered *gathered = (const Gathered *) PG_GETARG_POINTER(0);
	struct varlena *options = gathered->setting.options;
	StringInfoData message;

	pq_begintypsend(&message);
	pq_sendint32(&message, gathered->setting.states);
	pq_sendint32(&message, gathered->highest_symbol);
	send_block(&message, options, options ? (int) VARSIZE(options) : 0);
	send_block(&message, gathered->symbols.data, gathered->symbols.len);
	send_block(&message, gathered->lengths.data, gathered->lengths.len);
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

/* The result is only ever the second argument of a combine, so it borrows the message's bytes. */
SQL_FUNCTION(hmm_fit_pooled_deserialize)
{
	bytea *bytes = PG_GETARG_BYTEA_PP(0);
	StringInfoData message = {.data = VARDATA_ANY(bytes), .len = VARSIZE_ANY_EXHDR(bytes)};
	Gathered *gathered = palloc0(sizeof(Gathered));

	aggregate_context(fcinfo);
	gathered->setting.states = (int32) pq_getmsgint(&message, sizeof(int32));
	gathered->highest_symbol = (int) pq_getmsgint(&message, sizeof(int32));

	StringInfoData options = receive_block(&message);

	if (options.len > 0)
		gathered->setting.options = memcpy(palloc(options.len), options.data, options.len);
	gathered->symbols = receive_block(&message);
	gathered->lengths = receive_block(&message);
	pq_getmsgend(&message);
	PG_RETURN_POINTER(gathered);
}
