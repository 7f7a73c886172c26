/* Rows of doubles, one for each node of a mixture, and the vector arithmetic on them. */
#ifndef CONJHMM_ROWS_H
#define CONJHMM_ROWS_H

#include <math.h>
#include <stddef.h>

#ifdef __x86_64__
/* glibc has vector forms of these, but declares them only under -ffast-math. */
#pragma omp declare simd notinbranch
extern double exp(double);
#pragma omp declare simd notinbranch
extern double log(double);
#endif

/* Rows that start on a cache line. Release them with rows_free. */
extern double *rows_alloc(size_t doubles);
extern void rows_free(double *rows);

/* sum = base + times * row. `sum` may be `base`. */
extern void row_add(int size, double *sum, const double *base, double times, const double *row);

/* Turns logs into weights in place, with `total` their sum, and returns the log of the true sum. */
extern double row_exponentiate(int size, double *row, double *total);

#endif
