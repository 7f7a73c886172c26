/* The side of math/host.h for programs that run with no server. */
#include "math/host.h"

#include <stdlib.h>

static void *
checked(void *block)
{
	if (block == NULL)
		abort();
	return block;
}

void *
host_alloc(size_t bytes)
{
	return checked(malloc(bytes ? bytes : 1));
}

void *
host_alloc_zeroed(size_t bytes)
{
	return checked(calloc(bytes ? bytes : 1, 1));
}

void *
host_resize(void *block, size_t bytes)
{
	return checked(realloc(block, bytes ? bytes : 1));
}

void
host_free(void *block)
{
	free(block);
}

void
host_check_cancel(void)
{
}
