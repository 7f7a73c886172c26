/* The HMM kernel for AVX-512. */
#include "math/hmm_engine.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL hmm_kernel_avx512
#define KERNEL_NAME "AVX-512"
#define LANES 8
#define TARGET __attribute__((target("avx512f")))
#define fused _mm512_fmadd_pd
#define larger _mm512_max_pd

#include "math/hmm_kernel.h"
#endif
