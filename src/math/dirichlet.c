#include "math/dirichlet.h"

#include <math.h>

#include "math/distribution.h"
#include "math/host.h"

void
normalise_shares(double *weights, int count)
{
	double total = 0;

	for (int i = 0; i < count; i++)
		total += weights[i];
	for (int i = 0; i < count; i++)
		weights[i] /= total;
}

/* Summed from both ends, since the total less one alpha would lose small ones beside a large. */
double *
dirichlet_rests(const double *alphas, int count)
{
	double *rests = host_alloc_zeroed(count * sizeof(double));
	double before = 0, after = 0;

	for (int i = 0, j = count - 1; i < count; i++, j--)
	{
		rests[i] += before;
		rests[j] += after;
		before += alphas[i];
		after += alphas[j];
	}
	return rests;
}

/* Shares of independent gammas, drawn as logs because those of small shapes underflow. */
void
dirichlet_from_uniforms(const double *alphas, int count, double *draws)
{
	double largest = -INFINITY;

	for (int i = 0; i < count; i++)
	{
		Distribution d = gamma_distribution(alphas[i], 1);

		host_check_cancel();
		draws[i] = d.family->log_value(&d, distribution_cut(&d, draws[i], false));
		largest = fmax(largest, draws[i]);
	}
	for (int i = 0; i < count; i++)
		draws[i] = exp(draws[i] - largest);
	normalise_shares(draws, count);
}
