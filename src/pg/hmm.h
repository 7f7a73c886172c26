/* hmm_model, hmm_options and symbol arrays, for the functions that take or make them. */
#ifndef CONJHMM_PG_HMM_H
#define CONJHMM_PG_HMM_H

#include "pg/call.h"

#include "utils/array.h"

#include "math/hmm.h"

/* hmm_model.c */

extern void hmm_require_shape(int states, int symbols);

/* Validates, and absorbs rounding in each distribution's sum. */
extern HmmModel hmm_model_from_datum(Datum datum);

/* The function's result. `fit` is NULL for a model that no fit made. */
extern Datum hmm_model_result(FunctionCallInfo fcinfo, const HmmModel *model, int free_parameters,
                              const EmResult *fit, int64 observations);

/* hmm_argument.c: a model is unpacked again only when it differs from the last row's. */
typedef struct ModelArgument
{
	HmmModel model;
	MemoryContext memory;
	Datum identity;
	HmmEngine *engine;
	int longest;
} ModelArgument;

extern ModelArgument *hmm_model_argument(FunctionCallInfo fcinfo, int argument);
extern HmmEngine *hmm_engine_for(ModelArgument *argument, int length);

/* hmm_options.c. Where options leave the number of symbols to the data, it is 0. */

extern HmmOptions hmm_options_for_states(int states);
extern HmmOptions hmm_options_from_datum(Datum datum);
extern bool hmm_options_equal(const HmmOptions *one, const HmmOptions *other);

/* hmm_symbols.c. `most` is the model's number of symbols, or 0 if that is yet to be found. */

extern HmmSymbol hmm_require_symbol(int64 symbol, int most);
extern int hmm_array_length(ArrayType *array);

/* Returns the highest symbol, or 1 if there is none. */
extern int hmm_read_symbols(ArrayType *array, int most, HmmSymbol *symbols);

#endif
