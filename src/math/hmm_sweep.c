/* Goes over one sequence a segment at a time, keeping only a checkpoint for each segment. */
#include <math.h>
#include <string.h>

#include "math/hmm_engine.h"

static int
last_segment(const HmmSequence *sequence)
{
	return (sequence->length - 1) / HMM_SEGMENT;
}

static HmmSegment
segment_of(const HmmSequence *sequence, int index)
{
	int first = index * HMM_SEGMENT;
	bool closes = index == last_segment(sequence);

	return (HmmSegment){sequence->symbols + first, first,
	                    closes ? sequence->length - first : HMM_SEGMENT, closes};
}

static void
copy_row(const HmmEngine *engine, double *to, int to_row, const double *from, int from_row)
{
	memcpy(to + to_row * engine->stride, from + from_row * engine->stride,
	       sizeof(double) * engine->stride);
}

static double
forward_from_checkpoint(HmmEngine *engine, const HmmMethod *method, const HmmSegment *segment)
{
	if (segment->first_step == 0)
		memset(engine->alpha - engine->stride, 0, sizeof(double) * engine->stride);
	else
		copy_row(engine, engine->alpha, -1, engine->alpha_checkpoints,
		         segment->first_step / HMM_SEGMENT);
	hmm_pace(engine, segment->length);
	return method->forward(engine, segment);
}

double
hmm_sweep_forward(HmmEngine *engine, const HmmMethod *method, const HmmSequence *sequence)
{
	double log_likelihood = 0;

	for (int index = 0; index <= last_segment(sequence) && isfinite(log_likelihood); index++)
	{
		HmmSegment segment = segment_of(sequence, index);

		if (index > 0)
			copy_row(engine, engine->alpha_checkpoints, index, engine->alpha, HMM_SEGMENT - 1);
		log_likelihood += forward_from_checkpoint(engine, method, &segment);
	}
	return log_likelihood;
}

bool
hmm_sweep_backward(HmmEngine *engine, const HmmMethod *method, const HmmSequence *sequence,
                   int copies)
{
	for (int index = last_segment(sequence); index >= 0; index--)
	{
		HmmSegment segment = segment_of(sequence, index);

		if (!segment.closes)
		{
			copy_row(engine, engine->beta_checkpoints, index, engine->beta, 0);
			forward_from_checkpoint(engine, method, &segment);
		}
		if (!method->backward(engine, &segment, copies))
			return false;
	}
	return true;
}

/* Follows a backward sweep, which ends with the first segment's probabilities in place. */
void
hmm_sweep_report(HmmEngine *engine, const HmmMethod *method, const HmmSequence *sequence,
                 HmmSmoothed smoothed, void *context)
{
	for (int index = 0; index <= last_segment(sequence); index++)
	{
		HmmSegment segment = segment_of(sequence, index);

		if (index > 0)
		{
			hmm_flush_begin();
			copy_row(engine, engine->beta, 0, engine->beta_checkpoints, index);
			forward_from_checkpoint(engine, method, &segment);
			method->backward(engine, &segment, 0);
			hmm_flush_end();
		}
		for (int t = 0; t < segment.length; t++)
		{
			double *row = engine->alpha + t * engine->stride;

			hmm_tidy_distribution(row, engine->states);
			smoothed(context, segment.first_step + t, row);
		}
	}
}
