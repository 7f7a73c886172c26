/* The module's entry point, and the server's side of math/host.h. */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"

#include "math/host.h"

PG_MODULE_MAGIC;

void *
host_alloc(size_t bytes)
{
	return palloc(bytes);
}

void *
host_alloc_zeroed(size_t bytes)
{
	return palloc0(bytes);
}

void *
host_resize(void *block, size_t bytes)
{
	return repalloc(block, bytes);
}

void
host_free(void *block)
{
	pfree(block);
}

void
host_check_cancel(void)
{
	CHECK_FOR_INTERRUPTS();
}
