/* What counts as a row of data, for the posteriors and the fitted priors alike. */
#ifndef CONJHMM_OBSERVATION_H
#define CONJHMM_OBSERVATION_H

#include "pg/call.h"

/* Beyond these a precision, 1 / sd², leaves too little of float8's range for the data. */
#define MIN_KNOWN_SD 1e-100
#define MAX_KNOWN_SD 1e100

static inline void
require_indicator(double value, const char *name, const char *hint)
{
	/* One test, since which of the two a row holds is unpredictable. */
	if (unlikely(value * (1 - value) != 0))
		reject(errmsg("%s (%s) must be 0 or 1", name, float_text(value)), errhint("%s", hint));
}

static inline void
require_binomial(double successes, double trials)
{
	require_non_negative(successes, "successes");
	require_non_negative(trials, "trials");
	if (unlikely(successes > trials))
		reject(
		    errmsg("successes (%s) exceed trials (%s)", float_text(successes), float_text(trials)),
		    errhint("Successes come first, then trials."));
}

/* For whatever needs the row's likelihood, which would be 0 at every rate. */
static inline void
require_possible_count(double count, double exposure)
{
	require_non_negative(count, "count");
	require_non_negative(exposure, "exposure");
	if (unlikely(exposure == 0 && count > 0))
		reject(errmsg("count (%s) is impossible with an exposure of 0", float_text(count)),
		       errhint("Leave such rows out, or give them their true exposure."));
}

static inline void
require_known_sd(double sd, const char *name)
{
	require_within(sd, MIN_KNOWN_SD, MAX_KNOWN_SD, name);
}

#endif
