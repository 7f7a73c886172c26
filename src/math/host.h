/*
 * What the mathematics needs from the program around it. The server and the C tests each link in
 * their own definitions. Any of these may leave by longjmp, so hold nothing but host memory.
 */
#ifndef CONJHMM_HOST_H
#define CONJHMM_HOST_H

#include <stddef.h>
#include <string.h>

/* Never NULL, and aligned for a double only. */
extern void *host_alloc(size_t bytes);
extern void *host_alloc_zeroed(size_t bytes);
/* The block stays with the owner it was allocated under. */
extern void *host_resize(void *block, size_t bytes);
extern void host_free(void *block);

/* Cheap. Every loop that can run for over a few milliseconds calls it. */
extern void host_check_cancel(void);

/* For loops whose steps take nanoseconds: checks at every 1,024th. */
static inline void
host_check_cancel_at(size_t step)
{
	if (step % 1024 == 1023)
		host_check_cancel();
}

/* A memcpy that can be cancelled. Returns where the copy ends. */
static inline void *
host_copy(void *to, const void *from, size_t bytes)
{
	const size_t piece = 1 << 20;

	for (size_t done = 0; done < bytes; done += piece)
	{
		host_check_cancel();
		memcpy((char *) to + done, (const char *) from + done,
		       bytes - done < piece ? bytes - done : piece);
	}
	return (char *) to + bytes;
}

#endif
