/* The state of btydti_fit_pooled, which users can forge. */
#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "../c/default_options.h"
#include "math/host.h"
#include "math/silence_pool.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The pool's periods, or -1 if it is damaged. What is not damaged can be fitted. */
static double
checked_periods(const SilencePool *pool)
{
	Silences silences;
	double periods =
	    silence_pool_histograms(pool, &silences) ? silence_totals(&silences).periods : -1;

	if (periods > 0)
	{
		BtydtiOptions options = BTYDTI_DEFAULT_OPTIONS;

		options.em.max_iterations = 3;

		BtydtiFit fit = btydti_fit_silences(&silences, &options);

		assert(!isfinite(fit.log_likelihood) || (fit.model.p >= 0 && fit.model.p <= 1));
	}
	silences_free(&silences);
	return periods;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SilencePool *pool = memcpy(host_alloc(size), data, size);

	if (silence_pool_fits(pool, size))
	{
		History history = {CALENDAR_NONE, 1, 10, 2, (const uint8_t[]){1, 4}};
		double periods = checked_periods(pool);
		uint32_t bits = silence_pool_bits_to_merge(pool, pool);
		SilencePool *copy = host_alloc(silence_pool_bytes(bits));

		silence_pool_init(copy, bits);

		bool merged = silence_pool_merge(copy, pool);

		assert(periods < 0 || (merged && checked_periods(copy) == periods));
		silence_pool_add(pool, &history);
		checked_periods(pool);
		host_free(copy);
	}
	host_free(pool);
	return 0;
}
