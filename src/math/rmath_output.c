/*
 * libRmath prints its warnings, which in a server would land in the log or a client's pipe. The
 * linker sends its calls here instead (see RMATH_LIBS in the Makefile).
 */
#include <stdio.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
extern FILE *__wrap_stderr;
extern int __wrap___printf_chk(int flag, const char *format, ...);
extern int __wrap___fprintf_chk(FILE *stream, int flag, const char *format, ...);

/* The archive refers to stderr in a way that a shared library can meet only with its own copy. */
FILE *__wrap_stderr;

int
__wrap___printf_chk(int flag, const char *format, ...)
{
	return 0;
}

int
__wrap___fprintf_chk(FILE *stream, int flag, const char *format, ...)
{
	return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */
