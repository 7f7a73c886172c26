/* dirichlet_dist: a distribution over the shares of labelled categories. */
#ifndef CONJHMM_DIRICHLET_H
#define CONJHMM_DIRICHLET_H

#include "pg/call.h"

#define MAX_LABELS 100000

typedef struct Category
{
	text *label;
	double alpha;
} Category;

typedef struct Dirichlet
{
	Category *categories;
	int count;
} Dirichlet;

extern Dirichlet dirichlet_from_datum(Datum composite);

/* Puts the categories in the byte order of their labels, and refuses repeats and bad alphas. */
extern void dirichlet_settle(Dirichlet d);
extern Datum dirichlet_result(FunctionCallInfo fcinfo, Dirichlet d);

extern void require_label_count(int64 count);
extern int compare_labels(const text *a, const text *b);

#endif
