/* BFGS on the E-step's gradient, for where EM crawls: along a ridge, or towards a boundary. */
#ifndef CONJHMM_BTYDTI_SPRINT_H
#define CONJHMM_BTYDTI_SPRINT_H

/* From the probability of each BtydtiEvent, fills in their counts and returns the objective. */
typedef double EventExpectation(const void *context, const double *events, double *counts);

/* Moves `events` uphill, and returns the steps taken. `tolerance` is as for EM. */
extern int btydti_sprint(EventExpectation *expect, const void *context, double *events,
                         int max_iterations, double tolerance);

#endif
