/* What an hmm_model says about a sequence, and sequences drawn from it. */
#include "pg/hmm.h"

#include "miscadmin.h"

#include "pg/plain_array.h"

/* What fits in one array. */
#define MAX_PROBABILITIES 100000000

/* The arguments (model, symbols). An empty sequence has no engine. */
typedef struct Scoring
{
	const HmmModel *model;
	HmmEngine *engine;
	HmmSequence sequence;
} Scoring;

/* `extra` unobserved steps are added at the end. */
static Scoring
scoring_arguments(FunctionCallInfo fcinfo, int extra)
{
	ModelArgument *argument = hmm_model_argument(fcinfo, 0);
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(1);
	int length = hmm_array_length(array) + extra;
	HmmSymbol *symbols = palloc(sizeof(HmmSymbol) * length);

	hmm_read_symbols(array, argument->model.symbols, symbols);
	for (int t = length - extra; t < length; t++)
		symbols[t] = HMM_UNOBSERVED;
	PG_FREE_IF_COPY(array, 1);
	return (Scoring){&argument->model, hmm_engine_for(argument, length), {symbols, length, 1}};
}

static void
require_possible(bool possible)
{
	if (!possible)
		reject(errmsg("the sequence is impossible under this model"),
		       errdetail("Every path through the states meets a probability of 0."),
		       errhint("Leave out rows where hmm_log_likelihood(model, symbols) is -Infinity."));
}

static uint8 *
best_path(const Scoring *scoring)
{
	uint8 *path = palloc(scoring->sequence.length);

	require_possible(hmm_best_path(scoring->engine, &scoring->sequence, path));
	return path;
}

SQL_FUNCTION(hmm_log_likelihood)
{
	Scoring scoring = scoring_arguments(fcinfo, 0);

	if (scoring.sequence.length == 0)
		PG_RETURN_FLOAT8(0);
	PG_RETURN_FLOAT8(hmm_sequence_log_likelihood(scoring.engine, &scoring.sequence));
}

SQL_FUNCTION(hmm_next_symbol)
{
	Scoring scoring = scoring_arguments(fcinfo, 1);
	ArrayType *result = array_to_fill(FLOAT8OID, 0, scoring.model->symbols);
	double state[HMM_MAX_STATES];

	require_possible(hmm_last_state(scoring.engine, &scoring.sequence, state));
	hmm_symbol_probabilities(scoring.model, state, (double *) ARR_DATA_PTR(result));
	PG_RETURN_ARRAYTYPE_P(result);
}

SQL_FUNCTION(hmm_viterbi)
{
	Scoring scoring = scoring_arguments(fcinfo, 0);
	int length = scoring.sequence.length;

	if (length == 0)
		PG_RETURN_ARRAYTYPE_P(construct_empty_array(INT4OID));

	const uint8 *path = best_path(&scoring);
	ArrayType *result = array_to_fill(INT4OID, 0, length);
	int32 *states = (int32 *) ARR_DATA_PTR(result);

	for (int first = 0; first < length; first += HMM_STEPS_BETWEEN_CHECKS)
	{
		int end = Min(length, first + HMM_STEPS_BETWEEN_CHECKS);

		CHECK_FOR_INTERRUPTS();
#pragma omp simd
		for (int t = first; t < end; t++)
			states[t] = path[t] + 1;
	}
	PG_RETURN_ARRAYTYPE_P(result);
}

static void
keep_probabilities(void *context, int step, const double *probabilities)
{
	ArrayType *matrix = context;
	int states = ARR_DIMS(matrix)[1];
	double *row = (double *) ARR_DATA_PTR(matrix) + step * states;

	for (int i = 0; i < states; i++)
		row[i] = probabilities[i];
}

SQL_FUNCTION(hmm_state_probabilities)
{
	Scoring scoring = scoring_arguments(fcinfo, 0);
	int length = scoring.sequence.length;
	int states = scoring.model->states;

	if (length == 0)
		PG_RETURN_ARRAYTYPE_P(construct_empty_array(FLOAT8OID));
	if (length > MAX_PROBABILITIES / states)
		over_limit(errmsg("%d steps times %d states is above the limit of %d", length, states,
		                  MAX_PROBABILITIES),
		           errhint("Use hmm_decode, which returns a row for each step."));

	ArrayType *matrix = array_to_fill(FLOAT8OID, length, states);

	require_possible(hmm_smooth(scoring.engine, &scoring.sequence, keep_probabilities, matrix));
	PG_RETURN_ARRAYTYPE_P(matrix);
}

static void
put_row(FunctionCallInfo fcinfo, int step, int state, Datum third)
{
	Datum values[] = {Int32GetDatum(step + 1), Int32GetDatum(state + 1), third};

	emit_row(fcinfo, values, NULL);
}

typedef struct Decoding
{
	FunctionCallInfo fcinfo;
	const uint8 *path;
	ArrayType *probabilities;
} Decoding;

static void
put_decoded(void *context, int step, const double *probabilities)
{
	Decoding *decoding = context;
	ArrayType *array = decoding->probabilities;

	memcpy(ARR_DATA_PTR(array), probabilities, sizeof(double) * ARR_DIMS(array)[0]);
	put_row(decoding->fcinfo, step, decoding->path[step], PointerGetDatum(array));
}

SQL_FUNCTION(hmm_decode)
{
	Scoring scoring = scoring_arguments(fcinfo, 0);

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	if (scoring.sequence.length > 0)
	{
		Decoding decoding = {fcinfo, best_path(&scoring),
		                     array_to_fill(FLOAT8OID, 0, scoring.model->states)};

		require_possible(hmm_smooth(scoring.engine, &scoring.sequence, put_decoded, &decoding));
	}
	PG_RETURN_VOID();
}

static void
put_drawn(void *context, int step, int state, HmmSymbol symbol)
{
	put_row(context, step, state, Int32GetDatum(symbol));
}

SQL_FUNCTION(hmm_simulate)
{
	const HmmModel *model = &hmm_model_argument(fcinfo, 0)->model;
	int length = require_between(PG_GETARG_INT32(1), 0, HMM_MAX_STEPS, "length");

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	hmm_draw(model, length, PG_GETARG_INT64(2), put_drawn, fcinfo);
	PG_RETURN_VOID();
}
