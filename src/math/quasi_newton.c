#include "math/quasi_newton.h"

#include <math.h>
#include <string.h>

/* Parameters are on log scales, where a longer step tends to land on a plateau. */
#define LONGEST_STEP 1.5
#define SHORTEST_STEP 1e-9
#define SUFFICIENT_GAIN 1e-4
#define DIFFERENCE_STEP 1e-5
#define LEAST_CURVATURE 1e-4

typedef double Vector[ASCENT_MAX_SIZE];

static double
dot(int size, const double *a, const double *b)
{
	double sum = 0;

	for (int i = 0; i < size; i++)
		sum += a[i] * b[i];
	return sum;
}

static void
apply_metric(const Ascent *ascent, const double *vector, double *result)
{
	for (int i = 0; i < ascent->size; i++)
		result[i] = dot(ascent->size, ascent->metric[i], vector);
}

Ascent
ascent_start(int size, const double *at, double curvature)
{
	Ascent ascent = {.size = size};

	for (int i = 0; i < size; i++)
	{
		ascent.at[i] = at[i];
		ascent.metric[i][i] = 1 / curvature;
	}
	return ascent;
}

static bool
is_near_top(const Ascent *ascent, double tolerance)
{
	Vector step;

	apply_metric(ascent, ascent->gradient, step);
	return dot(ascent->size, step, ascent->gradient) / 2 <= tolerance;
}

/* `fall` is by how much the gradient fell over `step`. */
static void
update_metric(Ascent *ascent, const double *step, const double *fall)
{
	double curvature = dot(ascent->size, step, fall);
	Vector mapped;

	/* Where the surface bends upwards there is nothing to learn but to go faster. */
	if (!(curvature > 0))
	{
		for (int i = 0; i < ascent->size; i++)
			for (int j = 0; j < ascent->size; j++)
				ascent->metric[i][j] *= 2;
		return;
	}
	apply_metric(ascent, fall, mapped);

	double stretch = 1 + dot(ascent->size, fall, mapped) / curvature;

	for (int i = 0; i < ascent->size; i++)
		for (int j = 0; j < ascent->size; j++)
			ascent->metric[i][j] +=
			    (stretch * step[i] * step[j] - step[i] * mapped[j] - mapped[i] * step[j]) /
			    curvature;
}

/* Backtracks along the metric's direction. False if no step gains anything. */
static bool
take_step(Ascent *ascent, AscentObjective objective, void *context)
{
	int size = ascent->size;
	Vector direction;

	apply_metric(ascent, ascent->gradient, direction);

	double norm = sqrt(dot(size, direction, direction));
	double slope = dot(size, direction, ascent->gradient);
	double length = fmin(1, LONGEST_STEP / norm);

	while (length * norm > SHORTEST_STEP)
	{
		Vector step;
		Vector at;
		Vector gradient;
		Vector fall;

		for (int i = 0; i < size; i++)
			at[i] = ascent->at[i] + (step[i] = length * direction[i]);

		double reached = objective(context, at, gradient);

		if (reached > ascent->objective + SUFFICIENT_GAIN * length * fmax(slope, 0))
		{
			for (int i = 0; i < size; i++)
				fall[i] = ascent->gradient[i] - gradient[i];
			update_metric(ascent, step, fall);
			memcpy(ascent->at, at, size * sizeof(double));
			memcpy(ascent->gradient, gradient, size * sizeof(double));
			ascent->objective = reached;
			ascent->iterations++;
			return true;
		}
		length *= 0.3;
	}
	return false;
}

/* The inverse of the Cholesky factor of curvature + ridge I. False if that is not positive. */
static bool
inverse_factor(int size, AscentMatrix curvature, double ridge, AscentMatrix inverse)
{
	AscentMatrix factor;

	memset(inverse, 0, sizeof(AscentMatrix));
	for (int i = 0; i < size; i++)
	{
		for (int j = 0; j < i; j++)
			factor[i][j] =
			    ((curvature[i][j] + curvature[j][i]) / 2 - dot(j, factor[i], factor[j])) /
			    factor[j][j];

		double pivot = curvature[i][i] + ridge - dot(i, factor[i], factor[i]);

		if (pivot < LEAST_CURVATURE / 2)
			return false;
		factor[i][i] = sqrt(pivot);
		inverse[i][i] = 1 / factor[i][i];
		for (int j = 0; j < i; j++)
			for (int k = j; k < i; k++)
				inverse[i][j] -= factor[i][k] * inverse[k][j] / factor[i][i];
	}
	return true;
}

/* Replaces the metric, which knows only the directions travelled, by differences of gradients. */
static void
measure_metric(Ascent *ascent, AscentObjective objective, void *context)
{
	int size = ascent->size;
	AscentMatrix curvature;
	double ridge = LEAST_CURVATURE;

	for (int i = 0; i < size; i++)
	{
		/* Towards 0, which is away from the domain's edge. */
		double step = copysign(DIFFERENCE_STEP, -ascent->at[i]);
		Vector at;
		Vector gradient;

		memcpy(at, ascent->at, sizeof(Vector));
		at[i] += step;
		objective(context, at, gradient);
		for (int j = 0; j < size; j++)
			curvature[i][j] = (ascent->gradient[j] - gradient[j]) / step;
	}
	while (!inverse_factor(size, curvature, ridge, ascent->root))
		ridge *= 4;
	memset(ascent->metric, 0, sizeof(AscentMatrix));
	for (int k = 0; k < size; k++)
		for (int i = 0; i <= k; i++)
			for (int j = 0; j <= k; j++)
				ascent->metric[i][j] += ascent->root[k][i] * ascent->root[k][j];
}

void
ascent_approach(Ascent *ascent, AscentObjective objective, void *context, int max_iterations,
                double tolerance)
{
	while (ascent->iterations < max_iterations && !is_near_top(ascent, tolerance) &&
	       take_step(ascent, objective, context))
		;
}

void
ascent_climb(Ascent *ascent, AscentObjective objective, void *context, int max_iterations,
             double tolerance)
{
	ascent->objective = objective(context, ascent->at, ascent->gradient);
	for (bool measured = false;; measured = true)
	{
		int before = ascent->iterations;

		ascent_approach(ascent, objective, context, max_iterations, tolerance);
		if (measured && ascent->iterations == before)
			break;
		measure_metric(ascent, objective, context);
	}
	ascent->converged = is_near_top(ascent, tolerance);
}
