/* What is asked of one customer at a time: state, forecast, value, likelihood, parameters. */
#include "pg/btydti_model.h"
#include "pg/customer.h"
#include "pg/history.h"
#include "pg/keeping.h"

#include <math.h>

static Datum
score(FunctionCallInfo fcinfo, const Customer *customer, int64 periods)
{
	int32 horizon = require_horizon(periods);
	double expected = customer_expect(customer, (Question){DISCOUNTED_PURCHASES, horizon});
	double any = customer_expect(customer, (Question){ANY_PURCHASE, horizon});
	double fields[] = {[BTYDTI_STATES] = expected, fmin(any, fmin(expected, 1))};

	belief_state(&customer->belief, fields);
	return composite_result_of_floats(fcinfo, fields, lengthof(fields));
}

FOR_BOTH_KINDS(COMPOSITE_FUNCTION, btydti_score)
{
	History history = history_from_datum(PG_GETARG_DATUM(1));
	Customer customer;

	customer_assess(&customer, kind, PG_GETARG_DATUM(0), &history);
	return score(fcinfo, &customer, PG_GETARG_INT64(2));
}

COMPOSITE_FUNCTION(btydti_score_of_fit)
{
	Customer customer;

	customer_of_fit(&customer, PG_GETARG_DATUM(0));
	return score(fcinfo, &customer, PG_GETARG_INT64(1));
}

/* `first` is the argument value_per_purchase. */
static Datum
lifetime_value(FunctionCallInfo fcinfo, ModelKind kind, const History *history, int first)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(first) || PG_ARGISNULL(first + 1) ||
	    PG_ARGISNULL(first + 3))
		PG_RETURN_NULL();

	double value = require_finite(PG_GETARG_FLOAT8(first), "value_per_purchase");
	double discount = require_non_negative(PG_GETARG_FLOAT8(first + 1), "annual_discount");
	int32 horizon =
	    PG_ARGISNULL(first + 2) ? FOR_EVER : require_horizon(PG_GETARG_INT64(first + 2));
	double per_year = require_positive(PG_GETARG_FLOAT8(first + 3), "periods_per_year");
	Customer customer;

	customer_assess(&customer, kind, PG_GETARG_DATUM(0), history);
	value *= customer_expect(&customer,
	                         (Question){DISCOUNTED_PURCHASES, horizon, log1p(discount) / per_year});
	if (isinf(value))
		float_overflow_error();
	PG_RETURN_FLOAT8(value);
}

FOR_BOTH_KINDS(SQL_FUNCTION, btydti_clv)
{
	if (PG_ARGISNULL(1))
		PG_RETURN_NULL();

	History history = history_from_datum(PG_GETARG_DATUM(1));

	return lifetime_value(fcinfo, kind, &history, 2);
}

FOR_BOTH_KINDS(SQL_FUNCTION, btydti_new_customer_clv)
{
	return lifetime_value(fcinfo, kind, &(History){0}, 1);
}

FOR_BOTH_KINDS(SQL_FUNCTION, btydti_log_likelihood)
{
	History history = history_from_datum(PG_GETARG_DATUM(1));
	Customer customer;

	customer_weigh(&customer, kind, PG_GETARG_DATUM(0), &history);
	PG_RETURN_FLOAT8(customer.belief.log_likelihood);
}

COMPOSITE_FUNCTION(btydti_customer_model)
{
	History history = history_from_datum(PG_GETARG_DATUM(1));
	Customer customer;

	customer_assess(&customer, POPULATION, PG_GETARG_DATUM(0), &history);

	BtydtiFit fit = {.model = btydti_model_validated(belief_mean(&customer.belief)),
	                 .log_likelihood = customer.belief.log_likelihood,
	                 .converged = true,
	                 .totals = {1, history.periods, history.purchases}};

	belief_state(&customer.belief, fit.last_state);
	return btydti_fit_result(fcinfo, &fit);
}
