/* Many weighted histories, laid out for the E-step. */
#ifndef CONJHMM_HISTORY_TERMS_H
#define CONJHMM_HISTORY_TERMS_H

#include "math/history_sample.h"

/* A silence that a history has `times` times. */
typedef struct Term
{
	int32_t row;
	int32_t times;
} Term;

/* Histories as sums over one table, which has a row for each silence that occurs. */
typedef struct HistoryTerms
{
	int histories;
	double *weights;
	int *first_term; /* of each history, and then the end */
	Term *terms;
	int first_row[SILENCE_KINDS + 1];
	int32_t *lengths;      /* of each row */
	double just_purchased; /* customers whose last period has a purchase, which takes no row */
} HistoryTerms;

extern HistoryTerms history_terms_of(const WeightedHistories *list);
extern void history_terms_free(HistoryTerms *base);

#endif
