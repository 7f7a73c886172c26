/* What btydti_options() gives in SQL. */
#ifndef CONJHMM_DEFAULT_OPTIONS_H
#define CONJHMM_DEFAULT_OPTIONS_H

#include "math/btydti_fit.h"

#define BTYDTI_DEFAULT_OPTIONS                                                                     \
	((BtydtiOptions){.dormancy = true, .em = {BTYDTI_MAX_ITERATIONS, BTYDTI_TOLERANCE, true}})

#endif
