/* What counts as a row of data, for the posteriors and the fitted priors alike. */
#ifndef CONJHMM_OBSERVATION_H
#define CONJHMM_OBSERVATION_H

#include "pg/call.h"

#include <float.h>

/* Beyond these a precision, 1 / sd², leaves too little of float8's range for the data. */
#define MIN_KNOWN_SD 1e-100
#define MAX_KNOWN_SD 1e100

/* These run once a row, so each tests inline and makes no call that returns. */
static inline void
require_amount(double value, const char *name)
{
	if (unlikely(!(value >= 0 && value <= DBL_MAX)))
		reject(errmsg("%s (%s) must be finite and at least 0", name, float_text(value)));
}

static inline void
require_measurement(double value, const char *name)
{
	if (unlikely(!isfinite(value)))
		reject(errmsg("%s (%s) must be finite", name, float_text(value)));
}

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
	require_amount(successes, "successes");
	require_amount(trials, "trials");
	if (unlikely(successes > trials))
		reject(
		    errmsg("successes (%s) exceed trials (%s)", float_text(successes), float_text(trials)),
		    errhint("Successes come first, then trials."));
}

/* For whatever needs the row's likelihood, which would be 0 at every rate. */
static inline void
require_possible_count(double count, double exposure)
{
	require_amount(count, "count");
	require_amount(exposure, "exposure");
	if (unlikely(exposure == 0 && count > 0))
		reject(errmsg("count (%s) is impossible with an exposure of 0", float_text(count)),
		       errhint("Leave such rows out, or give them their true exposure."));
}

static inline void
require_known_sd(double sd, const char *name)
{
	if (unlikely(!(sd >= MIN_KNOWN_SD && sd <= MAX_KNOWN_SD)))
		reject(errmsg("%s (%s) must be between %g and %g", name,
		              float_text(require_positive(sd, name)), MIN_KNOWN_SD, MAX_KNOWN_SD));
}

#endif
