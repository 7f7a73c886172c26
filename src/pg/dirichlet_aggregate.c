/* The Dirichlet-categorical aggregates: reading their rows, and making their results. */
#include "pg/label_state.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "math/evidence.h"
#include "pg/number.h"

/* The alpha of a label that no prior names. */
#define DEFAULT_ALPHA 1

typedef struct LabelForm
{
	bool known, has_count, has_prior;
	FmgrInfo printer; /* the output function of a label that is not text */
} LabelForm;

static LabelForm *
form_of(FunctionCallInfo fcinfo)
{
	LabelForm *form = call_cache(fcinfo, sizeof(LabelForm));
	Oid printer;
	bool is_varlena;

	if (!form->known)
	{
		form->has_count = declared_type(fcinfo, 2) == FLOAT8OID;
		form->has_prior = PG_NARGS() > 2 + form->has_count;
		if (declared_type(fcinfo, 1) != TEXTOID)
		{
			getTypeOutputInfo(get_fn_expr_argtype(fcinfo->flinfo, 1), &printer, &is_varlena);
			fmgr_info_cxt(printer, &form->printer, fcinfo->flinfo->fn_mcxt);
		}
		form->known = true;
	}
	return form;
}

static Datum
step(FunctionCallInfo fcinfo, int direction)
{
	LabelForm *form = form_of(fcinfo);

	if (form->has_prior)
		require_not_null(fcinfo, PG_NARGS() - 1, "the prior");

	LabelState *state = label_state(fcinfo, form->has_prior ? PG_GETARG_DATUM(PG_NARGS() - 1) : 0);

	if (PG_ARGISNULL(1) || (form->has_count && PG_ARGISNULL(2)))
		PG_RETURN_POINTER(state);

	double count = form->has_count ? require_non_negative(PG_GETARG_FLOAT8(2), "count") : 1;
	text *label = form->printer.fn_addr
	                  ? cstring_to_text(OutputFunctionCall(&form->printer, PG_GETARG_DATUM(1)))
	                  : PG_GETARG_TEXT_PP(1);

	/* NULL makes a window start afresh. */
	if (!label_state_count(state, label, count, direction))
		PG_RETURN_NULL();
	PG_RETURN_POINTER(state);
}

SQL_FUNCTION(labels_add)
{
	return step(fcinfo, 1);
}

SQL_FUNCTION(labels_remove)
{
	return step(fcinfo, -1);
}

static Dirichlet
posterior_of(const Tally *tallies, int count)
{
	Dirichlet d = {palloc(count * sizeof(Category)), count};

	for (int i = 0; i < count; i++)
		d.categories[i] =
		    (Category){tallies[i].label,
		               (tallies[i].sums.prior > 0 ? tallies[i].sums.prior : DEFAULT_ALPHA) +
		                   (isfinite(tallies[i].sums.count.high) ? sum_value(tallies[i].sums.count)
		                                                         : INFINITY)};
	dirichlet_settle(d);
	return d;
}

SQL_FUNCTION(dirichlet_categorical_posterior_final)
{
	int labels;
	const Tally *tallies = sorted_tallies(state_argument(fcinfo, 0), &labels);

	if (labels == 0)
		PG_RETURN_NULL();
	return dirichlet_result(fcinfo, posterior_of(tallies, labels));
}

SQL_FUNCTION(dirichlet_categorical_log_marginal_final)
{
	int labels;
	const Tally *tallies = sorted_tallies(state_argument(fcinfo, 0), &labels);
	Dirichlet posterior = posterior_of(tallies, labels);
	double evidence = 0, alpha = 0, count = 0;

	for (const Tally *tally = tallies; tally < tallies + posterior.count; tally++)
	{
		if (tally->sums.prior == 0)
			reject(errmsg("label \"%s\" is not in the prior", text_to_cstring(tally->label)),
			       errhint("A marginal likelihood needs a prior over every label."));
		evidence += log_rising(tally->sums.prior, sum_value(tally->sums.count));
		alpha += tally->sums.prior;
		count += sum_value(tally->sums.count);
	}
	PG_RETURN_FLOAT8(evidence - log_rising(alpha, count));
}
