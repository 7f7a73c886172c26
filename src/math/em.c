#include "math/em.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "math/host.h"

/* The longest leap allowed grows by this factor while leaps succeed, and shrinks when one fails. */
#define REACH_FACTOR 4.0

/* Parameters, the objective there, and where one EM step leads from them. */
typedef struct Point
{
	double *at;
	double *next;
	double objective;
} Point;

typedef struct Climb
{
	const EmProblem *problem;
	int steps_left;
	double reach;
} Climb;

static void
copy_parameters(const Climb *climb, double *to, const double *from)
{
	memcpy(to, from, sizeof(double) * climb->problem->size);
}

static void
evaluate(const Climb *climb, Point *point)
{
	const EmProblem *problem = climb->problem;

	host_check_cancel();
	point->objective =
	    problem->step(problem->context, point->at, climb->steps_left > 0 ? point->next : NULL);
}

/* `to` may be `from`. */
static void
advance(Climb *climb, const Point *from, Point *to)
{
	copy_parameters(climb, to->at, from->next);
	climb->steps_left--;
	evaluate(climb, to);
}

static void
swap_points(Point *a, Point *b)
{
	Point kept = *a;

	*a = *b;
	*b = kept;
}

/*
 * SQUAREM (Varadhan and Roland) on the parameters' square roots. There a leap cannot go negative,
 * an optimum on the boundary is an ordinary fixed point, and distance is Fisher's. Returns the
 * leap's length in EM steps.
 */
static double
extrapolate(const Climb *climb, const Point *first, const Point *second, double *leap)
{
	const EmProblem *problem = climb->problem;
	double speed = 0;
	double bend = 0;

	for (int i = 0; i < problem->size; i++)
	{
		double before = sqrt(second->at[i]) - sqrt(first->at[i]);
		double after = sqrt(second->next[i]) - sqrt(second->at[i]);

		speed += before * before;
		bend += (after - before) * (after - before);
	}

	double length = bend > 0 ? fmin(fmax(sqrt(speed / bend), 1), climb->reach) : 1;

	for (int i = 0; i < problem->size; i++)
	{
		double origin = sqrt(first->at[i]);
		double before = sqrt(second->at[i]) - origin;
		double after = sqrt(second->next[i]) - sqrt(second->at[i]);
		double root = origin + length * (2 * before + length * (after - before));

		/* A leap must neither revive a parameter nor put one where EM cannot bring it back. */
		leap[i] = root == 0 || second->next[i] == 0 ? second->next[i] : root * root;
	}
	problem->normalise(problem->context, leap);
	return length;
}

/* Leaps from two successive points, settles by one EM step, and keeps the result if no worse. */
static bool
try_leap(Climb *climb, const Point *first, Point *second, Point *trial)
{
	double length = extrapolate(climb, first, second, trial->at);

	climb->steps_left--;
	evaluate(climb, trial);
	if (isfinite(trial->objective))
		advance(climb, trial, trial);

	if (!(trial->objective >= second->objective))
	{
		climb->reach = fmax(length / REACH_FACTOR, 1);
		return false;
	}
	if (length == climb->reach)
		climb->reach *= REACH_FACTOR;
	swap_points(second, trial);
	return true;
}

/*
 * The stopping rule. A small gain is not enough: EM also crawls where a parameter near zero is
 * growing back, so none may still grow by a noticeable factor.
 */
static bool
has_converged(const Climb *climb, const Point *point, double gain, double tolerance)
{
	if (tolerance == 0 || gain > tolerance * (1 + fabs(point->objective)))
		return false;

	double growth = 1 + sqrt(tolerance);

	for (int i = 0; i < climb->problem->size; i++)
		if (point->next[i] > growth * point->at[i] + DBL_MIN)
			return false;
	return true;
}

EmResult
em_run(const EmProblem *problem, const EmOptions *options, double *parameters)
{
	size_t size = problem->size;
	double *memory = host_alloc(sizeof(double) * 6 * size);
	Point best = {memory, memory + size, 0};
	Point latest = {memory + 2 * size, memory + 3 * size, 0};
	Point trial = {memory + 4 * size, memory + 5 * size, 0};
	Climb climb = {problem, options->max_iterations, REACH_FACTOR};
	bool converged = false;

	copy_parameters(&climb, best.at, parameters);
	evaluate(&climb, &best);
	while (!converged && climb.steps_left > 0 && isfinite(best.objective))
	{
		advance(&climb, &best, &latest);
		if (options->accelerate && climb.steps_left >= 2 &&
		    !try_leap(&climb, &best, &latest, &trial) && climb.steps_left > 0)
			advance(&climb, &latest, &latest);

		converged =
		    climb.steps_left > 0 &&
		    has_converged(&climb, &latest, latest.objective - best.objective, options->tolerance);
		swap_points(&best, &latest);
	}
	copy_parameters(&climb, parameters, best.at);
	host_free(memory);
	return (EmResult){best.objective, options->max_iterations - climb.steps_left, converged};
}
