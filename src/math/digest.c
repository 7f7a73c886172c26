#include "math/digest.h"

#include <string.h>

#include "math/digest_bin.h"
#include "math/host.h"

#define MOST_TALLIED (1 << 20)

/* A zeroed array of `size` elements, with the `old_size` of `old` at `offset`. Frees `old`. */
static void *
widened(void *old, size_t old_size, size_t offset, size_t size, size_t width)
{
	char *array = host_alloc_zeroed(size * width);

	if (old)
	{
		memcpy(array + offset * width, old, old_size * width);
		host_free(old);
	}
	return array;
}

DigestBin *
digest_bin(Digest *digest, int32_t key)
{
	if (digest->keys == 0)
		digest->first_key = key;
	if (key < digest->first_key || key >= digest->first_key + digest->keys)
	{
		int below = key < digest->first_key ? digest->first_key - key : 0;
		int keys = below ? digest->keys + below : key - digest->first_key + 1;

		digest->bins = widened(digest->bins, digest->keys, below, keys, sizeof(DigestBin *));
		digest->first_key -= below;
		digest->keys = keys;
	}

	DigestBin **bin = &digest->bins[key - digest->first_key];

	if (*bin == NULL)
	{
		*bin = host_alloc_zeroed(bin_bytes(digest->kind));
		(*bin)->key = key;
	}
	return *bin;
}

static inline Range
spanning(Range a, Range b)
{
	return (Range){a.least < b.least ? a.least : b.least, a.most > b.most ? a.most : b.most};
}

static inline void
widen_ranges(Digest *digest, Range at, Range x)
{
	bool empty = digest->at.most == 0;

	digest->at = empty ? at : spanning(digest->at, at);
	digest->x = empty ? x : spanning(digest->x, x);
}

/* The tallies grow no faster than the rows, so that a small group stays small. */
static inline bool
tally(Digest *digest, double at)
{
	int64_t whole = at < MOST_TALLIED ? (int64_t) at : 0;

	if (whole != at)
		return false;
	if (whole >= digest->tallied_below)
	{
		if (whole > digest->whole_rows++)
			return false;
		digest->tallies =
		    widened(digest->tallies, digest->tallied_below, 0, 2 * whole, sizeof(double));
		digest->tallied_below = 2 * whole;
	}
	digest->tallies[whole]++;
	return true;
}

void
digest_add(Digest *digest, double at, double x)
{
	if (at == 0)
		return;
	widen_ranges(digest, (Range){at, at}, (Range){x, x});
	if (digest->kind != DIGEST_COPIES || !tally(digest, at))
		bin_add(digest_bin(digest, bin_key(at)), digest->kind, at, x, 1);
}

void
digest_merge(Digest *digest, const Digest *other)
{
	if (other->at.most > 0)
		widen_ranges(digest, other->at, other->x);
	for (int i = 0; i < other->keys; i++)
		if (other->bins[i])
			bin_merge(digest_bin(digest, other->bins[i]->key), digest->kind, other->bins[i]);
	for (int64_t whole = 1; whole < other->tallied_below; whole++)
	{
		double at = (double) whole;

		host_check_cancel_at(whole);
		if (other->tallies[whole] > 0)
			bin_add(digest_bin(digest, bin_key(at)), digest->kind, at, 0, other->tallies[whole]);
	}
}

DigestPoints
digest_points(const Digest *digest)
{
	Digest binned = {digest->kind};

	digest_merge(&binned, digest);

	DigestPoints list = {host_alloc(sizeof(DigestPoint) * BIN_POINTS * binned.keys), 0, binned.at,
	                     binned.x};

	for (int i = 0; i < binned.keys; i++)
		if (binned.bins[i])
		{
			bin_points(binned.bins[i], binned.kind, list.points + list.count);
			list.count += binned.bins[i]->size;
		}
	digest_free(&binned);
	return list;
}

void
digest_free(Digest *digest)
{
	for (int i = 0; i < digest->keys; i++)
		if (digest->bins[i])
			host_free(digest->bins[i]);
	if (digest->bins)
		host_free(digest->bins);
	if (digest->tallies)
		host_free(digest->tallies);
}
