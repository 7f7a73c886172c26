/* Climbing from several starts, for the price of little more than the best. */
#ifndef CONJHMM_BTYDTI_RACE_H
#define CONJHMM_BTYDTI_RACE_H

#include "math/btydti.h"
#include "math/btydti_sprint.h"
#include "math/em.h"

#define MAX_STARTS 6

/* `expect` takes the problem's context. Leaves the highest point reached in starts[0]. */
extern EmResult btydti_race(const EmProblem *problem, EventExpectation *expect,
                            const EmOptions *options, double (*starts)[BTYDTI_EVENTS], int count);

#endif
