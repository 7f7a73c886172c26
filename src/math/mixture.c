#include "math/mixture.h"

#include "math/host.h"

#define LANES NODE_BLOCK
#include "math/silence_walk.h"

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
