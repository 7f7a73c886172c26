/* A stored population's numbers: whatever is accepted packs back alike and scores finitely. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "math/forecast.h"
#include "math/population_summary.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint8_t silences[] = {0, 3, 100};
	double numbers[2 * MAX_POPULATION_NUMBERS];
	Population population;

	if (size > sizeof(numbers))
		return 0;
	memcpy(numbers, data, size);
	if (!population_unpack(numbers, (int) (size / sizeof(double)), &population))
		return 0;
	assert(population_pack(&population, numbers) == (int) (size / sizeof(double)));
	assert(memcmp((const char *) numbers, data, size) == 0);

	Mixture mixture = population_mixture(&population);
	Scorer *scorer = scorer_new(mixture);
	Belief belief = scorer_believe(scorer, &(History){CALENDAR_NONE, 1, 5000, 3, silences});
	double *outlook = rows_alloc(OUTLOOK_ROWS * mixture.size);

	assert(outlook_fill(outlook, mixture.size, mixture.nodes,
	                    &(Question){DISCOUNTED_PURCHASES, FOR_EVER}));
	assert(isfinite(belief.log_likelihood) && isfinite(belief_expect(&belief, outlook)));
	assert(isfinite(population_summarise(&population).rate[1]));
	rows_free(outlook);
	scorer_free(scorer);
	return 0;
}
