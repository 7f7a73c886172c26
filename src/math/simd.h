/*
 * Vector code chosen at run time. Index a vector loop by its counter alone: under PGXS's -fwrapv,
 * a[offset + i] is not known to be contiguous.
 */
#ifndef CONJHMM_SIMD_H
#define CONJHMM_SIMD_H

/* Compiles a static function once for each instruction set; the loader picks the CPU's best. */
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
/* For one that calls fma, which AVX2 alone would leave to libm. */
#define VECTORISED_FMA __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define VECTORISED
#define VECTORISED_FMA
#endif

/* For what a VECTORISED function calls, which must be compiled as part of it. */
#define INLINED static inline __attribute__((always_inline))

#endif
