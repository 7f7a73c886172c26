/* hmm_fit and hmm_fit_pooled: reading their rows, and fitting. */
#include "pg/hmm_gathered.h"
#include "pg/keeping.h"

#include <math.h>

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
	return (Setting){.options = identity_of(PG_GETARG_DATUM(PG_NARGS() - 1))};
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
	Gathered *gathered = gathered_state(fcinfo, setting);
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
	Gathered *gathered = gathered_state(fcinfo, setting);

	if (!PG_ARGISNULL(1))
		add_array(gathered, PG_GETARG_ARRAYTYPE_P(1));
	PG_RETURN_POINTER(gathered);
}

static Datum
fit_result(FunctionCallInfo fcinfo, const Gathered *gathered)
{
	HmmParcel input = gathered_parcel(gathered);
	HmmModel *initial = &input.options.initial;

	if (input.steps == 0 || input.highest_symbol == HMM_UNOBSERVED)
		PG_RETURN_NULL();
	initial->symbols = Max(initial->symbols, input.highest_symbol);
	hmm_require_shape(initial->states, initial->symbols);

	HmmCorpus corpus =
	    hmm_corpus_create(input.symbols, input.lengths, input.sequences, initial->symbols);
	HmmModel fitted;

	if (corpus.observations == 0)
		PG_RETURN_NULL();

	EmResult fit = hmm_baum_welch(&corpus, &input.options, &fitted);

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
	Gathered *gathered = gathered_create(CurrentMemoryContext, setting);

	add_array(gathered, PG_GETARG_ARRAYTYPE_P(0));
	return fit_result(fcinfo, gathered);
}

COMPOSITE_FUNCTION(hmm_fit_states)
{
	return fit_array(fcinfo, states_argument(fcinfo));
}

COMPOSITE_FUNCTION(hmm_fit_options)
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
	return fit_result(fcinfo, state_argument(fcinfo, 0));
}
