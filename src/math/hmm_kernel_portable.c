/* The HMM kernel for any CPU, on the 128-bit vectors that SSE2 and NEON both have. */
#define KERNEL hmm_kernel_portable
#define KERNEL_NAME "portable"
#define LANES 2
#define TARGET
#define fused(a, b, c) ((a) * (b) + (c))
#define larger(a, b) choose((Bits) ((a) > (b)), a, b)

#include "math/hmm_kernel.h"
