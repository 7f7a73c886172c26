/*
 * Quantiles of treatment / control. The unknown u is the ratio's log for positive families, and its
 * asinh for the others, whose ratio may have either sign.
 */
#include <Rmath.h>

#include "math/compare.h"
#include "math/host.h"
#include "math/reach.h"
#include "math/root.h"

#define MAX_LOG_RATIO 710

typedef struct Ratio
{
	const Distribution *treatment, *control;
	Reach treatment_reach, control_reach;
	bool positive;
	double probability;
	bool upper;
	double u;
} Ratio;

/* The t of `to` at the ratio times `from`'s value at t, or at that value over the ratio. */
static double
matching(const Ratio *ratio, const Distribution *from, double t, const Distribution *to,
         bool divide)
{
	const Family *family = from->family;

	if (ratio->positive)
		return family->log_coordinate(to,
		                              family->log_value(from, t) + (divide ? -ratio->u : ratio->u));

	double x = family->value(from, t);

	if (x != 0)
		x = divide ? x / sinh(ratio->u) : ratio->u == 0 ? 0 : x * sinh(ratio->u);
	return family->coordinate(to, x);
}

static void
beyond_ratio_at(const void *data, double t, double *value)
{
	const Ratio *ratio = data;
	const Family *family = ratio->control->family;
	bool flipped = !ratio->positive && family->value(ratio->control, t) < 0;
	double match = matching(ratio, ratio->control, t, ratio->treatment, false);

	*value = exp(family->log_density(ratio->control, t)) *
	         family->tail(ratio->treatment, match, ratio->upper != flipped);
}

/* As a difference of normal scores, which is nearly linear in u. */
static double
score_excess(const void *data, double u)
{
	Ratio ratio = *(const Ratio *) data;
	const Distribution *control = ratio.control, *treatment = ratio.treatment;
	Reach own = ratio.control_reach, other = ratio.treatment_reach;
	Landmark *landmarks =
	    host_alloc((own.last - own.first + other.last - other.first + 3) * sizeof(Landmark));
	int count = 0;
	double beyond;

	ratio.u = u;
	for (int number = own.first; number <= own.last; number++)
		landmarks[count++] = landmark_of(control, number);
	for (int number = other.first; number <= other.last; number++)
		landmarks[count++] = (Landmark){
		    matching(&ratio, treatment, landmark_of(treatment, number).at, control, true), 0};
	landmarks[count++] = (Landmark){control->family->coordinate(control, 0), 0};
	integrate((Integrand){beyond_ratio_at, &ratio, 1}, landmark_of(control, own.first).at,
	          landmark_of(control, own.last).at, landmarks, count, &beyond);
	host_free(landmarks);
	return qnorm(fmin(beyond, 1), 0, 1, !ratio.upper, false) -
	       qnorm(ratio.probability, 0, 1, !ratio.upper, false);
}

static double
lift_bound(Ratio ratio, bool upper)
{
	const Distribution *control = ratio.control, *treatment = ratio.treatment;
	const Family *family = control->family;
	double start, step;

	if (ratio.positive)
	{
		start = family->log_value(treatment, 0) - family->log_value(control, 0);
		step = treatment->width * treatment->q + control->width * control->q;
	}
	else
	{
		start = control->location == 0 ? 0 : asinh(treatment->location / control->location);
		step = (treatment->scale + control->scale) /
		       (fabs(treatment->location) + fabs(control->location));
	}
	step = fmax(fmin(2 * step, 1), 1e-15);
	ratio.upper = upper;

	double u =
	    find_root((RootProblem){score_excess, &ratio, start, step, MAX_LOG_RATIO, 1e-10 * step});

	if (u == MAX_LOG_RATIO || (u == -MAX_LOG_RATIO && !ratio.positive))
		return u * INFINITY;
	return ratio.positive ? expm1(u) : sinh(u) - 1;
}

Bounds
lift_interval(const Distribution *treatment, const Distribution *control, double level)
{
	Ratio ratio = {treatment,
	               control,
	               reach_of(treatment, SHALLOW_TAIL),
	               reach_of(control, SHALLOW_TAIL),
	               .positive = control->family->log_value != NULL,
	               .probability = (1 - level) / 2};

	if (!ratio.positive && control->location == 0 && control->scale == 0)
		return (Bounds){NAN, NAN};

	double lower = lift_bound(ratio, false), upper = lift_bound(ratio, true);

	return (Bounds){fmin(lower, upper), fmax(lower, upper)};
}
