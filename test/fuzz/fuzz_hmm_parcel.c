/* The state that a parallel worker sends for hmm_fit_pooled, and a short fit of what it holds. */
#include <assert.h>
#include <math.h>

#include "math/hmm.h"
#include "math/host.h"

#define MOST_PARAMETERS 2000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
fit_briefly(const HmmParcel *parcel)
{
	HmmOptions options = parcel->options;
	HmmModel *initial = &options.initial, fitted;

	if (initial->symbols == 0)
		initial->symbols = parcel->highest_symbol;
	if (parcel->sequences == 0 || initial->symbols == 0 || hmm_size(initial) > MOST_PARAMETERS)
		return;
	options.restarts = 1 + options.restarts % 2;
	options.em.max_iterations %= 8;
	if (initial->parameters)
		hmm_normalise(initial, initial);

	HmmCorpus corpus =
	    hmm_corpus_create(parcel->symbols, parcel->lengths, parcel->sequences, initial->symbols);

	if (corpus.observations > 0)
	{
		EmResult result = hmm_baum_welch(&corpus, &options, &fitted);

		assert(result.objective <= 0);
		for (int i = 0; isfinite(result.objective) && i < hmm_size(&fitted); i++)
			assert(fitted.parameters[i] >= 0 && fitted.parameters[i] <= 1);
		host_free(fitted.parameters);
	}
	hmm_corpus_free(&corpus);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	HmmParcel parcel;

	if (!hmm_parcel_read(&parcel, data, size))
		return 0;
	assert(hmm_parcel_bytes(&parcel) == size);
	fit_briefly(&parcel);
	if (parcel.options.initial.parameters)
		host_free(parcel.options.initial.parameters);
	return 0;
}
