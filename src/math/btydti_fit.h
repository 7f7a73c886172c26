/* Baum-Welch for one BTYDTI parameter set, over one customer's silences or many customers'. */
#ifndef CONJHMM_BTYDTI_FIT_H
#define CONJHMM_BTYDTI_FIT_H

#include "math/btydti.h"
#include "math/em.h"

#define BTYDTI_MAX_ITERATIONS 2000
#define BTYDTI_TOLERANCE 1e-10

typedef struct BtydtiOptions
{
	bool flat_prior;
	bool dormancy;
	bool has_initial;
	BtydtiParameters initial; /* a probability of 0 in it stays 0, under either prior */
	EmOptions em;
} BtydtiOptions;

typedef struct BtydtiFit
{
	BtydtiParameters model;
	double log_likelihood; /* -INFINITY, and the rest void, if `initial` rules the data out */
	int iterations;        /* from the start that won */
	bool converged;
	SilenceTotals totals;
	double last_state[BTYDTI_STATES]; /* the mean over customers */
} BtydtiFit;

/* The silences must cover at least one period. */
extern BtydtiFit btydti_fit_silences(const Silences *silences, const BtydtiOptions *options);

#endif
