/* The normal and Student t families, with t = (x − location) / scale. A normal's may be 0. */
#include <Rmath.h>

#include "math/distribution.h"

static double
symmetric_mean(const Distribution *d)
{
	return d->df > 1 ? d->location : NAN;
}

static double
symmetric_sd(const Distribution *d)
{
	return d->df > 2 ? d->scale * sqrt(1 + 2 / (d->df - 2)) : INFINITY;
}

static double
symmetric_mode(const Distribution *d)
{
	return d->location;
}

static double
symmetric_value(const Distribution *d, double t)
{
	return d->scale == 0 ? d->location : fma(d->scale, t, d->location);
}

/* (x − y) / scale, where the difference alone may overflow. */
static double
standard_gap(double x, double y, double scale)
{
	return isfinite(x - y) ? (x - y) / scale : (x / 2 - y / 2) / scale * 2;
}

static double
symmetric_coordinate(const Distribution *d, double x)
{
	return d->scale == 0 && x == d->location ? INFINITY : standard_gap(x, d->location, d->scale);
}

static double
symmetric_log_jacobian(const Distribution *d, double t)
{
	return log(d->scale);
}

static double
symmetric_edge_density(const Distribution *d, double x)
{
	return x == d->location ? INFINITY : 0;
}

static double
symmetric_mean_gap(const Distribution *a, const Distribution *b)
{
	return a->location - b->location;
}

#define SYMMETRIC_FAMILY                                                                           \
	.mean = symmetric_mean, .sd = symmetric_sd, .mode = symmetric_mode, .value = symmetric_value,  \
	.coordinate = symmetric_coordinate, .log_jacobian = symmetric_log_jacobian,                    \
	.edge_density = symmetric_edge_density, .mean_gap = symmetric_mean_gap

static double
normal_log_density(const Distribution *d, double t)
{
	return d->log_peak - t * t / 2;
}

static double
normal_tail(const Distribution *d, double t, bool upper)
{
	return pnorm(t, 0, 1, !upper, false);
}

static double
normal_tail_inverse(const Distribution *d, double probability, bool upper)
{
	return qnorm(probability, 0, 1, !upper, false);
}

/* The sd of A − B in units of the larger sd, and its mean in its own sds. */
typedef struct Difference
{
	double unit, sd, score;
} Difference;

static Difference
difference_of(const Distribution *a, const Distribution *b)
{
	double unit = fmax(a->scale, b->scale);
	double sd = unit == 0 ? 1 : hypot(a->scale / unit, b->scale / unit);

	return (Difference){
	    unit, sd,
	    a->location == b->location ? 0 : standard_gap(a->location, b->location, unit) / sd};
}

static double
normal_prob_greater(const Distribution *a, const Distribution *b)
{
	return pnorm(difference_of(a, b).score, 0, 1, true, false);
}

static double
normal_expected_loss(const Distribution *chosen, const Distribution *other)
{
	Difference difference = difference_of(other, chosen);
	double z = fmin(fabs(difference.score), 40);
	double overlap = fmax(0, dnorm(z, 0, 1, false) - z * pnorm(-z, 0, 1, true, false));

	return fmax(symmetric_mean_gap(other, chosen), 0) + difference.unit * (difference.sd * overlap);
}

static const Family normal_family = {
    SYMMETRIC_FAMILY,
    .log_density = normal_log_density,
    .tail = normal_tail,
    .tail_inverse = normal_tail_inverse,
    .prob_greater = normal_prob_greater,
    .expected_loss = normal_expected_loss,
};

Distribution
normal_distribution(double mean, double sd)
{
	return (Distribution){
	    .family = &normal_family,
	    .a = INFINITY,
	    .b = INFINITY,
	    .location = mean,
	    .scale = fabs(sd), /* never -0 */
	    .df = INFINITY,
	    .log_peak = -M_LN_SQRT_2PI,
	    .width = 1,
	};
}

static double
student_log_density(const Distribution *d, double t)
{
	double square = t * t / d->df;

	return d->log_peak -
	       (d->df + 1) / 2 * (isfinite(square) ? log1p(square) : 2 * log(fabs(t)) - log(d->df));
}

/* T² / (df + T²) is a beta variable, whose t is log T². */
static double
student_tail(const Distribution *d, double t, bool upper)
{
	Distribution square = beta_distribution(0.5, d->df / 2);
	double beyond = square.family->tail(&square, 2 * log(fabs(t)), true) / 2;

	return (t > 0) == upper ? beyond : 1 - beyond;
}

static double
student_tail_inverse(const Distribution *d, double probability, bool upper)
{
	Distribution square = beta_distribution(0.5, d->df / 2);
	double distance = exp(distribution_cut(&square, 2 * probability, true) / 2);

	return upper ? distance : -distance;
}

static const Family student_t_family = {
    SYMMETRIC_FAMILY,
    .log_density = student_log_density,
    .tail = student_tail,
    .tail_inverse = student_tail_inverse,
};

Distribution
student_t_distribution(double df, double location, double scale)
{
	Distribution d = normal_distribution(location, scale);

	d.family = &student_t_family;
	d.df = df;
	d.log_peak = -log(df) / 2 - lbeta(df / 2, 0.5);
	d.width = fmin(1, sqrt(df));
	return d;
}
