/* What a posterior says of the next observation. */
#ifndef CONJHMM_PREDICTIVE_H
#define CONJHMM_PREDICTIVE_H

#include "math/distribution.h"

/* The last count that a double tells from the next. */
#define MAX_PREDICTED_COUNT 9007199254740991.0

/* A count in `size` trials or units of exposure, given the fields of a beta or a gamma. */
typedef struct CountModel
{
	double (*log_mass)(const double *fields, double count, double size);
	double (*cdf)(const double *fields, double count, double size);
	/* Roughly the count at that probability, where a search may start. */
	double (*guess)(const double *fields, double probability, double size);
	bool bounded; /* by the size */
} CountModel;

extern const CountModel beta_binomial_counts;
extern const CountModel negative_binomial_counts;

extern double count_mass(const CountModel *model, const double *fields, double count, double size);
extern double count_cdf(const CountModel *model, const double *fields, double count, double size);
/* The least count whose cdf reaches the probability; infinite beyond MAX_PREDICTED_COUNT. */
extern double count_quantile(const CountModel *model, const double *fields, double probability,
                             double size);

/* An exponential duration whose rate has a gamma's fields: the Lomax distribution. */
extern double duration_pdf(const double *fields, double duration);
extern double duration_cdf(const double *fields, double duration);
extern double duration_quantile(const double *fields, double probability);

/* From a normal-inverse-gamma's fields: the mean's marginal, and the next measurement. */
extern Distribution sample_mean_distribution(const double *fields);
extern Distribution sample_next_distribution(const double *fields);

#endif
