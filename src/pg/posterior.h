/*
 * The aggregate behind every conjugate model with a fixed number of sums. A model describes itself
 * in a static const Model and calls MODEL_FUNCTIONS; the per-row step is inline, so each model's is
 * compiled with its description folded in.
 */
#ifndef CONJHMM_POSTERIOR_H
#define CONJHMM_POSTERIOR_H

#include "pg/dist_type.h"
#include "pg/number.h"

#include "math/evidence.h"
#include "math/simd.h"

#define MAX_COLUMNS 2
#define MAX_TERMS 6
#define STATE_VERSION 1

/* Validates a row and gives its terms. `second` is 1 where the call has one column. */
typedef void RowReader(double first, double second, int columns, double *terms);

typedef struct Model
{
	char tag; /* tells one model's states from another's */
	const DistType *prior_type;
	int fields; /* the type's count, where the compiler can see it */
	double default_prior[MAX_DIST_FIELDS];
	int terms;
	RowReader *read_row;
	ConjugateUpdate *update;
	Evidence *evidence; /* if set, the result is this and not the posterior */
} Model;

/* A bytea, which Citus can ship as text without rounding. */
typedef struct PosteriorState
{
	int32 varlena_header;
	uint8 version;
	char tag;
	uint8 inexact;                        /* a sum has rounded, so no row can be taken back */
	double values[FLEXIBLE_ARRAY_MEMBER]; /* the prior's fields, then a Sum for each term */
} PosteriorState;

/* What a transition function's arguments are, after the state. */
typedef struct CallForm
{
	int columns;
	Oid types[MAX_COLUMNS];
	bool usual;           /* not a window, and no numeric to read */
	bool second_is_fixed; /* left out, or a constant such as a known sd of 2.5 */
	double fixed_second;
	enum
	{
		PRIOR_DEFAULT,
		PRIOR_COMPOSITE,
		PRIOR_FIELDS
	} prior;
} CallForm;

extern const CallForm *posterior_form(FunctionCallInfo fcinfo, const Model *model);
extern PosteriorState *posterior_start(const Model *model, const CallForm *form,
                                       const double *prior);
extern void posterior_require_prior(const Model *model, const PosteriorState *state,
                                    const double *prior);
extern Datum posterior_combine(FunctionCallInfo fcinfo, const Model *model);
extern Datum posterior_final(FunctionCallInfo fcinfo, const Model *model);

INLINED size_t
state_size(const Model *model)
{
	return offsetof(PosteriorState, values) + model->fields * sizeof(double) +
	       model->terms * sizeof(Sum);
}

INLINED Sum *
state_sums(const Model *model, PosteriorState *state)
{
	return (Sum *) (state->values + model->fields);
}

INLINED bool
is_state(const Model *model, const PosteriorState *state)
{
	return VARATT_IS_4B_U(state) && VARSIZE(state) == state_size(model) &&
	       state->version == STATE_VERSION && state->tag == model->tag;
}

INLINED PosteriorState *
checked_state(const Model *model, void *bytes)
{
	require_intact(is_state(model, bytes));
	return bytes;
}

INLINED void
read_prior(FunctionCallInfo fcinfo, const Model *model, const CallForm *form, double *prior)
{
	int first = 1 + form->columns;

	for (int i = first; i < PG_NARGS(); i++)
		require_not_null(fcinfo, i, "the prior");
	if (form->prior == PRIOR_COMPOSITE)
		dist_fields(model->fields, PG_GETARG_DATUM(first), prior);
	else
		for (int i = 0; i < model->fields; i++)
			prior[i] = PG_GETARG_FLOAT8(first + i);
}

/* The group's state, after a check that this row brings the group's prior. */
INLINED PosteriorState *
state_for_row(FunctionCallInfo fcinfo, const Model *model, const CallForm *form)
{
	double prior[MAX_DIST_FIELDS];

	if (form->prior != PRIOR_DEFAULT)
		read_prior(fcinfo, model, form, prior);
	if (unlikely(PG_ARGISNULL(0)))
		return posterior_start(model, form, prior);

	PosteriorState *state = checked_state(model, PG_GETARG_POINTER(0));

	if (form->prior != PRIOR_DEFAULT)
		for (int i = 0; i < model->fields; i++)
			if (unlikely(prior[i] != state->values[i]))
				posterior_require_prior(model, state, prior);
	return state;
}

/* Adds a row, or takes one out of a sliding window. NULL then makes the window start afresh. */
INLINED Datum
posterior_step(FunctionCallInfo fcinfo, const Model *model, bool removing)
{
	const CallForm *form = fcinfo->flinfo->fn_extra;

	if (unlikely(form == NULL))
		form = posterior_form(fcinfo, model);

	PosteriorState *state = state_for_row(fcinfo, model, form);
	double terms[MAX_TERMS];

	if (PG_ARGISNULL(1) || PG_ARGISNULL(form->columns))
		PG_RETURN_POINTER(state);

	double first = number_value(PG_GETARG_DATUM(1), form->types[0]);
	double second = form->second_is_fixed ? form->fixed_second
	                                      : number_value(PG_GETARG_DATUM(2), form->types[1]);

	model->read_row(first, second, form->columns, terms);
#pragma GCC unroll 6
	for (int i = 0; i < model->terms; i++)
		state->inexact |= !sum_add(state_sums(model, state) + i, removing ? -terms[i] : terms[i]);
	if (removing && state->inexact)
		PG_RETURN_NULL();
	PG_RETURN_POINTER(state);
}

INLINED bool
repeats_prior(FunctionCallInfo fcinfo, const Model *model, const CallForm *form,
              const PosteriorState *state)
{
	int first = 1 + form->columns;
	bool same = true;

	if (form->prior == PRIOR_COMPOSITE)
	{
		const void *fields =
		    PG_ARGISNULL(first) ? NULL : dist_bytes(model->fields, PG_GETARG_DATUM(first));

		return fields != NULL && memcmp(fields, state->values, model->fields * sizeof(double)) == 0;
	}
	for (int i = 0; i < model->fields; i++)
		same &= !PG_ARGISNULL(first + i) && PG_GETARG_FLOAT8(first + i) == state->values[i];
	return same;
}

/*
 * Adds the usual row with no call and so no stack frame, which is what keeps the aggregate ahead of
 * two sum()s. Returns false, having done nothing, for any row that needs posterior_step.
 */
INLINED bool
add_usual_row(FunctionCallInfo fcinfo, const Model *model)
{
	const CallForm *form = fcinfo->flinfo->fn_extra;
	PosteriorState *state = (PosteriorState *) PG_GETARG_POINTER(0);
	double terms[MAX_TERMS];

	if (unlikely(form == NULL || !form->usual || PG_ARGISNULL(0) || PG_ARGISNULL(1) ||
	             PG_ARGISNULL(form->columns) || !is_state(model, state)))
		return false;
	if (form->prior != PRIOR_DEFAULT && unlikely(!repeats_prior(fcinfo, model, form, state)))
		return false;

	double second = form->second_is_fixed ? form->fixed_second
	                                      : plain_number_value(PG_GETARG_DATUM(2), form->types[1]);

	model->read_row(plain_number_value(PG_GETARG_DATUM(1), form->types[0]), second, form->columns,
	                terms);
#pragma GCC unroll 6
	for (int i = 0; i < model->terms; i++)
		sum_add(state_sums(model, state) + i, terms[i]);
	return true;
}

#define MODEL_FUNCTIONS(model)                                                                     \
	static pg_noinline Datum model##_add_any(FunctionCallInfo fcinfo)                              \
	{                                                                                              \
		return posterior_step(fcinfo, &(model), false);                                            \
	}                                                                                              \
	SQL_FUNCTION(model##_add)                                                                      \
	{                                                                                              \
		return add_usual_row(fcinfo, &(model)) ? PG_GETARG_DATUM(0) : model##_add_any(fcinfo);     \
	}                                                                                              \
	SQL_FUNCTION(model##_remove)                                                                   \
	{                                                                                              \
		return posterior_step(fcinfo, &(model), true);                                             \
	}                                                                                              \
	SQL_FUNCTION(model##_combine)                                                                  \
	{                                                                                              \
		return posterior_combine(fcinfo, &(model));                                                \
	}                                                                                              \
	SQL_FUNCTION(model##_final)                                                                    \
	{                                                                                              \
		return posterior_final(fcinfo, &(model));                                                  \
	}

#endif
