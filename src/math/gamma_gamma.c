/*
 * With x purchases that total t, z = t / gamma is beta-prime(px, q). Short of a constant, a
 * customer's log-likelihood is therefore
 *
 *     -log B(px, q) - px log(1 + 1/z) - q log(1 + z)
 *
 * in which no two large terms cancel, however large p and q are.
 */
#include "math/gamma_gamma.h"

#include <math.h>

#include <Rmath.h>

#include "math/host.h"
#include "math/quasi_newton.h"

/*
 * Where amounts do not vary within customers, or between them, the likelihood rises for ever with
 * p or q. A penalty begins at this size of their logarithms.
 */
#define WALL 12.0

/* The mean is scale / (shape - 1), and infinite from shape 1 down. The divisor stops here. */
#define LEAST_EXCESS_SHAPE 0.1

/* A first climb on about so many customers leaves few steps to take on all of them. */
#define SAMPLE_SIZE 10000
#define MAX_ITERATIONS 300
#define TOLERANCE 1e-13

/* The climb's coordinates. The last is of gamma p / q, which stays put along both ridges. */
enum
{
	LOG_P,
	LOG_Q,
	LOG_TYPICAL,
	COORDINATES
};

typedef struct Evidence
{
	UnitList spenders;
	const double *log_totals;
	double customers;
	size_t stride;
} Evidence;

/* A log-likelihood and its derivatives. */
typedef struct Slope
{
	double value;
	double by_p;
	double by_q;
	double by_log_gamma;
} Slope;

static void
add_beta_terms(Slope *slope, double p, double q, double purchases, double customers)
{
	double shape = p * purchases;
	double joint = digamma(shape + q);

	slope->value -= customers * lbeta(shape, q);
	slope->by_p += customers * purchases * (joint - digamma(shape));
	slope->by_q += customers * (joint - digamma(q));
}

static inline void
add_amount_terms(Slope *slope, double p, double q, const Unit *spender, double log_z)
{
	double purchases = spender->x;
	double smaller = exp(-fabs(log_z)); /* of z and 1/z */
	double shared = log1p(smaller);
	double log_above = shared + (log_z > 0 ? log_z : 0);
	double log_below = shared - (log_z > 0 ? 0 : log_z);
	double above = log_z > 0 ? 1 : smaller;
	double below = log_z > 0 ? smaller : 1;

	slope->value -= spender->copies * (p * purchases * log_below + q * log_above);
	slope->by_p -= spender->copies * purchases * log_below;
	slope->by_q -= spender->copies * log_above;
	slope->by_log_gamma += spender->copies * (q * above - p * purchases * below) / (1 + smaller);
}

static double
log_gamma_at(const double *at)
{
	return at[LOG_TYPICAL] + at[LOG_Q] - at[LOG_P];
}

/* Scaled to all the customers when it reads only some. */
static double
penalised_likelihood(void *context, const double *at, double *gradient)
{
	const Evidence *evidence = context;
	double p = exp(at[LOG_P]);
	double q = exp(at[LOG_Q]);
	double log_gamma = log_gamma_at(at);
	const UnitList *spenders = &evidence->spenders;
	Slope slope = {0};
	double alike = 0;

	host_check_cancel();
	for (size_t i = 0; i < spenders->count; i += evidence->stride)
	{
		const Unit *spender = &spenders->units[i];
		size_t next = i + evidence->stride;

		host_check_cancel_at(i);
		add_amount_terms(&slope, p, q, spender, evidence->log_totals[i] - log_gamma);
		/* Customers with the same purchases are adjacent, and share their beta functions. */
		alike += spender->copies;
		if (next >= spenders->count || spenders->units[next].x != spender->x)
		{
			add_beta_terms(&slope, p, q, spender->x, alike);
			alike = 0;
		}
	}

	double scale = (double) evidence->stride;
	double objective = scale * slope.value;

	gradient[LOG_P] = scale * (p * slope.by_p - slope.by_log_gamma);
	gradient[LOG_Q] = scale * (q * slope.by_q + slope.by_log_gamma);
	gradient[LOG_TYPICAL] = scale * slope.by_log_gamma;
	for (int shape = LOG_P; shape <= LOG_Q; shape++)
	{
		double beyond = copysign(fmax(fabs(at[shape]) - WALL, 0), at[shape]);

		objective -= evidence->customers * beyond * beyond;
		gradient[shape] -= 2 * evidence->customers * beyond;
	}
	return objective;
}

GammaGamma
gamma_gamma_fit(UnitList spenders)
{
	double *log_totals = host_alloc(sizeof(double) * spenders.count);
	Evidence evidence = {spenders, log_totals, 0, spenders.count / SAMPLE_SIZE};
	double log_amounts = 0;

	for (size_t i = 0; i < spenders.count; i++)
	{
		const Unit *spender = &spenders.units[i];

		host_check_cancel_at(i);
		log_totals[i] = log(spender->x * spender->y);
		log_amounts += spender->copies * log(spender->y);
		evidence.customers += spender->copies;
	}

	double start[] = {[LOG_P] = 1, [LOG_Q] = 1, [LOG_TYPICAL] = log_amounts / evidence.customers};
	Ascent ascent = ascent_start(COORDINATES, start, evidence.customers);

	if (evidence.stride > 1)
		ascent_climb(&ascent, penalised_likelihood, &evidence, MAX_ITERATIONS / 2, TOLERANCE);
	evidence.stride = 1;
	ascent_climb(&ascent, penalised_likelihood, &evidence, MAX_ITERATIONS, TOLERANCE);
	host_free(log_totals);
	return (GammaGamma){exp(ascent.at[LOG_P]), exp(ascent.at[LOG_Q]), exp(log_gamma_at(ascent.at))};
}

/* The customer's own mean amount has an inverse-gamma posterior. */
double
gamma_gamma_expect(const GammaGamma *prior, Spender spender)
{
	double shape = prior->p * spender.purchases + prior->q;
	double scale = prior->p * (prior->gamma + spender.purchases * spender.mean_amount);

	return scale / fmax(shape - 1, LEAST_EXCESS_SHAPE);
}
