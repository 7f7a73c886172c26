/* The state in each period of a history. The model must not rule the history out. */
#ifndef CONJHMM_BTYDTI_DECODE_H
#define CONJHMM_BTYDTI_DECODE_H

#include "math/belief.h"

/* Each state's probability in each period, given the whole history. */
extern void btydti_smooth(const Belief *belief, const History *history,
                          double (*smoothed)[BTYDTI_STATES]);

/* The most probable path, as a BtydtiState for each period. */
extern void btydti_viterbi(const BtydtiParameters *model, const bool *purchased, int32_t periods,
                           uint8_t *path);

#endif
