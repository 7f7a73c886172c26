#include "math/family_shaped.h"

#include <Rmath.h>

#include "math/root.h"

#define NEWTON_STEPS 12
/* In widths. A step of fourth order that is this short leaves an error below 1e-13 widths. */
#define FINAL_STEP 5e-4

double
exp_excess(double s)
{
	double series = 1;

	if (fabs(s) > 0.05)
		return s == INFINITY ? s : expm1(s) - s;
	for (int k = 9; k > 2; k--)
		series = 1 + series * s * (1.0 / k);
	return series * s * s / 2;
}

double
log_gamma_peak(double a)
{
	double r = 1 / (a * a);

	if (a < 16)
		return a * log(a) - a - lgamma(a);
	return log(a) / 2 - M_LN_SQRT_2PI -
	       (1 / 12.0 + r * (-1 / 360.0 + r * (1 / 1260.0 + r * (-1 / 1680.0 + r / 1188)))) / a;
}

double
log_ratio(double a, double b, double c, double d)
{
	double left = a / c, right = b / d;

	if (isnormal(left) && isnormal(right) && isnormal(left * right))
		return log(left * right);
	return (log(a) - log(c)) + (log(b) - log(d));
}

/* What skewness adds to the signed root of the deviance to make it a normal score. */
static double
skew_shift(const Distribution *d)
{
	return (d->q - d->p) / (3 * sqrt(d->a * d->q));
}

double
saddlepoint_tail(const Distribution *d, double t, bool upper)
{
	double root = copysign(sqrt(2 * (d->log_peak - d->family->log_density(d, t))), t);

	/* Near the peak the subtraction above has too few digits left. */
	if (fabs(root) < 1)
		root = t * sqrt(d->a * d->q) * (1 + t * (d->q - d->p) / 6);
	return pnorm(root + skew_shift(d), 0, 1, !upper, false);
}

double
power_law_tail(double below, double above, double shape, double log_x, bool upper)
{
	double log_share = shape * (log_x - log(TINY_VALUE));

	return upper ? fmin(1, above - below * expm1(log_share)) : below * exp(log_share);
}

/* Inverts the series of the deviance in t. Small shapes have no such series. */
static double
first_guess(const Distribution *d, double probability, bool upper)
{
	double information = d->a * d->q, skew = d->q - d->p;

	if (information < 0.3)
		return d->knee;

	double s = (qnorm(probability, 0, 1, !upper, false) - skew_shift(d)) / sqrt(information);
	double cubic = (5 * skew * skew - 3 + 18 * d->p * d->q) / 72;

	s = fmin(fmax(s, -3), 3);
	return s * (1 + s * (-skew / 6 + s * cubic));
}

typedef struct TailTarget
{
	const Distribution *d;
	double probability;
	bool upper;
} TailTarget;

static double
tail_excess(const void *data, double t)
{
	const TailTarget *target = data;
	double excess = log(target->d->family->tail(target->d, t, target->upper) / target->probability);

	return target->upper ? -excess : excess;
}

/*
 * The log of either tail is concave in t, so Newton's method on it converges from anywhere short of
 * underflow. Reverting its Taylor series makes the steps of fourth order, and usually one is
 * enough.
 */
double
shaped_tail_inverse(const Distribution *d, double probability, bool upper)
{
	double t = first_guess(d, probability, upper);

	for (int i = 0; i < NEWTON_STEPS; i++)
	{
		double tail = d->family->tail(d, t, upper);
		double hazard = exp(d->family->log_density(d, t)) / (upper ? -tail : tail);
		double step = log(probability / tail) / hazard;

		/* The log density's slope and curvature, and from them the log tail's over its slope. */
		double growth = expm1(fmin(t, 700)), damping = 1 / (d->q + d->p * (1 + growth));
		double slope = -d->a * d->q * (growth * damping);
		double curvature = -d->a * d->q * damping * ((1 + growth) * damping);
		double second = slope - hazard;
		double third = second * second + curvature - hazard * second;
		double reach = fabs(step) * (fabs(second) + 1 / d->width);

		if (!isfinite(reach))
			break;
		t += reach > 1
		         ? step
		         : step * (1 + step * (-second / 2 + step * (second * second / 2 - third / 6)));
		if (reach < FINAL_STEP)
			return t;
	}
	return find_root((RootProblem){tail_excess, &(TailTarget){d, probability, upper}, d->knee,
	                               d->width, .limit = 1e300, .tolerance = 1e-14 * d->width});
}
