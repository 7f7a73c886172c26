/*
 * Any number of rows (at, x), as a few hundred weighted points that give the same sums of f(at),
 * x f(at) and x² f(at), to rounding, for every f that is smooth in log at.
 *
 * `at` falls in one of two bins to an octave. A bin keeps its values as they are while they are
 * few, and then shares each row among fixed points by polynomial interpolation. Weights are Sums,
 * so the order of the rows does not show.
 */
#ifndef CONJHMM_DIGEST_H
#define CONJHMM_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* Of `at` and of |x|, so that squares and their sums stay in range. */
#define DIGEST_MAX_VALUE 1e101

/* How many of the sums of 1, x and x² a digest keeps. */
typedef enum DigestKind
{
	DIGEST_COPIES = 1,
	DIGEST_TOTALS,
	DIGEST_SQUARES
} DigestKind;

typedef struct Range
{
	double least, most;
} Range;

/* Starts zeroed but for its kind. It allocates as it grows, under whoever owns memory then. */
typedef struct Digest
{
	DigestKind kind;
	struct DigestBin **bins; /* by key, and NULL where empty */
	int first_key, keys;
	Range at, x;

	/* Small whole numbers are only counted, until the digest is merged into another. */
	double *tallies;
	int64_t tallied_below, whole_rows;
} Digest;

/* Its weights may be negative. x is measured from `centre`, which is 0 unless there are squares. */
typedef struct DigestPoint
{
	double at;
	double centre;
	double copies, total, squares;
} DigestPoint;

typedef struct DigestPoints
{
	DigestPoint *points; /* ascending, and the caller's to free */
	int count;
	Range at, x;
} DigestPoints;

/* A row whose `at` is 0 is left out. */
extern void digest_add(Digest *digest, double at, double x);

/* The two are of one kind. */
extern void digest_merge(Digest *digest, const Digest *other);

extern DigestPoints digest_points(const Digest *digest);
extern void digest_free(Digest *digest);

/* digest_serial.c: the form that passes between one server's processes. */

/* The bytes are the caller's to free. */
extern uint8_t *digest_write(const Digest *digest, size_t *length);

/* Returns the bytes read, or 0 if they are no digest's. Free the digest either way. */
extern size_t digest_read(Digest *digest, const uint8_t *bytes, size_t length);

#endif
