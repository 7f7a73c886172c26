/* The gamma family, with t = log(x / mean). */
#include <Rmath.h>

#include "math/family_shaped.h"

static double
gamma_mean(const Distribution *d)
{
	return d->a * d->scale;
}

static double
gamma_sd(const Distribution *d)
{
	return sqrt(d->a) * d->scale;
}

static double
gamma_mode(const Distribution *d)
{
	return fmax(d->a - 1, 0) * d->scale;
}

static double
gamma_log_value(const Distribution *d, double t)
{
	return t + log_ratio(d->a, d->scale, 1, 1);
}

static double
gamma_log_coordinate(const Distribution *d, double log_x)
{
	return log_x - gamma_log_value(d, 0);
}

static double
gamma_value(const Distribution *d, double t)
{
	return isnormal(gamma_mean(d)) && fabs(t) < 700 ? gamma_mean(d) * exp(t)
	                                                : exp(gamma_log_value(d, t));
}

static double
gamma_coordinate(const Distribution *d, double x)
{
	return x <= 0 ? -INFINITY : log_ratio(x, 1, d->scale, d->a);
}

static double
gamma_log_density(const Distribution *d, double t)
{
	return d->log_peak - d->a * exp_excess(t);
}

double
unit_gamma_tail(double shape, double t, bool upper)
{
	double x = t > -700 ? shape * exp(t) : exp(log(shape) + t);

	if (x >= TINY_VALUE)
		return pgamma(x, shape, 1, !upper, false);
	return power_law_tail(pgamma(TINY_VALUE, shape, 1, true, false),
	                      pgamma(TINY_VALUE, shape, 1, false, false), shape, log(shape) + t, upper);
}

static double
gamma_tail(const Distribution *d, double t, bool upper)
{
	return d->a >= SADDLEPOINT_SHAPE ? saddlepoint_tail(d, t, upper)
	                                 : unit_gamma_tail(d->a, t, upper);
}

static double
gamma_edge_density(const Distribution *d, double x)
{
	return x == 0 ? end_density(d->a, 1 / d->scale) : 0;
}

static double
gamma_separation(const Distribution *a, const Distribution *b)
{
	return log_ratio(a->a, a->scale, b->a, b->scale);
}

/* Either mean may overflow. */
static double
gamma_mean_gap(const Distribution *a, const Distribution *b)
{
	double separation = gamma_separation(a, b);
	double gap = gamma_mean(a) - gamma_mean(b);

	if (isfinite(gap))
		return gap;
	return copysign(gamma_value(separation > 0 ? a : b, log(-expm1(-fabs(separation)))),
	                separation);
}

/* At scale 1, A / (A + B) is a beta variable, whose t is A's less B's. */
static double
gamma_prob_greater(const Distribution *a, const Distribution *b)
{
	Distribution share = beta_distribution(a->a, b->a);

	return share.family->tail(&share, gamma_separation(b, a), true);
}

static const Family gamma_family = {
    .mean = gamma_mean,
    .sd = gamma_sd,
    .mode = gamma_mode,
    .value = gamma_value,
    .coordinate = gamma_coordinate,
    .log_jacobian = gamma_log_value,
    .log_density = gamma_log_density,
    .tail = gamma_tail,
    .tail_inverse = shaped_tail_inverse,
    .edge_density = gamma_edge_density,
    .mean_gap = gamma_mean_gap,
    .separation = gamma_separation,
    .log_value = gamma_log_value,
    .log_coordinate = gamma_log_coordinate,
    .prob_greater = gamma_prob_greater,
};

Distribution
gamma_distribution(double shape, double scale)
{
	return (Distribution){
	    .family = &gamma_family,
	    .a = shape,
	    .b = INFINITY,
	    .q = 1,
	    .scale = scale,
	    .df = INFINITY,
	    .log_peak = log_gamma_peak(shape),
	    .knee = log1p(1 / shape),
	    .width = 1 / sqrt(shape + 1),
	};
}
