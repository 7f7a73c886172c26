/* The Dirichlet distribution. */
#ifndef CONJHMM_MATH_DIRICHLET_H
#define CONJHMM_MATH_DIRICHLET_H

extern void normalise_shares(double *weights, int count);

/* For each category, the sum of the others' alphas: the second shape of its beta marginal. */
extern double *dirichlet_rests(const double *alphas, int count);

/* Turns independent uniform draws into one draw of the shares. */
extern void dirichlet_from_uniforms(const double *alphas, int count, double *draws);

#endif
