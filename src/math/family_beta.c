/* The beta family, with t = logit x − logit p. */
#include <Rmath.h>

#include "math/family_shaped.h"

/* With one shape this large and the other far smaller, the distribution is a gamma. */
#define GAMMA_LIMIT_SHAPE 1e30

static double
beta_mean(const Distribution *d)
{
	return d->p;
}

static double
beta_sd(const Distribution *d)
{
	return sqrt(d->p * d->q) / sqrt(d->a + d->b + 1);
}

static double
beta_mode(const Distribution *d)
{
	if (d->a > 1 && d->b > 1)
		return (d->a - 1) / ((d->a - 1) + (d->b - 1));
	return d->a == 1 && d->b == 1 ? 0.5 : d->a > d->b;
}

/* log(x / p). With p and q swapped and t negated, these two give the same for 1 − x. */
static double
log_relative(double p, double q, double t)
{
	if (t < -700)
		return t - log(q + p * exp(t));

	double change = q * expm1(-t);

	return change > -0.5 ? -log1p(change) : -log(p + q * exp(-t));
}

static double
share(double p, double q, double t)
{
	return t < -700 ? exp(log(p) + log_relative(p, q, t)) : p / (p + q * exp(-t));
}

static double
beta_value(const Distribution *d, double t)
{
	double x = share(d->p, d->q, t);

	return x <= 0.5 ? x : 1 - share(d->q, d->p, -t);
}

static double
beta_coordinate(const Distribution *d, double x)
{
	return x <= 0 ? -INFINITY : x >= 1 ? INFINITY : log_ratio(x, d->b, d->a, 1 - x);
}

static double
beta_log_value(const Distribution *d, double t)
{
	return -log1pexp(-t - log(d->a / d->b));
}

static double
beta_log_coordinate(const Distribution *d, double log_x)
{
	return log_x >= 0 ? INFINITY : log_x - log(-expm1(log_x)) - log(d->a / d->b);
}

static double
beta_log_jacobian(const Distribution *d, double t)
{
	double logit = fabs(t + log(d->a / d->b));

	return -logit - 2 * log1p(exp(-logit));
}

/* a log(x/p) + b log((1−x)/q), less linear terms that sum to 0, so that nothing cancels. */
static double
beta_log_density(const Distribution *d, double t)
{
	/* With small shapes little can cancel, and the plain form is twice as quick. */
	if (d->a + d->b < 1000 && fabs(t) < 100)
		return d->log_peak + d->a * t - (d->a + d->b) * log(d->q + d->p * exp(t));
	return d->log_peak - d->a * exp_excess(log_relative(d->p, d->q, t)) -
	       d->b * exp_excess(log_relative(d->q, d->p, -t));
}

/* For x up to ½, whose distance from its own end of the support is held exactly. */
static double
near_tail(double a, double b, double p, double q, double t, bool upper)
{
	double x = share(p, q, t);

	if (x >= TINY_VALUE)
		return pbeta(x, a, b, !upper, false);
	return power_law_tail(pbeta(TINY_VALUE, a, b, true, false),
	                      pbeta(TINY_VALUE, a, b, false, false), a, log(p) + log_relative(p, q, t),
	                      upper);
}

static double
beta_tail(const Distribution *d, double t, bool upper)
{
	if (fmin(d->a, d->b) >= SADDLEPOINT_SHAPE)
		return saddlepoint_tail(d, t, upper);
	if (d->b >= GAMMA_LIMIT_SHAPE)
		return unit_gamma_tail(d->a, t, upper);
	if (d->a >= GAMMA_LIMIT_SHAPE)
		return unit_gamma_tail(d->b, -t, !upper);
	if (d->a * exp(t) <= d->b)
		return near_tail(d->a, d->b, d->p, d->q, t, upper);
	return near_tail(d->b, d->a, d->q, d->p, -t, !upper);
}

static double
beta_edge_density(const Distribution *d, double x)
{
	return x == 0 ? end_density(d->a, d->b) : x == 1 ? end_density(d->b, d->a) : 0;
}

static double
beta_mean_gap(const Distribution *a, const Distribution *b)
{
	return a->p * b->q - b->p * a->q;
}

static double
beta_separation(const Distribution *a, const Distribution *b)
{
	return log_ratio(a->a, b->b, b->a, a->b);
}

static const Family beta_family = {
    .mean = beta_mean,
    .sd = beta_sd,
    .mode = beta_mode,
    .value = beta_value,
    .coordinate = beta_coordinate,
    .log_jacobian = beta_log_jacobian,
    .log_density = beta_log_density,
    .tail = beta_tail,
    .tail_inverse = shaped_tail_inverse,
    .edge_density = beta_edge_density,
    .mean_gap = beta_mean_gap,
    .separation = beta_separation,
    .log_value = beta_log_value,
    .log_coordinate = beta_log_coordinate,
};

Distribution
beta_distribution(double alpha, double beta)
{
	return (Distribution){
	    .family = &beta_family,
	    .a = alpha,
	    .b = beta,
	    .p = alpha / (alpha + beta),
	    .q = beta / (alpha + beta),
	    .df = INFINITY,
	    .log_peak = log_gamma_peak(alpha) + log_gamma_peak(beta) - log_gamma_peak(alpha + beta),
	    .knee = log1p(1 / alpha) - log1p(1 / beta),
	    .width = sqrt(1 / (alpha + 1) + 1 / (beta + 1)),
	};
}
