/* The E-step for a mixture over many weighted histories. */
#ifndef CONJHMM_MIXTURE_EXPECT_H
#define CONJHMM_MIXTURE_EXPECT_H

#include "math/history_sample.h"
#include "math/mixture.h"

/* A silence that a history has `times` times. */
typedef struct Term
{
	int32_t row;
	int32_t times;
} Term;

/* Histories as sums over one table, which has a row for each silence that occurs. */
typedef struct Evidence
{
	int histories;
	double *weights;
	int *first_term; /* of each history, and then the end */
	Term *terms;
	int first_row[SILENCE_KINDS + 1];
	int32_t *lengths;      /* of each row */
	double just_purchased; /* customers whose last period has a purchase, which takes no row */
} Evidence;

extern Evidence evidence_of(const WeightedHistories *list);
extern void evidence_free(Evidence *evidence);

/* Returns the log-likelihood, and fills in each node's counts. They leave out just_purchased. */
extern double mixture_expect(const Mixture *mixture, const Evidence *evidence,
                             ExpectedCounts *expected);

#endif
