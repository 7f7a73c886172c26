/*
 * What the parts of the HMM engine share.
 *
 * Forward values (alpha) are rescaled by a power of two every few steps, and backward values (beta)
 * by the same factors, so that alpha times beta is a state's probability. One scale for all states
 * can still lose a state that falls 1e308 behind and later proves to be the right one. A value that
 * underflows is below DBL_MIN, and costs the likelihood at most that times its beta. So the
 * backward pass rounds beta up, by HMM_BETA_FLOOR, and vouches for the result if beta stays under
 * HMM_BETA_CEILING. A sequence it cannot vouch for is done again in logarithms.
 */
#ifndef CONJHMM_HMM_ENGINE_H
#define CONJHMM_HMM_ENGINE_H

#include "math/hmm.h"
#include "math/simd.h"

#define HMM_BETA_FLOOR 1e-300
#define HMM_BETA_CEILING 1e280
/* Probabilities and counts below this may be the floor's doing, and are taken as 0. */
#define HMM_NEGLIGIBLE 1e-270

#define HMM_RESCALE_EVERY 8
/* Alpha is kept for this many steps; a longer sequence is recomputed from checkpoints. */
#define HMM_SEGMENT 1024
/* Transition counts are summed over this many steps at a time, while those are in the cache. */
#define HMM_CHUNK 64
/* Up to this many states, a vector's lanes hold different sequences. Beyond it they hold states. */
#define HMM_FEW_STATES 8
#define HMM_MAX_LANES 8
/* Lanes take one long sequence as pieces of at most this many steps. */
#define HMM_PIECE 256

/* Rows fill whole vectors, and the kernel counts transitions from four states at a time. */
#define HMM_ROUND_UP(count, unit) (((count) + (unit) -1) / (unit) * (unit))
#define HMM_STRIDE(states, lanes) HMM_ROUND_UP(HMM_ROUND_UP(states, 4), lanes)

/* Parameters, their logarithms or their counts, in one block of padded and aligned rows. */
typedef struct HmmTables
{
	double *start;
	double *transition;
	double *reverse;  /* transition, transposed */
	double *emission; /* a row a symbol, from HMM_UNOBSERVED */
} HmmTables;

/* A run of one sequence's steps. */
typedef struct HmmSegment
{
	const HmmSymbol *symbols;
	int first_step;
	int length;
	bool closes;
} HmmSegment;

/* One arithmetic for going over a segment. */
typedef struct HmmMethod
{
	/* Fills alpha from the row before it. Returns the segment's share of the log-likelihood. */
	double (*forward)(HmmEngine *engine, const HmmSegment *segment);

	/*
	 * Carries beta back over the segment. Adds `copies` times its expected counts, or if that is 0
	 * turns alpha into state probabilities. Returns whether it vouches for the result.
	 */
	bool (*backward)(HmmEngine *engine, const HmmSegment *segment, int copies);
} HmmMethod;

/* A sequence, or a piece of one, in each lane. Values by state are indexed [state][lane]. */
typedef struct HmmBatch
{
	HmmSequence lanes[HMM_MAX_LANES]; /* longest first; an idle lane has length 0 */
	int opening_lanes;                /* this many begin their sequence */
	const double *entry; /* alpha before the first step, 0 if opening; NULL if all are */
	const double *exit;  /* beta at the last step, at any scale; NULL for all 1 */
} HmmBatch;

/* The inner loops, as compiled for one instruction set. */
typedef struct HmmKernel
{
	const char *name;
	int lanes;
	HmmMethod scaled;
	HmmMethod viterbi; /* its backward pass writes the engine's path */

	/* Adds a batch's expected counts. A lane it cannot vouch for gets NaN; any other piece, 0. */
	void (*count_batch)(HmmEngine *engine, const HmmBatch *batch, double *log_likelihoods);

	/*
	 * Writes the matrix that takes alpha across each lane's piece, as [from][to][lane]. Returns the
	 * logarithm of all that was divided out of them.
	 */
	double (*transfer)(HmmEngine *engine, const HmmBatch *batch, double *matrices);
} HmmKernel;

struct HmmEngine
{
	const HmmKernel *kernel;
	int states;
	int symbols;
	int stride;     /* of every row of states */
	int table_size; /* in doubles */
	HmmTables model;
	HmmTables logs; /* filled on demand */
	bool has_logs;

	/* Until the E-step ends, start and transition counts lack the factor of their parameter. */
	HmmTables counts;
	/* Lanes that added to one emission count would wait on each other, so each has a copy. */
	int emission_copies;
	bool lanes_counted; /* in this E-step; until then their counts are left uncleared */

	double *alpha; /* a row a step, and one before the first */
	double *scales;
	double *beta;
	double *onward; /* for each step of a chunk, beta times the emission */
	double *alpha_checkpoints;
	double *beta_checkpoints;
	uint8_t *path;

	double *lane_steps;
	uint32_t *lane_rows; /* [step][lane], where that symbol's emission row begins */
	double *lane_counts; /* [start, then transition][lane] */
	double *pieces;

	int64_t unchecked_work;
	void *memory;
};

/* Calls a template whose first argument is the number of states, as a constant. */
#define HMM_BY_STATES(template, engine, ...)                                                       \
	((engine)->states == 1   ? template(1, engine, __VA_ARGS__)                                    \
	 : (engine)->states == 2 ? template(2, engine, __VA_ARGS__)                                    \
	 : (engine)->states == 3 ? template(3, engine, __VA_ARGS__)                                    \
	 : (engine)->states == 4 ? template(4, engine, __VA_ARGS__)                                    \
	 : (engine)->states == 5 ? template(5, engine, __VA_ARGS__)                                    \
	 : (engine)->states == 6 ? template(6, engine, __VA_ARGS__)                                    \
	 : (engine)->states == 7 ? template(7, engine, __VA_ARGS__)                                    \
	                         : template(8, engine, __VA_ARGS__))
_Static_assert(HMM_FEW_STATES == 8, "HMM_BY_STATES lists each number of states");

/* The kernels this CPU can run, fastest first. Returns how many. */
#define HMM_MAX_KERNELS 3
extern int hmm_kernels(const HmmKernel **kernels);
extern const HmmKernel hmm_kernel_avx512, hmm_kernel_avx2, hmm_kernel_portable;

extern HmmEngine *hmm_engine_create_with(const HmmKernel *kernel, const HmmModel *model,
                                         int longest);
extern void hmm_engine_need_logs(HmmEngine *engine);
extern void hmm_count_batch(HmmEngine *engine, const HmmBatch *batch, double *log_likelihoods);

/*
 * hmm_flush.c. Subnormal numbers are slow, and EM breeds them. Between begin and end the CPU rounds
 * them to 0. That must not leak to the host, so in between call nothing of its but hmm_pace.
 */
extern void hmm_flush_begin(void);
extern void hmm_flush_end(void);
extern void hmm_pace(HmmEngine *engine, int steps);
extern void hmm_forget_underflow(void);
extern bool hmm_underflowed(void);

/* `product` is `row` times `matrix`. Swapping the strides transposes the matrix. */
INLINED void
hmm_multiply(int states, const double *row, const double *matrix, int from_stride, int to_stride,
             double *product)
{
	for (int j = 0; j < states; j++)
	{
		product[j] = row[0] * matrix[j * to_stride];
		for (int i = 1; i < states; i++)
			product[j] += row[i] * matrix[i * from_stride + j * to_stride];
	}
}

/* Rescales state probabilities to sum to 1 again, with exact zeros for impossible states. */
static inline void
hmm_tidy_distribution(double *row, int states)
{
	double total = 0;

	for (int i = 0; i < states; i++)
		total += row[i];
	for (int i = 0; i < states; i++)
		row[i] = row[i] > HMM_NEGLIGIBLE * total ? row[i] / total : 0;
}

/* hmm_logspace.c: slow, and right for any sequence. */
extern const HmmMethod hmm_logspace;

/* Up to this many states, scalars in registers can beat vectors. */
#define HMM_TINY_STATES 4
#define HMM_BY_TINY_STATES(template, states, ...)                                                  \
	((states) == 1   ? template(1, __VA_ARGS__)                                                    \
	 : (states) == 2 ? template(2, __VA_ARGS__)                                                    \
	 : (states) == 3 ? template(3, __VA_ARGS__)                                                    \
	                 : template(HMM_TINY_STATES, __VA_ARGS__))

/* hmm_tiny_viterbi.c: needs the logarithms. Returns the best path's log-probability. */
extern double hmm_tiny_viterbi(const HmmEngine *engine, const HmmSequence *sequence, uint8_t *path);

/* hmm_sweep.c: one sequence, segment by segment. The backward sweep follows the forward one. */
extern double hmm_sweep_forward(HmmEngine *engine, const HmmMethod *method,
                                const HmmSequence *sequence);
extern bool hmm_sweep_backward(HmmEngine *engine, const HmmMethod *method,
                               const HmmSequence *sequence, int copies);
/* Unlike the others here, this is called with flushing ended, since it calls back the host. */
extern void hmm_sweep_report(HmmEngine *engine, const HmmMethod *method,
                             const HmmSequence *sequence, HmmSmoothed smoothed, void *context);

/* hmm_pieces.c: one sequence, spread over the lanes. */
extern bool hmm_pieces_suit(const HmmEngine *engine, int length);
extern int hmm_pieces_room(const HmmEngine *engine, int length);
/* Returns the log-likelihood, or NaN if anything underflowed. */
extern double hmm_pieces_join(HmmEngine *engine, const HmmSequence *sequence);
/* Follows a join. Adds the expected counts, and returns whether it vouches for them. */
extern bool hmm_pieces_count(HmmEngine *engine, const HmmSequence *sequence);

#endif
