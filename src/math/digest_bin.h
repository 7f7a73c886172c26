/* One bin of a digest. */
#ifndef CONJHMM_DIGEST_BIN_H
#define CONJHMM_DIGEST_BIN_H

#include <stdbool.h>

#include "math/digest.h"

/* The nearest pole, at 0, is five half-widths away, so each point gains a decimal digit. */
#define BIN_POINTS 16

typedef struct BinWeights
{
	double high[BIN_POINTS];
	double low[BIN_POINTS];
} BinWeights;

typedef struct DigestBin
{
	int32_t key;
	int16_t size;
	int16_t interpolates;
	double at[BIN_POINTS]; /* ascending */
	BinWeights of_power[]; /* as many as the digest's kind */
} DigestBin;

static inline size_t
bin_bytes(DigestKind kind)
{
	return sizeof(DigestBin) + kind * sizeof(BinWeights);
}

extern int32_t bin_key(double at);
extern void bin_add(DigestBin *bin, DigestKind kind, double at, double x, double copies);
extern void bin_merge(DigestBin *bin, DigestKind kind, const DigestBin *other);

/* Writes bin->size points. */
extern void bin_points(const DigestBin *bin, DigestKind kind, DigestPoint *points);

/* For a bin of unknown origin. */
extern bool bin_is_valid(const DigestBin *bin, DigestKind kind);

/* digest.c: the digest's bin with this key, made if need be. */
extern DigestBin *digest_bin(Digest *digest, int32_t key);

#endif
