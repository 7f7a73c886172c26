/*
 * One sequence with few states, cut into equal pieces so that it fills a vector's lanes.
 *
 * Crossing a piece multiplies alpha by a matrix that depends on that piece alone, so all lanes find
 * theirs at once. Chaining the matrices gives alpha before each piece and beta after it, and with
 * those the pieces are independent sequences. Nothing is approximated.
 */
#include <math.h>

#include "math/hmm_engine.h"
#include "math/simd.h"

/* A matrix costs states cubed a step, shared among the lanes, and each must be chained. */
#define MOST_WORK_A_STEP 32
/* Pieces also spare a long sequence its second forward pass. */
#define MOST_WORK_A_STEP_IF_LONG 56
#define LEAST_STEPS_A_STATE 2

typedef struct Cut
{
	int lanes;
	int batches;
	int piece_length; /* the last pieces may be shorter, or empty */
} Cut;

/* One lane's part of a batch's boundaries. Successive values lie `lanes` apart. */
typedef struct Boundary
{
	double *matrix;
	double *entry;
	double *exit;
} Boundary;

static Cut
cut_for(const HmmEngine *engine, int length)
{
	int lanes = engine->kernel->lanes;
	int batches = (length - 1) / (lanes * HMM_PIECE) + 1;

	return (Cut){lanes, batches, (length - 1) / (lanes * batches) + 1};
}

static int
batch_room(const HmmEngine *engine)
{
	return engine->kernel->lanes * engine->states * (engine->states + 2);
}

bool
hmm_pieces_suit(const HmmEngine *engine, int length)
{
	int states = engine->states;
	int lanes = engine->kernel->lanes;
	int most_work = length > HMM_SEGMENT ? MOST_WORK_A_STEP_IF_LONG : MOST_WORK_A_STEP;

	return states <= HMM_FEW_STATES && states * states * states <= lanes * most_work &&
	       length >= lanes * states * LEAST_STEPS_A_STATE;
}

int
hmm_pieces_room(const HmmEngine *engine, int length)
{
	return hmm_pieces_suit(engine, length) ? cut_for(engine, length).batches * batch_room(engine)
	                                       : 0;
}

static Boundary
boundary_of(const HmmEngine *engine, int batch, int lane)
{
	int row = engine->states * engine->kernel->lanes;
	double *entry = engine->pieces + batch * batch_room(engine) + lane;

	return (Boundary){entry + 2 * row, entry, entry + row};
}

static HmmBatch
batch_of(const HmmEngine *engine, const HmmSequence *sequence, const Cut *cut, int index)
{
	Boundary boundary = boundary_of(engine, index, 0);
	HmmBatch batch = {.opening_lanes = index == 0, .entry = boundary.entry, .exit = boundary.exit};

	for (int lane = 0; lane < cut->lanes; lane++)
	{
		int first = (index * cut->lanes + lane) * cut->piece_length;
		int left = sequence->length - first;

		if (left > 0)
			batch.lanes[lane] = (HmmSequence){sequence->symbols + first,
			                                  left < cut->piece_length ? left : cut->piece_length,
			                                  sequence->copies};
	}
	return batch;
}

/* Replaces `row` with row times matrix. */
INLINED void
cross(int states, double *row, const double *matrix, int from_stride, int to_stride)
{
	double product[HMM_FEW_STATES];

	hmm_multiply(states, row, matrix, from_stride, to_stride, product);
	for (int j = 0; j < states; j++)
		row[j] = product[j];
}

/* Returns the sum it had. Matrices come rescaled, so once a batch is enough. */
INLINED double
normalise(int states, double *row)
{
	double total = 0;

	for (int i = 0; i < states; i++)
		total += row[i];
	for (int i = 0; i < states; i++)
		row[i] /= total;
	return total;
}

INLINED double
chain(int states, HmmEngine *engine, const HmmSequence *sequence, Cut cut)
{
	double alpha[HMM_FEW_STATES] = {1};
	double beta[HMM_FEW_STATES];
	double log_likelihood = 0;

	for (int index = 0; index < cut.batches; index++)
	{
		HmmBatch batch = batch_of(engine, sequence, &cut, index);
		double removed =
		    engine->kernel->transfer(engine, &batch, boundary_of(engine, index, 0).matrix);

		for (int lane = 0; lane < cut.lanes; lane++)
		{
			Boundary boundary = boundary_of(engine, index, lane);

			for (int i = 0; i < states; i++)
				boundary.entry[i * cut.lanes] = lane < batch.opening_lanes ? 0 : alpha[i];
			cross(states, alpha, boundary.matrix, states * cut.lanes, cut.lanes);
		}
		log_likelihood += removed + log(normalise(states, alpha));
		hmm_pace(engine, cut.lanes * cut.piece_length);
	}

	for (int i = 0; i < states; i++)
		beta[i] = 1;
	for (int index = cut.batches - 1; index >= 0; index--)
	{
		for (int lane = cut.lanes - 1; lane >= 0; lane--)
		{
			Boundary boundary = boundary_of(engine, index, lane);

			for (int i = 0; i < states; i++)
				boundary.exit[i * cut.lanes] = beta[i];
			cross(states, beta, boundary.matrix, cut.lanes, states * cut.lanes);
		}
		normalise(states, beta);
	}
	return log_likelihood;
}

double
hmm_pieces_join(HmmEngine *engine, const HmmSequence *sequence)
{
	hmm_forget_underflow();

	/* Volatile, so that it is computed before the flag is read. */
	volatile double log_likelihood =
	    HMM_BY_STATES(chain, engine, sequence, cut_for(engine, sequence->length));

	return hmm_underflowed() ? NAN : log_likelihood;
}

bool
hmm_pieces_count(HmmEngine *engine, const HmmSequence *sequence)
{
	Cut cut = cut_for(engine, sequence->length);

	for (int index = 0; index < cut.batches; index++)
	{
		HmmBatch batch = batch_of(engine, sequence, &cut, index);
		double log_likelihoods[HMM_MAX_LANES];

		hmm_count_batch(engine, &batch, log_likelihoods);
		for (int lane = 0; lane < cut.lanes; lane++)
			if (isnan(log_likelihoods[lane]))
				return false;
	}
	return true;
}
