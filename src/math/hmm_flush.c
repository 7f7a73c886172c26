/* The floating-point mode that the HMM kernels run in, and cancel checks from within it. */
#include <fenv.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "math/hmm_engine.h"
#include "math/host.h"

/* In multiply-adds. */
#define WORK_BETWEEN_CHECKS 200000

#ifdef __x86_64__
static void
set_flushing(bool on)
{
	_MM_SET_FLUSH_ZERO_MODE(on ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
}

void
hmm_forget_underflow(void)
{
	_mm_setcsr(_mm_getcsr() & ~_MM_EXCEPT_UNDERFLOW);
}
#else
static void
set_flushing(bool on)
{
}

void
hmm_forget_underflow(void)
{
	feclearexcept(FE_UNDERFLOW);
}
#endif

bool
hmm_underflowed(void)
{
	return fetestexcept(FE_UNDERFLOW);
}

void
hmm_flush_begin(void)
{
	set_flushing(true);
}

void
hmm_flush_end(void)
{
	set_flushing(false);
}

void
hmm_pace(HmmEngine *engine, int steps)
{
	engine->unchecked_work += (int64_t) steps * engine->stride * engine->stride;
	if (engine->unchecked_work < WORK_BETWEEN_CHECKS)
		return;
	engine->unchecked_work = 0;
	hmm_flush_end();
	host_check_cancel();
	hmm_flush_begin();
}
