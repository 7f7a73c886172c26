/*
 * Distributions of one number. A family is described once, and every summary and comparison works
 * from the description.
 *
 * The description is in a coordinate t that covers the whole line and is 0 at the mean: the logit
 * of a beta variable less that of its mean, the log of a gamma variable over its mean, or a
 * standard score. There no density has a pole, a quantile of 1e-3000 is an ordinary number, and a
 * posterior of a trillion rows is resolved as finely as one of ten.
 */
#ifndef CONJHMM_DISTRIBUTION_H
#define CONJHMM_DISTRIBUTION_H

#include <stdbool.h>

typedef struct Distribution Distribution;

typedef struct Family
{
	/* NAN where there is none. */
	double (*mean)(const Distribution *d);
	double (*sd)(const Distribution *d);
	double (*mode)(const Distribution *d);

	/* x from t; t from x, infinite outside the support; and log dx/dt. */
	double (*value)(const Distribution *d, double t);
	double (*coordinate)(const Distribution *d, double x);
	double (*log_jacobian)(const Distribution *d, double t);

	/* The density of t; the probability above or below t; and t from one in (0, ½]. */
	double (*log_density)(const Distribution *d, double t);
	double (*tail)(const Distribution *d, double t, bool upper);
	double (*tail_inverse)(const Distribution *d, double probability, bool upper);

	/* The density of x where t is infinite. */
	double (*edge_density)(const Distribution *d, double x);

	/* a's mean less b's, without the rounding of either. */
	double (*mean_gap)(const Distribution *a, const Distribution *b);

	/*
	 * For families of positive numbers; NULL for those that shift and scale a symmetric shape. They
	 * give b's coordinate for a's t = 0, log x from t, and t from log x.
	 */
	double (*separation)(const Distribution *a, const Distribution *b);
	double (*log_value)(const Distribution *d, double t);
	double (*log_coordinate)(const Distribution *d, double log_x);

	/* Closed forms, or NULL to integrate. */
	double (*prob_greater)(const Distribution *a, const Distribution *b);
	double (*expected_loss)(const Distribution *chosen, const Distribution *other);
} Family;

struct Distribution
{
	const Family *family;
	/* Near an end of the support, mass grows as this power of the distance. Infinite if no end. */
	double a, b;
	double p, q; /* a and b as shares of their sum */
	double location, scale;
	double df;          /* the tails fall as this power; infinite for light ones */
	double log_peak;    /* log_density at t = 0 */
	double knee, width; /* where in t the density bends most, and over what distance */
};

extern Distribution beta_distribution(double alpha, double beta);
extern Distribution gamma_distribution(double shape, double scale);
extern Distribution normal_distribution(double mean, double sd);
extern Distribution student_t_distribution(double df, double location, double scale);

typedef struct Bounds
{
	double lower, upper;
} Bounds;

extern double distribution_pdf(const Distribution *d, double x);
extern double distribution_cdf(const Distribution *d, double x);
/* The t with that probability, from 0 to 1, above or below it. */
extern double distribution_cut(const Distribution *d, double probability, bool upper);
extern double distribution_quantile(const Distribution *d, double probability);
extern Bounds equal_tailed_interval(const Distribution *d, double level);
/* The shortest interval that holds `level`. */
extern Bounds highest_density_interval(const Distribution *d, double level);

#endif
