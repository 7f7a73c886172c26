#include "math/rows.h"

#include <stdint.h>

#include "math/host.h"
#include "math/simd.h"

#define CACHE_LINE 64

/* A weight this far below the largest is lost in rounding, and exp is slow far below it. */
#define LEAST_LOG_WEIGHT (-200.0)

double *
rows_alloc(size_t doubles)
{
	char *block = host_alloc(doubles * sizeof(double) + CACHE_LINE);
	char *rows = block + CACHE_LINE - (uintptr_t) block % CACHE_LINE;

	((void **) rows)[-1] = block;
	return (double *) rows;
}

void
rows_free(double *rows)
{
	host_free(((void **) rows)[-1]);
}

VECTORISED static void
add_row(int size, double *sum, const double *base, double times, const double *row)
{
#pragma omp simd
	for (int node = 0; node < size; node++)
		sum[node] = base[node] + times * row[node];
}

void
row_add(int size, double *sum, const double *base, double times, const double *row)
{
	add_row(size, sum, base, times, row);
}

VECTORISED static double
exponentiate_row(int size, double *row, double *total)
{
	double largest = row[0];
	double sum = 0;

#pragma omp simd simdlen(8) reduction(max : largest)
	for (int node = 0; node < size; node++)
		largest = row[node] > largest ? row[node] : largest;

		/* A loop of its own, or the compiler would call exp before it clamps. */
#pragma omp simd
	for (int node = 0; node < size; node++)
		row[node] = row[node] - largest > LEAST_LOG_WEIGHT ? row[node] - largest : LEAST_LOG_WEIGHT;
#pragma omp simd simdlen(8) reduction(+ : sum)
	for (int node = 0; node < size; node++)
		sum += row[node] = exp(row[node]);
	*total = sum;
	return largest + log(sum);
}

double
row_exponentiate(int size, double *row, double *total)
{
	return exponentiate_row(size, row, total);
}
