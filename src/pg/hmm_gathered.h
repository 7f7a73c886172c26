/* The sequences that a fit has gathered, which are the state of the HMM aggregates. */
#ifndef CONJHMM_HMM_GATHERED_H
#define CONJHMM_HMM_GATHERED_H

#include "pg/hmm.h"

#include "lib/stringinfo.h"

/* A fit's last argument: hmm_options, or else only a number of states. */
typedef struct Setting
{
	Datum options;
	int32 states;
} Setting;

typedef struct Gathered
{
	Setting setting; /* as the latest row spelled it */
	HmmOptions options;
	int highest_symbol;
	StringInfoData symbols; /* HmmSymbols, sequence after sequence */
	StringInfoData lengths; /* int32s */
} Gathered;

extern Gathered *gathered_create(MemoryContext memory, Setting setting);

/* The state in argument 0, made if need be. Refuses a setting that is not its group's. */
extern Gathered *gathered_state(FunctionCallInfo fcinfo, Setting setting);

/* Room for so many more at the end. Each refuses to go past its limit. */
extern HmmSymbol *more_symbols(Gathered *gathered, int count);
extern int32 *more_lengths(Gathered *gathered, int count);

/* A view. */
extern HmmParcel gathered_parcel(const Gathered *gathered);

#endif
