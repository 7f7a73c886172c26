/* The parts of a posterior aggregate that run once a query or once a group. */
#include "pg/posterior.h"

#include "utils/lsyscache.h"

/* Citus calls from within an aggregate of its own, so the constant must be the value passed. */
static bool
second_is_constant(FunctionCallInfo fcinfo)
{
	const Aggref *call = AggGetAggref(fcinfo);

	if (call == NULL || list_length(call->args) < 2 || PG_ARGISNULL(2))
		return false;

	const Const *second = (Const *) lsecond_node(TargetEntry, call->args)->expr;

	return IsA(second, Const) && second->constvalue == PG_GETARG_DATUM(2);
}

/* Kept straight in fn_extra, since a step runs once a row and returns no composite. */
const CallForm *
posterior_form(FunctionCallInfo fcinfo, const Model *model)
{
	CallForm *form = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(CallForm));

	/* Steps write to their state, which only an aggregate allows. */
	aggregate_context(fcinfo);
	form->columns = PG_NARGS() - 1;
	if (type_is_rowtype(declared_type(fcinfo, form->columns)))
	{
		form->prior = PRIOR_COMPOSITE;
		form->columns--;
	}
	else if (form->columns > MAX_COLUMNS)
	{
		form->prior = PRIOR_FIELDS;
		form->columns -= model->fields;
	}
	for (int i = 0; i < form->columns; i++)
		form->types[i] = declared_type(fcinfo, 1 + i);
	form->second_is_fixed = form->columns == 1 || second_is_constant(fcinfo);
	if (form->second_is_fixed)
		form->fixed_second =
		    form->columns == 1 ? 1 : number_value(PG_GETARG_DATUM(2), form->types[1]);
	form->usual = AggCheckCallContext(fcinfo, NULL) == AGG_CONTEXT_AGGREGATE &&
	              form->types[0] != NUMERICOID &&
	              (form->second_is_fixed || form->types[1] != NUMERICOID);
	fcinfo->flinfo->fn_extra = form;
	return form;
}

/* The executor copies a new state into the aggregate's memory. */
PosteriorState *
posterior_start(const Model *model, const CallForm *form, const double *prior)
{
	PosteriorState *state = palloc0(state_size(model));

	if (form->prior == PRIOR_DEFAULT)
		prior = model->default_prior;
	else
		dist_check(model->prior_type, prior);
	SET_VARSIZE(state, state_size(model));
	state->version = STATE_VERSION;
	state->tag = model->tag;
	memcpy(state->values, prior, model->fields * sizeof(double));
	return state;
}

void
posterior_require_prior(const Model *model, const PosteriorState *state, const double *prior)
{
	for (int i = 0; i < model->fields; i++)
		if (prior[i] != state->values[i])
			reject(errmsg("the prior must be the same for every row of a group"),
			       errdetail("Its %s is %s in one row and %s in another.",
			                 model->prior_type->fields[i].name, float_text(state->values[i]),
			                 float_text(prior[i])),
			       errhint("Add what the prior depends on to GROUP BY."));
}

/* A state that came in a tuple may be packed or misaligned. */
static PosteriorState *
copy_of_state(const Model *model, Datum state)
{
	return checked_state(model, PG_DETOAST_DATUM_COPY(state));
}

/* Returns a new state, and so may be called by anyone on anything. */
Datum
posterior_combine(FunctionCallInfo fcinfo, const Model *model)
{
	PosteriorState *state = copy_of_state(model, PG_GETARG_DATUM(0));
	PosteriorState *other = copy_of_state(model, PG_GETARG_DATUM(1));
	Sum *sums = state_sums(model, state);

	posterior_require_prior(model, state, other->values);
	for (int i = 0; i < model->terms; i++)
		sums[i] = sum_plus(sums[i], state_sums(model, other)[i]);
	state->inexact = true;
	PG_RETURN_POINTER(state);
}

static void
refuse_overflow(void)
{
	ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
	        errmsg("the sums of the data overflow float8"),
	        errhint("Measure the data in larger units."));
}

Datum
posterior_final(FunctionCallInfo fcinfo, const Model *model)
{
	PosteriorState *state = copy_of_state(model, PG_GETARG_DATUM(0));
	const Sum *sums = state_sums(model, state);
	double posterior[MAX_DIST_FIELDS];

	for (int i = 0; i < model->terms; i++)
		if (!isfinite(sum_value(sums[i])))
			refuse_overflow();
	if (!model->update(state->values, sums, posterior))
		PG_RETURN_NULL();
	if (model->evidence == NULL)
		return dist_result(fcinfo, model->prior_type, posterior);
	dist_check(model->prior_type, state->values);
	dist_check(model->prior_type, posterior);

	double evidence = model->evidence(state->values, sums);

	if (isnan(evidence))
		refuse_overflow();
	PG_RETURN_FLOAT8(evidence);
}
