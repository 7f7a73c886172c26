/*
 * A model is five choices between two outcomes, each with the probability sin² of an angle. In
 * angles an optimum at 0 or 1 is an ordinary peak, and a choice made n times has curvature 4n.
 */
#include "math/btydti_sprint.h"

#include <string.h>

#include "math/btydti.h"
#include "math/host.h"
#include "math/quasi_newton.h"

#define CHOICES 5
#define SURVIVE BTYDTI_EVENTS /* to stay alive or to fall dormant */

static const int outcomes[CHOICES][2] = {{START_ALIVE, START_DORMANT},
                                         {BUY, IDLE},
                                         {DORMANT_TO_ALIVE, STAY_DORMANT},
                                         {ALIVE_TO_DEAD, SURVIVE},
                                         {ALIVE_TO_DORMANT, STAY_ALIVE}};

/* It aims past the tolerance, so that the EM steps after it have next to nothing to gain. */
#define OVERSHOOT 0.01

typedef struct Sprint
{
	EventExpectation *expect;
	const void *context;
	double events[BTYDTI_EVENTS + 1];
	double counts[BTYDTI_EVENTS + 1];
	double tangents[CHOICES];
} Sprint;

static void
add_survivals(double *events)
{
	events[SURVIVE] = events[ALIVE_TO_DORMANT] + events[STAY_ALIVE];
}

static void
move_to(Sprint *sprint, const double *angles)
{
	for (int i = 0; i < CHOICES; i++)
	{
		double tangent = sprint->tangents[i] = tan(angles[i]);
		double second = sprint->events[outcomes[i][1]] = 1 / (1 + tangent * tangent);

		sprint->events[outcomes[i][0]] = fmin(tangent * tangent * second, 1);
	}
	sprint->events[ALIVE_TO_DORMANT] *= sprint->events[SURVIVE];
	sprint->events[STAY_ALIVE] *= sprint->events[SURVIVE];
}

static double
objective_at(void *context, const double *angles, double *gradient)
{
	Sprint *sprint = context;

	host_check_cancel();
	move_to(sprint, angles);

	double objective = sprint->expect(sprint->context, sprint->events, sprint->counts);

	add_survivals(sprint->counts);
	for (int i = 0; i < CHOICES; i++)
	{
		double tangent = sprint->tangents[i];

		gradient[i] = tangent == 0 ? 0
		                           : 2 * (sprint->counts[outcomes[i][0]] / tangent -
		                                  sprint->counts[outcomes[i][1]] * tangent);
	}
	return objective;
}

int
btydti_sprint(EventExpectation *expect, const void *context, double *events, int max_iterations,
              double tolerance)
{
	Sprint sprint = {expect, context};
	Ascent ascent = {.size = CHOICES};

	memcpy(sprint.events, events, sizeof(double) * BTYDTI_EVENTS);
	add_survivals(sprint.events);
	for (int i = 0; i < CHOICES; i++)
		ascent.at[i] =
		    atan2(sqrt(sprint.events[outcomes[i][0]]), sqrt(sprint.events[outcomes[i][1]]));
	ascent.objective = objective_at(&sprint, ascent.at, ascent.gradient);
	for (int i = 0; i < CHOICES; i++)
		ascent.metric[i][i] =
		    1 / (1 + sprint.counts[outcomes[i][0]] + sprint.counts[outcomes[i][1]]);
	ascent_approach(&ascent, objective_at, &sprint, max_iterations,
	                OVERSHOOT * tolerance * (1 + fabs(ascent.objective)));
	if (ascent.iterations > 0)
	{
		move_to(&sprint, ascent.at);
		memcpy(events, sprint.events, sizeof(double) * BTYDTI_EVENTS);
	}
	return ascent.iterations;
}
