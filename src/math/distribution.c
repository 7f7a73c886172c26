#include "math/distribution.h"

#include <math.h>

#include "math/root.h"

static double
log_pdf_at(const Distribution *d, double t)
{
	return d->family->log_density(d, t) - d->family->log_jacobian(d, t);
}

double
distribution_pdf(const Distribution *d, double x)
{
	double t = d->family->coordinate(d, x);

	return isfinite(t) ? exp(log_pdf_at(d, t)) : d->family->edge_density(d, x);
}

double
distribution_cdf(const Distribution *d, double x)
{
	return d->family->tail(d, d->family->coordinate(d, x), false);
}

double
distribution_cut(const Distribution *d, double probability, bool upper)
{
	if (probability > 0.5)
		return distribution_cut(d, 1 - probability, !upper);
	if (probability == 0)
		return upper ? INFINITY : -INFINITY;
	return d->family->tail_inverse(d, probability, upper);
}

double
distribution_quantile(const Distribution *d, double probability)
{
	return d->family->value(d, distribution_cut(d, probability, false));
}

static Bounds
interval_leaving(const Distribution *d, double below, double above)
{
	return (Bounds){distribution_quantile(d, below),
	                d->family->value(d, distribution_cut(d, above, true))};
}

Bounds
equal_tailed_interval(const Distribution *d, double level)
{
	return interval_leaving(d, (1 - level) / 2, (1 - level) / 2);
}

typedef struct Outside
{
	const Distribution *d;
	double probability;
} Outside;

/* `split` is the log of the probability left below an interval over that left above it. */
static double
share_below(const Outside *outside, double split)
{
	return outside->probability / (1 + exp(-split));
}

static double
density_imbalance(const void *data, double split)
{
	const Outside *outside = data;
	const Distribution *d = outside->d;

	return log_pdf_at(d, distribution_cut(d, share_below(outside, split), false)) -
	       log_pdf_at(d, distribution_cut(d, share_below(outside, -split), true));
}

Bounds
highest_density_interval(const Distribution *d, double level)
{
	Outside outside = {d, 1 - level};

	if (d->a == d->b && d->a >= 1)
		return equal_tailed_interval(d, level);
	/* With no peak inside, the interval starts from the end where the density is greater. */
	if (d->a <= 1 || d->b <= 1)
		return d->a <= d->b ? interval_leaving(d, 0, 1 - level) : interval_leaving(d, 1 - level, 0);

	double split = find_root((RootProblem){density_imbalance, &outside, .step = 2 * d->width,
	                                       .limit = 600, .tolerance = 1e-10});

	return interval_leaving(d, share_below(&outside, split), share_below(&outside, -split));
}
