/*
 * The HMM's inner loops, written once and included by one file for each instruction set. That file
 * defines LANES, TARGET, KERNEL, KERNEL_NAME, fused(a, b, c) = a * b + c and larger(a, b).
 */
#include <math.h>
#include <string.h>

#include "math/hmm_engine.h"
#include "math/simd.h"

typedef double Vector __attribute__((vector_size(8 * LANES)));
typedef uint64_t Bits __attribute__((vector_size(8 * LANES)));

/* Inlined into callers that pass sizes as constants, so loops unroll and rows stay in registers. */
#define TEMPLATE TARGET INLINED

#define ZERO ((Vector){0})
#define EXPONENT_BIAS 1023
#define MANTISSA_BITS 52

TEMPLATE Vector
splat(double value)
{
	return value - ZERO;
}

TEMPLATE Vector
choose(Bits mask, Vector yes, Vector no)
{
	return (Vector) (((Bits) yes & mask) | ((Bits) no & ~mask));
}

TEMPLATE double
sum_of_lanes(Vector values)
{
	double even = values[0];
	double odd = values[1];

	for (int lane = 2; lane < LANES; lane += 2)
	{
		even += values[lane];
		odd += values[lane + 1];
	}
	return even + odd;
}

/* The power of two that brings `total` into [1, 2). It rounds nothing and needs no logarithm. */
TEMPLATE Vector
rescaling(Vector total, Bits *doublings)
{
	Bits exponent = (Bits) total >> MANTISSA_BITS;

	*doublings += EXPONENT_BIAS - exponent;
	return (Vector) ((2 * EXPONENT_BIAS - exponent) << MANTISSA_BITS);
}

TEMPLATE double
log_of_rescaling(uint64_t doublings)
{
	return M_LN2 * (double) (int64_t) doublings;
}

TEMPLATE bool
rescales_at(int step)
{
	return (unsigned) step % HMM_RESCALE_EVERY == HMM_RESCALE_EVERY - 1;
}

#include "math/hmm_kernel_lanes.h"
#include "math/hmm_kernel_states.h"

const HmmKernel KERNEL = {
    .name = KERNEL_NAME,
    .lanes = LANES,
    .scaled = {scaled_forward, scaled_backward},
    .viterbi = {viterbi_forward, viterbi_backward},
    .count_batch = count_batch,
    .transfer = transfer,
};
