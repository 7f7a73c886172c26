#include "math/root.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#include "math/host.h"

#define MAX_ITERATIONS 400
#define BISECT_EVERY 6

typedef struct Sample
{
	double x, y;
} Sample;

static Sample
sample(const RootProblem *problem, double x)
{
	host_check_cancel();
	x = fmin(fmax(x, -problem->limit), problem->limit);
	return (Sample){x, problem->function(problem->data, x)};
}

/* Walks out to a bracket, then closes it by false position with Anderson and Björck's damping. */
double
find_root(RootProblem problem)
{
	Sample new = sample(&problem, problem.start), old = new;
	double step = new.y > 0 ? -problem.step : problem.step;

	while (new.y != 0 && (new.y > 0) == (old.y > 0))
	{
		if (new.x == copysign(problem.limit, step))
			return new.x;
		old = new;
		new = sample(&problem, old.x + step);
		step *= 4;
	}
	for (int iteration = 1; iteration < MAX_ITERATIONS && new.y != 0; iteration++)
	{
		double margin = (problem.tolerance + DBL_EPSILON * fabs(new.x)) / fabs(old.x - new.x);
		bool bisect = !isfinite(new.y - old.y) || iteration % BISECT_EVERY == 0;
		double share = bisect ? 0.5 : new.y / (new.y - old.y);

		if (!(margin < 0.5))
			break;

		Sample next =
		    sample(&problem, new.x + (old.x - new.x) * fmin(fmax(share, margin), 1 - margin));

		if ((next.y > 0) != (new.y > 0))
			old = new;
		else if (!bisect)
			old.y *= next.y / new.y < 1 ? 1 - next.y / new.y : 0.5;
		new = next;
	}
	return new.x;
}
