/* Any discrete hidden Markov model: fitting, scoring, decoding and simulation. */
#ifndef CONJHMM_HMM_H
#define CONJHMM_HMM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "math/em.h"

#define HMM_MAX_STATES 256
#define HMM_MAX_SYMBOLS 65535
#define HMM_MAX_EMISSIONS 1000000 /* states times symbols */
#define HMM_MAX_STEPS 100000000   /* of a sequence, or of all that are pooled */
#define HMM_MAX_SEQUENCES 20000000

/* Of a cancel, in loops that only copy or count. */
#define HMM_STEPS_BETWEEN_CHECKS 65536

/* From 1 to the model's number of symbols, or HMM_UNOBSERVED. */
typedef uint16_t HmmSymbol;
#define HMM_UNOBSERVED 0

typedef struct HmmSequence
{
	const HmmSymbol *symbols;
	int32_t length; /* at least 1 */
	int32_t copies; /* how many identical sequences this stands for */
} HmmSequence;

/* `parameters` holds distributions end to end: start, the transition rows, the emission rows. */
typedef struct HmmModel
{
	int states;
	int symbols;
	double *parameters;
} HmmModel;

static inline int
hmm_size(const HmmModel *model)
{
	return model->states * (1 + model->states + model->symbols);
}

static inline double *
hmm_transition_row(const HmmModel *model, int state)
{
	return model->parameters + model->states * (1 + state);
}

static inline double *
hmm_emission_row(const HmmModel *model, int state)
{
	return hmm_transition_row(model, model->states) + model->symbols * state;
}

/* hmm_model.c */

extern HmmModel hmm_model_zeroed(int states, int symbols);
extern HmmModel hmm_model_copy(const HmmModel *model);

/* Makes each distribution sum to 1. One with no mass is taken from `fallback`. */
extern void hmm_normalise(HmmModel *model, const HmmModel *fallback);

/* Zeros are structure, so they do not count. A model that is only a shape has none. */
extern int hmm_free_parameters(const HmmModel *model);

/* The distribution of the symbol, from that of the state. */
extern void hmm_symbol_probabilities(const HmmModel *model, const double *state, double *symbol);

/* Renumbers the states by their mean symbol, lowest first. */
extern void hmm_order_states(HmmModel *model);

/* Steps and states count from 0. The callback checks for a cancel. */
typedef void (*HmmDrawn)(void *context, int step, int state, HmmSymbol symbol);
extern void hmm_draw(const HmmModel *model, int length, uint64_t seed, HmmDrawn drawn,
                     void *context);

/* hmm_engine.c, hmm_expect.c and hmm_infer.c */

/* A model laid out for this CPU's vectors, and room to work on sequences up to `longest`. */
typedef struct HmmEngine HmmEngine;
extern HmmEngine *hmm_engine_create(const HmmModel *model, int longest);
extern void hmm_engine_free(HmmEngine *engine);

/* Replaces the model with another of the same shape. */
extern void hmm_engine_load(HmmEngine *engine, const HmmModel *model);

/* The E-step. Returns the log-likelihood; unless that is -INFINITY, fills `counts`. */
extern double hmm_expected_counts(HmmEngine *engine, const HmmSequence *sequences, int count,
                                  HmmModel *counts);

extern double hmm_sequence_log_likelihood(HmmEngine *engine, const HmmSequence *sequence);

/* These three return false for an impossible sequence. */
extern bool hmm_best_path(HmmEngine *engine, const HmmSequence *sequence, uint8_t *path);
extern bool hmm_last_state(HmmEngine *engine, const HmmSequence *sequence, double *probabilities);

/* Reports each step's state probabilities, given the whole sequence, in order. */
typedef void (*HmmSmoothed)(void *context, int step, const double *probabilities);
extern bool hmm_smooth(HmmEngine *engine, const HmmSequence *sequence, HmmSmoothed smoothed,
                       void *context);

/* hmm_tiny_counts.c: the E-step with no engine. Returns NaN for a sequence that needs one. */
extern double hmm_tiny_counts(const HmmModel *model, const HmmSequence *sequence, HmmModel *counts);

/* hmm_corpus.c */

/* Distinct sequences in an order of their own, so that sums do not depend on how they came. */
typedef struct HmmCorpus
{
	HmmSequence *sequences; /* longest first */
	int count;
	HmmSymbol *storage;
	int64_t observations;
	int32_t *tallies; /* by symbol */
} HmmCorpus;

/* Sequence i is the lengths[i] symbols that follow sequence i - 1. There is at least one. */
extern HmmCorpus hmm_corpus_create(const HmmSymbol *symbols, const int32_t *lengths, int count,
                                   int highest_symbol);
extern void hmm_corpus_free(HmmCorpus *corpus);

/* hmm_fit.c */

typedef struct HmmOptions
{
	HmmModel initial; /* with no parameters, only a shape */
	EmOptions em;
	int restarts;
	uint64_t seed;
} HmmOptions;

/* Baum-Welch from each start. Allocates `fitted` and leaves the best there. */
extern EmResult hmm_baum_welch(const HmmCorpus *corpus, const HmmOptions *options,
                               HmmModel *fitted);

/* hmm_parcel.c: a pooled fit's input, as it passes between one server's processes. */

typedef struct HmmParcel
{
	HmmOptions options;
	int32_t highest_symbol;
	int32_t steps;
	int32_t sequences;
	const HmmSymbol *symbols;
	const int32_t *lengths;
} HmmParcel;

extern size_t hmm_parcel_bytes(const HmmParcel *parcel);
extern void hmm_parcel_write(const HmmParcel *parcel, uint8_t *bytes);

/*
 * False if the bytes, which are aligned for an int32, are no parcel's. Otherwise the parcel points
 * into them, but for any initial parameters, which are the caller's to free.
 */
extern bool hmm_parcel_read(HmmParcel *parcel, const uint8_t *bytes, size_t length);

#endif
