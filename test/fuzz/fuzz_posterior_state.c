/* A posterior aggregate's state, which anyone can forge: any prior and sums, through each model. */
#include <stdint.h>
#include <string.h>

#include "math/evidence.h"

#define FIELDS 4
#define TERMS 6

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct
{
	ConjugateUpdate *update;
	Evidence *evidence;
	int first_positive; /* the fields from here to `fields` must be */
	int fields;
} models[] = {{binomial_update, binomial_evidence, 0, 2},
              {poisson_update, poisson_evidence, 0, 2},
              {normal_update, normal_evidence, 2, 2},
              {sample_update, sample_evidence, 1, 4}};

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct
	{
		double prior[FIELDS];
		Sum sums[TERMS];
	} state;

	if (size != sizeof(state))
		return 0;
	memcpy(&state, data, size);
	for (size_t m = 0; m < sizeof(models) / sizeof(models[0]); m++)
	{
		double posterior[FIELDS];
		bool valid = models[m].update(state.prior, state.sums, posterior);

		for (int i = models[m].first_positive; i < models[m].fields; i++)
			valid &= state.prior[i] > 0 && posterior[i] > 0;
		if (valid)
			models[m].evidence(state.prior, state.sums);
	}
	return 0;
}
