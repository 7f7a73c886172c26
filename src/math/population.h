/*
 * A customer base: a distribution over BTYDTI parameters. It blends members that explain long
 * silences differently, since a window of history seldom settles which is right and they err in
 * opposite directions. docs/population.md has the formulas.
 */
#ifndef CONJHMM_POPULATION_H
#define CONJHMM_POPULATION_H

#include "math/mixture.h"
#include "math/rate_grid.h"

#define POPULATION_FORMAT 1

/* Locations are log-odds, and spreads the logs of standard deviations on that scale. */
typedef enum Hyperparameter
{
	RATE_LOCATION,
	RATE_SPREAD,
	DEATH_LOCATION,
	LEAVING_SPREAD, /* one factor for each customer scales both ways of leaving the alive state */
	SLEEP_LOCATION, /* members without dormancy lack this and the rest */
	WAKE_LOCATION,
	START_LOCATION,
	HYPERPARAMETERS
} Hyperparameter;

/* In all of them customers differ in their purchase rate, which is a Beta unless said otherwise. */
typedef enum Member
{
	MEMBER_CLASSIC,       /* no dormancy, and customers differ in how soon they die */
	MEMBER_HEAVY_TAILED,  /* the same, with logit-normal rates */
	MEMBER_SHARED_SPELLS, /* dormancy, with the same transitions for all */
	MEMBER_VARIED_SPELLS  /* dormancy, and customers differ in how soon they leave */
} Member;

#define MEMBERS 4

typedef struct MemberFit
{
	double weight;
	double values[HYPERPARAMETERS];
	/* Independent directions of estimation error, each one standard error long. */
	double errors[HYPERPARAMETERS][HYPERPARAMETERS];
} MemberFit;

typedef struct Population
{
	RateGrid rates;
	MemberFit members[MEMBERS];
} Population;

static inline bool
member_sleeps(Member member)
{
	return member >= MEMBER_SHARED_SPELLS;
}

static inline int
member_hyperparameters(Member member)
{
	return member_sleeps(member) ? HYPERPARAMETERS : SLEEP_LOCATION;
}

/* The nodes that a member has at each rate. */
extern int member_leaving_points(Member member);
extern const char *member_name(Member member);

/* Whether every node that these values give is a model that rules out no history. */
extern bool member_in_range(Member member, const double *values);

/* A member's nodes are in order of rate. Release with mixture_free. */
extern Mixture member_mixture(const RateGrid *rates, Member member, const double *values);
extern Mixture population_mixture(const Population *population);

/* The log-likelihood's gradient, from the expected counts at each of member_mixture's nodes. */
extern void member_gradient(const RateGrid *rates, Member member, const double *values,
                            const Mixture *mixture, const ExpectedCounts *expected,
                            double *gradient);

/* The stored form, a list of numbers. */
#define MAX_POPULATION_NUMBERS (MAX_RATES + MEMBERS * (1 + HYPERPARAMETERS * (1 + HYPERPARAMETERS)))

extern int population_pack(const Population *population, double *numbers);
/* False if they are not what population_pack could have written. */
extern bool population_unpack(const double *numbers, int count, Population *population);

#endif
