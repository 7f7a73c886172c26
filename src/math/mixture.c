#include "math/mixture.h"

#include "math/host.h"

#define LANES NODE_BLOCK
#include "math/silence_walk.h"

#define CACHE_LINE 64

/* A weight this far below the largest is lost in rounding, and exp is slow far below it. */
#define LEAST_LOG_WEIGHT (-200.0)

#ifdef __x86_64__
/* glibc has vector forms of these, but declares them only under -ffast-math. */
#pragma omp declare simd notinbranch
extern double exp(double);
#pragma omp declare simd notinbranch
extern double log(double);
#endif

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

void
mixture_free(Mixture *mixture)
{
	host_free(mixture->nodes);
	rows_free(mixture->log_weights);
}

VECTORISED static void
tabulate_block(const BtydtiParameters *nodes, SilenceKind kind, const int32_t *lengths, int size,
               Mass *reached, size_t stride, double *log_probabilities, double *alive,
               double *dormant)
{
	Walk walk;
	double log_scale[LANES];

	walk_forward(&walk, nodes, kind, lengths, size, reached);
#pragma omp simd
	for (int lane = 0; lane < LANES; lane++)
		log_scale[lane] = log(((const double *) &walk.scale)[lane]);

	for (int i = 0; i < size; i++)
	{
		Mass ending = walk_ending(&walk, &reached[i]);
		double *row = log_probabilities + i * stride;
		double steps = walk_steps(&walk, lengths[i]);
		Real total = ending.alive + ending.dormant + ending.absorbed;

		if (alive)
		{
			*(Real *) (alive + i * stride) = ending.alive / total;
			*(Real *) (dormant + i * stride) = ending.dormant / total;
		}
		*(Real *) row = total;
#pragma omp simd
		for (int lane = 0; lane < LANES; lane++)
			row[lane] = log(row[lane]) + steps * log_scale[lane];
	}
}

void
mixture_tabulate(const Mixture *mixture, SilenceKind kind, const int32_t *lengths, int size,
                 double *log_probabilities, double *alive, double *dormant)
{
	Mass *reached = (Mass *) rows_alloc(size * sizeof(Mass) / sizeof(double));

	for (int node = 0; size > 0 && node < mixture->size; node += LANES)
	{
		tabulate_block(mixture->nodes + node, kind, lengths, size, reached, mixture->size,
		               log_probabilities + node, alive ? alive + node : NULL,
		               alive ? dormant + node : NULL);
		host_check_cancel();
	}
	rows_free((double *) reached);
}

VECTORISED static void
count_block(const BtydtiParameters *nodes, SilenceKind kind, const int32_t *lengths, int size,
            Mass *reached, size_t stride, const double *counts, ExpectedCounts *expected)
{
	Walk walk;

	walk_forward(&walk, nodes, kind, lengths, size, reached);
	walk_back(&walk, lengths, size, reached, counts, stride, expected);
}

void
mixture_count(const Mixture *mixture, SilenceKind kind, const int32_t *lengths, int size,
              const double *counts, ExpectedCounts *expected)
{
	Mass *reached = (Mass *) rows_alloc(size * sizeof(Mass) / sizeof(double));

	for (int node = 0; size > 0 && node < mixture->size; node += LANES)
	{
		count_block(mixture->nodes + node, kind, lengths, size, reached, mixture->size,
		            counts + node, expected + node);
		host_check_cancel();
	}
	rows_free((double *) reached);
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
