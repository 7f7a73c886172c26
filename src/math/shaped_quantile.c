/* Inverts the tails of the beta and gamma families. */
#include <Rmath.h>

#include "math/family_shaped.h"
#include "math/root.h"

#define NEWTON_STEPS 12
/* In widths. A refined step that is this short leaves an error of about 1e-11 widths. */
#define FINAL_STEP 0.015
#define FRACTION_TERMS 80
#define FRACTION_SHAPE 1000

/* Inverts the series of the deviance in t. Small shapes have no such series. */
static double
first_guess(const Distribution *d, double probability, bool upper)
{
	double information = d->a * d->q, skew = d->q - d->p;

	if (information < 0.3)
		return d->knee;

	double stretch = 1 + (1 + d->p * d->q / 2) / (36 * information);
	double s =
	    (qnorm(probability, 0, 1, !upper, false) * stretch - skew_shift(d)) / sqrt(information);
	double cubic = (5 * skew * skew - 3 + 18 * d->p * d->q) / 72;
	double quartic = -skew * (1 + 2 * d->p * d->q) / 270;

	s = fmin(fmax(s, -3), 3);
	return s * (1 + s * (-skew / 6 + s * (cubic + s * quartic)));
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
 * A beta's density in t over its lower tail, by DiDonato and Morris's continued fraction, where
 * `slope` is a y − b x. NAN if it is slow to converge.
 */
static double
beta_hazard(double a, double b, double x, double y, double slope)
{
	double inverse = 1 / (a + 1);
	double top = a * (slope + 1) * inverse, bottom = 1, old_top = 1, old_bottom = 0;

	for (int m = 1; m <= FRACTION_TERMS; m++)
	{
		double common = m * (b - m) * x * inverse;
		double numerator = common * (a + (m - 1)) * inverse * (a + b + (m - 1)) * x;

		inverse = 1 / (a + (2 * m + 1));

		double denominator = m + common + (a + m) * (slope + 1 + m * (1 + y)) * inverse;
		double new_top = denominator * top + numerator * old_top;
		double new_bottom = denominator * bottom + numerator * old_bottom;

		if (fabs(new_top * bottom - top * new_bottom) < 2e-11 * top * new_bottom)
			return new_top / new_bottom;
		old_top = top;
		old_bottom = bottom;
		top = new_top;
		bottom = new_bottom;
		if (top > 1e100)
		{
			top *= 1e-100, old_top *= 1e-100;
			bottom *= 1e-100, old_bottom *= 1e-100;
		}
	}
	return NAN;
}

/* The log of a tail at some t, with what its Taylor series needs. */
typedef struct LogTail
{
	double value;
	double hazard;                 /* its slope */
	double slope, curvature, jerk; /* of the log density */
} LogTail;

static LogTail
log_tail(const Distribution *d, double t, bool upper)
{
	double growth = exp(t), damping = 1 / (d->q + d->p * growth);
	double x = d->p * growth * damping, y = d->q * damping;
	double log_density = d->family->log_density(d, t);
	LogTail tail = {
	    .hazard = NAN, .slope = d->a * y * (1 - growth), .curvature = -d->a * y * growth * damping};

	tail.jerk = tail.curvature * (y - x);
	/* Past the shoulder the fraction is several times quicker than a tail worked out afresh. */
	if (d->a + d->b < SADDLEPOINT_SHAPE && fmin(d->a, d->b) < FRACTION_SHAPE &&
	    (upper ? -tail.slope : tail.slope) > sqrt(-tail.curvature))
		tail.hazard = upper ? -beta_hazard(d->b, d->a, y, x, -tail.slope)
		                    : beta_hazard(d->a, d->b, x, y, tail.slope);
	if (isnan(tail.hazard))
	{
		tail.value = log(d->family->tail(d, t, upper));
		tail.hazard = (upper ? -1 : 1) * exp(log_density - tail.value);
	}
	else
		tail.value = log_density - log(fabs(tail.hazard));
	return tail;
}

/* Corrects a Newton step by reverting the log tail's Taylor series. */
static double
refined_step(const LogTail *tail, double step)
{
	/* The log tail's derivatives, each over its first. */
	double second = tail->slope - tail->hazard;
	double drift = tail->curvature - tail->hazard * second;
	double third = second * second + drift;
	double fourth = (second - tail->hazard) * third + 2 * second * drift + tail->jerk;
	double cubic = (3 * second * second - third) / 6;
	double quartic = (second * (10 * third - 15 * second * second) - fourth) / 24;

	return step * (1 + step * (-second / 2 + step * (cubic + step * quartic)));
}

/*
 * The log of either tail is concave in t, so Newton's method on it converges from anywhere short of
 * underflow. Usually one refined step is enough.
 */
double
shaped_tail_inverse(const Distribution *d, double probability, bool upper)
{
	double t = first_guess(d, probability, upper), target = log(probability);

	for (int i = 0; i < NEWTON_STEPS; i++)
	{
		LogTail tail = log_tail(d, t, upper);
		double step = (target - tail.value) / tail.hazard;
		double reach = fabs(step) * (fabs(tail.slope - tail.hazard) + 1 / d->width);

		if (!isfinite(reach))
			break;
		t += reach > 1 ? step : refined_step(&tail, step);
		if (reach < FINAL_STEP)
			return t;
	}
	return find_root((RootProblem){tail_excess, &(TailTarget){d, probability, upper}, d->knee,
	                               d->width, .limit = 1e300, .tolerance = 1e-14 * d->width});
}
