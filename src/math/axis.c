#include "math/axis.h"

#include "math/host.h"

/* Arms any narrower, next to the widest, are as good as points; any farther, as never meeting. */
#define LEAST_SPREAD 1e-80
#define FARTHEST_POSITION 1e250

static double
position_from(const Axis *axis, const Arm *origin, const Arm *arm)
{
	const Distribution *d = arm->d;

	if (!shifts_and_scales(d))
		return d->family->separation(d, origin->d);
	if (d->location == origin->d->location)
		return 0;

	Distribution ruler = normal_distribution(origin->d->location, axis->widest->d->scale);

	return fmin(fmax(ruler.family->coordinate(&ruler, d->location), -FARTHEST_POSITION),
	            FARTHEST_POSITION);
}

/*
 * No arm can be the greatest below the origin's reach, so any that is narrow and matters lies near
 * the origin, where doubles are dense.
 */
Axis
axis_create(const Distribution *distributions, int count, double tail)
{
	Arm *arms = host_alloc(count * sizeof(Arm));
	Axis axis = {arms, count, arms, arms, arms};

	for (int i = 0; i < count; i++)
	{
		host_check_cancel();
		arms[i] = (Arm){distributions + i, .spread = 1, .reach = reach_of(distributions + i, tail)};
		if (arms[i].d->scale > axis.widest->d->scale)
			axis.widest = arms + i;
	}
	for (Arm *arm = arms; arm < arms + count; arm++)
	{
		if (shifts_and_scales(arm->d) && arm->d->scale < axis.widest->d->scale)
			arm->spread = fmax(arm->d->scale / axis.widest->d->scale, LEAST_SPREAD);
		arm->lower = arm->spread * landmark_of(arm->d, arm->reach.first).at;
		arm->upper = arm->spread * landmark_of(arm->d, arm->reach.last).at;
		if (position_from(&axis, axis.origin, arm) + arm->lower > axis.origin->lower)
			axis.origin = arm;
	}
	return axis;
}

void
axis_centre(Axis *axis, const Arm *centre)
{
	for (Arm *arm = axis->arms; arm < axis->arms + axis->count; arm++)
	{
		arm->position = position_from(axis, centre, arm);
		arm->lower += arm->position;
		arm->upper += arm->position;
	}
}

double
axis_top(const Axis *axis, const Arm *except)
{
	double top = -INFINITY;

	for (const Arm *arm = axis->arms; arm < axis->arms + axis->count; arm++)
		if (arm != except)
			top = fmax(top, arm->upper);
	return top;
}

void
axis_integrate(const Axis *axis, Integrand integrand, double lower, double upper, double *integrals)
{
	size_t capacity = 0;
	int count = 0;

	for (int i = 0; i < axis->count; i++)
		capacity += axis->arms[i].reach.last - axis->arms[i].reach.first + 1;

	Landmark *landmarks = host_alloc(capacity * sizeof(Landmark));

	for (const Arm *arm = axis->arms; arm < axis->arms + axis->count; arm++)
		for (int number = arm->reach.first; number <= arm->reach.last; number++)
		{
			Landmark own = landmark_of(arm->d, number);

			host_check_cancel_at(count);
			landmarks[count++] =
			    (Landmark){arm->position + arm->spread * own.at, arm->spread * own.spacing};
		}
	integrate(integrand, lower, upper, landmarks, count, integrals);
	host_free(landmarks);
}
