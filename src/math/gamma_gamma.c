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

typedef struct Spending
{
	const DigestPoints *digests;
	double customers;
} Spending;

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

static void
add_amount_terms(Slope *slope, double p, double q, const DigestPoint *spenders, double log_gamma)
{
	double customers = spenders->copies;
	double purchases = spenders->total;
	double log_z = log(spenders->at) - log_gamma;
	double smaller = exp(-fabs(log_z)); /* of z and 1/z */
	double shared = log1p(smaller);
	double log_above = shared + (log_z > 0 ? log_z : 0);
	double log_below = shared - (log_z > 0 ? 0 : log_z);
	double above = log_z > 0 ? 1 : smaller;
	double below = log_z > 0 ? smaller : 1;

	slope->value -= p * purchases * log_below + q * customers * log_above;
	slope->by_p -= purchases * log_below;
	slope->by_q -= customers * log_above;
	slope->by_log_gamma += (q * customers * above - p * purchases * below) / (1 + smaller);
}

static double
log_gamma_at(const double *at)
{
	return at[LOG_TYPICAL] + at[LOG_Q] - at[LOG_P];
}

static double
penalised_likelihood(void *context, const double *at, double *gradient)
{
	const Spending *spending = context;
	const DigestPoints *purchases = &spending->digests[OF_PURCHASES];
	const DigestPoints *amounts = &spending->digests[OF_TOTAL_AMOUNTS];
	double p = exp(at[LOG_P]);
	double q = exp(at[LOG_Q]);
	Slope slope = {0};

	host_check_cancel();
	for (int i = 0; i < purchases->count; i++)
		add_beta_terms(&slope, p, q, purchases->points[i].at, purchases->points[i].copies);
	for (int i = 0; i < amounts->count; i++)
		add_amount_terms(&slope, p, q, &amounts->points[i], log_gamma_at(at));

	double objective = slope.value;

	gradient[LOG_P] = p * slope.by_p - slope.by_log_gamma;
	gradient[LOG_Q] = q * slope.by_q + slope.by_log_gamma;
	gradient[LOG_TYPICAL] = slope.by_log_gamma;
	for (int shape = LOG_P; shape <= LOG_Q; shape++)
	{
		double beyond = copysign(fmax(fabs(at[shape]) - WALL, 0), at[shape]);

		objective -= spending->customers * beyond * beyond;
		gradient[shape] -= 2 * spending->customers * beyond;
	}
	return objective;
}

static double
sum_of_logs(const DigestPoints *list)
{
	double sum = 0;

	for (int i = 0; i < list->count; i++)
		sum += list->points[i].copies * log(list->points[i].at);
	return sum;
}

GammaGamma
gamma_gamma_fit(const DigestPoints *digests)
{
	Spending spending = {digests, 0};

	for (int i = 0; i < digests[OF_PURCHASES].count; i++)
		spending.customers += digests[OF_PURCHASES].points[i].copies;

	double log_amounts =
	    sum_of_logs(&digests[OF_TOTAL_AMOUNTS]) - sum_of_logs(&digests[OF_PURCHASES]);
	double start[] = {[LOG_P] = 1, [LOG_Q] = 1, [LOG_TYPICAL] = log_amounts / spending.customers};
	Ascent ascent = ascent_start(COORDINATES, start, spending.customers);

	ascent_climb(&ascent, penalised_likelihood, &spending, MAX_ITERATIONS, TOLERANCE);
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
