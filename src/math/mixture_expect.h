/* The E-step for a mixture over many weighted histories. */
#ifndef CONJHMM_MIXTURE_EXPECT_H
#define CONJHMM_MIXTURE_EXPECT_H

#include "math/history_terms.h"
#include "math/mixture.h"

/* Starts zeroed. Kept from pass to pass, since fresh pages would cost a sixth of each. */
typedef struct Workspace
{
	double *rows;
	size_t size;
} Workspace;

extern void workspace_free(Workspace *workspace);

/* Returns the log-likelihood, and fills in each node's counts. They leave out just_purchased. */
extern double mixture_expect(const Mixture *mixture, const HistoryTerms *base, Workspace *workspace,
                             ExpectedCounts *expected);

#endif
