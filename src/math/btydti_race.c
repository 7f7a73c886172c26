/*
 * A start in a poor mode often crawls for longer than all the rest take. So they climb in laps of
 * doubling length, and those that are beaten drop out.
 */
#include "math/btydti_race.h"

#include <float.h>
#include <string.h>

#define FIRST_LAP 12
/* A start this close in log-likelihood may be near a saddle: slow at first, and then fast. */
#define CLOSE_BEHIND 2

typedef struct Race
{
	const EmProblem *problem;
	EventExpectation *expect;
	const EmOptions *options;
} Race;

typedef struct Runner
{
	double *events;
	EmResult result;
	double gain; /* in its latest lap */
} Runner;

static bool
has_finished(const Race *race, const Runner *runner)
{
	return runner->result.converged || runner->result.iterations == race->options->max_iterations ||
	       !isfinite(runner->result.objective);
}

/* EM alone finds the mode. Later laps begin with a sprint, and EM says if it has arrived. */
static void
run_lap(const Race *race, Runner *runner, int64_t length)
{
	EmResult before = runner->result;
	EmOptions lap = *race->options;
	int left = lap.max_iterations - before.iterations;
	int sprinted = 0;

	if (before.iterations > 0 && lap.accelerate)
		sprinted = btydti_sprint(race->expect, race->problem->context, runner->events, left / 2,
		                         lap.tolerance);
	lap.max_iterations = length < left - sprinted ? (int) length : left - sprinted;
	runner->result = em_run(race->problem, &lap, runner->events);
	runner->result.iterations += before.iterations + sprinted;
	runner->gain = runner->result.objective - before.objective;
}

/* Whether another lap like its last would still leave it well behind. */
static bool
is_beaten(const Runner *runner, const Runner *leader)
{
	return leader->result.objective - runner->result.objective > runner->gain + CLOSE_BEHIND;
}

EmResult
btydti_race(const EmProblem *problem, EventExpectation *expect, const EmOptions *options,
            double (*starts)[BTYDTI_EVENTS], int count)
{
	Race race = {problem, expect, options};
	Runner runners[MAX_STARTS];

	if (count <= 1)
		return em_run(problem, options, starts[0]);
	for (int i = 0; i < count; i++)
		runners[i] = (Runner){starts[i], {.objective = -DBL_MAX}};
	for (int64_t lap = FIRST_LAP; count > 1 || !has_finished(&race, &runners[0]); lap *= 2)
	{
		for (int i = 0; i < count; i++)
		{
			if (lap == FIRST_LAP || !has_finished(&race, &runners[i]))
				run_lap(&race, &runners[i], lap);
			if (runners[i].result.objective > runners[0].result.objective)
			{
				Runner overtaken = runners[0];

				runners[0] = runners[i];
				runners[i] = overtaken;
			}
		}
		for (int i = count; i-- > 1;)
			if (has_finished(&race, &runners[i]) || is_beaten(&runners[i], &runners[0]))
				runners[i] = runners[--count];
	}
	memmove(starts[0], runners[0].events, sizeof(starts[0]));
	return runners[0].result;
}
