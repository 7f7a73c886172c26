/* The HMM kernel for AVX2. */
#include "math/hmm_engine.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL hmm_kernel_avx2
#define KERNEL_NAME "AVX2"
#define LANES 4
#define TARGET __attribute__((target("avx2,fma")))
#define fused _mm256_fmadd_pd
#define larger _mm256_max_pd

#include "math/hmm_kernel.h"
#endif
