#include "pg/hmm_gathered.h"

#include "math/host.h"
#include "pg/keeping.h"

static HmmOptions
options_of(Setting setting)
{
	return setting.options ? hmm_options_from_datum(setting.options)
	                       : hmm_options_for_states(setting.states);
}

static Gathered *
create_with(MemoryContext memory, HmmOptions options)
{
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Gathered *gathered = palloc0(sizeof(Gathered));

	gathered->options = options;
	if (options.initial.parameters)
		gathered->options.initial = hmm_model_copy(&options.initial);
	initStringInfo(&gathered->symbols);
	initStringInfo(&gathered->lengths);
	MemoryContextSwitchTo(caller);
	return gathered;
}

Gathered *
gathered_create(MemoryContext memory, Setting setting)
{
	return create_with(memory, options_of(setting));
}

static Gathered *
state_with(FunctionCallInfo fcinfo, HmmOptions options)
{
	Gathered *gathered = state_argument(fcinfo, 0);

	if (gathered == NULL)
		return create_with(aggregate_context(fcinfo), options);
	if (!hmm_options_equal(&gathered->options, &options))
		reject(errmsg("%s vary within a group",
		              gathered->options.initial.states != options.initial.states ? "states"
		                                                                         : "options"),
		       errhint("Pass the same value with every row of a group."));
	return gathered;
}

Gathered *
gathered_state(FunctionCallInfo fcinfo, Setting setting)
{
	Gathered *gathered = state_argument(fcinfo, 0);

	if (gathered && (setting.options ? same_bytes(gathered->setting.options, setting.options)
	                                 : gathered->setting.states == setting.states))
		return gathered;
	gathered = state_with(fcinfo, options_of(setting));
	gathered->setting.states = setting.states;
	if (setting.options)
		keep_bytes(gathered, &gathered->setting.options, setting.options);
	return gathered;
}

static void *
extend(StringInfo buffer, int count, int width, int limit, const char *things)
{
	if (count > limit - buffer->len / width)
		over_limit(errmsg("an HMM can be fitted to at most %d %s", limit, things),
		           errhint("Fit a sample of the sequences."));
	enlargeStringInfo(buffer, count * width);
	buffer->len += count * width;
	return buffer->data + buffer->len - count * width;
}

HmmSymbol *
more_symbols(Gathered *gathered, int count)
{
	return extend(&gathered->symbols, count, sizeof(HmmSymbol), HMM_MAX_STEPS, "steps");
}

int32 *
more_lengths(Gathered *gathered, int count)
{
	return extend(&gathered->lengths, count, sizeof(int32), HMM_MAX_SEQUENCES, "sequences");
}

HmmParcel
gathered_parcel(const Gathered *gathered)
{
	return (HmmParcel){gathered->options,
	                   gathered->highest_symbol,
	                   gathered->symbols.len / (int) sizeof(HmmSymbol),
	                   gathered->lengths.len / (int) sizeof(int32),
	                   (const HmmSymbol *) gathered->symbols.data,
	                   (const int32 *) gathered->lengths.data};
}

SQL_FUNCTION(hmm_fit_pooled_combine)
{
	if (PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	HmmParcel other = gathered_parcel(state_argument(fcinfo, 1));
	Gathered *gathered = state_with(fcinfo, other.options);

	gathered->highest_symbol = Max(gathered->highest_symbol, other.highest_symbol);
	host_copy(more_symbols(gathered, other.steps), other.symbols, sizeof(HmmSymbol) * other.steps);
	host_copy(more_lengths(gathered, other.sequences), other.lengths,
	          sizeof(int32) * other.sequences);
	PG_RETURN_POINTER(gathered);
}

SQL_FUNCTION(hmm_fit_pooled_serialize)
{
	HmmParcel parcel = gathered_parcel(state_argument(fcinfo, 0));
	bytea *serial = bytea_to_fill(hmm_parcel_bytes(&parcel));

	hmm_parcel_write(&parcel, (uint8 *) VARDATA(serial));
	PG_RETURN_BYTEA_P(serial);
}

/* The result is only ever the second argument of a combine, so it borrows the argument's bytes. */
SQL_FUNCTION(hmm_fit_pooled_deserialize)
{
	bytea *aligned = PG_GETARG_BYTEA_P(0);
	Gathered *gathered = palloc(sizeof(Gathered));
	HmmParcel parcel;

	require_intact(
	    hmm_parcel_read(&parcel, (uint8 *) VARDATA(aligned), VARSIZE(aligned) - VARHDRSZ));
	*gathered =
	    (Gathered){.options = parcel.options,
	               .highest_symbol = parcel.highest_symbol,
	               .symbols = {(char *) parcel.symbols, parcel.steps * (int) sizeof(HmmSymbol)},
	               .lengths = {(char *) parcel.lengths, parcel.sequences * (int) sizeof(int32)}};
	PG_RETURN_POINTER(gathered);
}
