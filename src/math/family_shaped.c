#include "math/family_shaped.h"

#include <Rmath.h>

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
