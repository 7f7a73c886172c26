/* dirichlet_dist: a distribution over the shares of labelled categories. */
#ifndef CONJHMM_DIRICHLET_H
#define CONJHMM_DIRICHLET_H

#include "pg/call.h"

#include "utils/array.h"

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

/* The composite's two fields, not yet validated. */
typedef struct DirichletFields
{
	ArrayType *labels;
	ArrayType *alpha;
} DirichletFields;

extern DirichletFields dirichlet_fields(Datum composite);
extern Dirichlet dirichlet_read(DirichletFields fields);

/* Puts the categories in the byte order of their labels, and refuses repeats and bad alphas. */
extern void dirichlet_settle(Dirichlet d);
extern Datum dirichlet_result(FunctionCallInfo fcinfo, Dirichlet d);

extern void require_label_count(int64 count);
extern int compare_labels(const text *a, const text *b);

#endif
