#include "math/newton.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#include "math/host.h"

#define MAX_STEP 2.0
#define MAX_ITERATIONS 200
#define MAX_HALVINGS 30
/* Steps taken on the gradient's word alone, once the value no longer shows a gain. */
#define BLIND_STEPS 3
#define CLIMB_TOLERANCE 1e-10
#define PROFILE_TOLERANCE 0.1
#define PROFILE_SPACING 1.0
#define MAX_PROFILE 48

NewtonPoint
newton_evaluate(const NewtonProblem *problem, const double *at)
{
	NewtonPoint point = {0};

	host_check_cancel();
	for (int i = 0; i < problem->size; i++)
		point.at[i] = fmin(fmax(at[i], problem->lower[i]), problem->upper[i]);
	problem->evaluate(problem->data, &point);
	/* Terms of both signs overflow only where the data are all but impossible. */
	if (isnan(point.value))
		point.value = -INFINITY;
	return point;
}

static bool
is_blocked(const NewtonProblem *problem, const NewtonPoint *point, int i)
{
	return point->gradient[i] > 0 ? point->at[i] >= problem->upper[i]
	                              : point->at[i] <= problem->lower[i];
}

/*
 * Solves -H step = gradient by elimination. Pivots are made positive, so the step leads uphill
 * where the objective is not concave. Returns its length.
 */
static double
newton_step(const NewtonProblem *problem, const NewtonPoint *point, double *step)
{
	NewtonPoint system = *point;
	double inverse_pivot[NEWTON_MAX_SIZE] = {0};
	double length = 0;

	for (int i = 0; i < problem->size; i++)
	{
		if (!is_blocked(problem, point, i))
			inverse_pivot[i] = 1 / fmax(fabs(system.hessian[i][i]), DBL_EPSILON * DBL_EPSILON);
		for (int j = i + 1; j < problem->size; j++)
		{
			double factor = system.hessian[i][j] * inverse_pivot[i];

			system.gradient[j] += factor * system.gradient[i];
			for (int k = j; k < problem->size; k++)
				system.hessian[j][k] += factor * system.hessian[i][k];
		}
	}
	for (int i = problem->size - 1; i >= 0; i--)
	{
		step[i] = system.gradient[i];
		for (int j = i + 1; j < problem->size; j++)
			step[i] += system.hessian[i][j] * step[j];
		step[i] *= inverse_pivot[i];
		length = fmax(length, fabs(step[i]));
	}
	return length;
}

/* Ends with a step within `tolerance`, taken on the quadratic model with no further evaluation. */
static NewtonPoint
climb(const NewtonProblem *problem, const double *start, double tolerance)
{
	NewtonPoint point = newton_evaluate(problem, start);

	for (int iteration = 0, blind = 0; iteration < MAX_ITERATIONS && blind < BLIND_STEPS;
	     iteration++)
	{
		double step[NEWTON_MAX_SIZE] = {0};
		double length = newton_step(problem, &point, step);
		NewtonPoint next = point;
		int halvings = 0;

		if (length <= tolerance)
		{
			for (int i = 0; i < problem->size; i++)
			{
				next.at[i] += step[i];
				next.value += step[i] * point.gradient[i] / 2;
			}
			return isfinite(next.value) ? next : point;
		}
		do
		{
			if (halvings == MAX_HALVINGS)
				return point;
			for (int i = 0; i < problem->size; i++)
				next.at[i] = point.at[i] + ldexp(step[i] * fmin(1, MAX_STEP / length), -halvings);
			next = newton_evaluate(problem, next.at);
			halvings++;
		} while (!(newton_advantage(&point, &next) <= 0));
		blind = newton_advantage(&next, &point) > 0 ? 0 : blind + 1;
		point = next;
	}
	return point;
}

NewtonPoint
newton_search(const NewtonProblem *problem, const double *start, double last)
{
	int count = 2 + (int) fmin(fabs(last - start[0]) / PROFILE_SPACING, MAX_PROFILE - 2);
	NewtonPoint profile[MAX_PROFILE];
	NewtonProblem pinned = *problem;
	NewtonPoint best = {.value = -INFINITY};

	for (int i = 0; i < count; i++)
	{
		pinned.lower[0] = pinned.upper[0] = start[0] + (last - start[0]) * i / (count - 1);
		profile[i] = climb(&pinned, i == 0 ? start : profile[i - 1].at, PROFILE_TOLERANCE);
	}
	for (int i = 0; i < count; i++)
		if ((i == 0 || profile[i].value > profile[i - 1].value) &&
		    (i == count - 1 || profile[i].value >= profile[i + 1].value))
		{
			NewtonPoint peak = climb(problem, profile[i].at, CLIMB_TOLERANCE);

			if (peak.value > best.value)
				best = peak;
		}
	return best;
}
