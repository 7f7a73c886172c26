#include "pg/customer.h"

#include <math.h>

#include "pg/btydti_model.h"

void
customer_weigh(Customer *customer, ModelKind kind, Datum model, const History *history)
{
	if (kind == POPULATION)
	{
		customer->prepared = prepare_population(model);
		customer->belief = prepared_belief(customer->prepared, history);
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

/* NULL if the quantity is infinite. A pooled model brings the same questions with every row. */
static const double *
outlook_of_model(const BtydtiParameters *model, const Question *question)
{
	static struct
	{
		BtydtiParameters model;
		Question question;
		double outlook[OUTLOOK_ROWS];
		bool holds;
	} by_quantity[QUANTITIES], *last;

	last = &by_quantity[question->quantity];
	if (!last->holds || !same_model(&last->model, model) ||
	    !same_question(&last->question, question))
	{
		last->holds = false;
		last->model = *model;
		last->question = *question;
		last->holds = outlook_fill(last->outlook, 1, model, question);
	}
	return last->holds ? last->outlook : NULL;
}

double
customer_expect(const Customer *customer, Question question)
{
	const Belief *belief = &customer->belief;
	const double *outlook = customer->prepared ? prepared_outlook(customer->prepared, &question)
	                                           : outlook_of_model(&customer->model, &question);

	if (outlook == NULL)
		ereport(
		    ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
		    errmsg("lifetime value is infinite: nobody dies (s2 = %s), and there is no discount "
		           "and no horizon",
		           float_text(belief->nodes[0].s2)),
		    errhint("Give an annual_discount above 0, or a horizon."));
	return belief_expect(belief, outlook);
}

int32
require_horizon(int64 horizon)
{
	return (int32) require_between(horizon, 0, HISTORY_MAX_PERIODS, "horizon");
}
