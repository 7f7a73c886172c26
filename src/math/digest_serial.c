/* A digest's bytes: a header, and then its bins as they lie in memory, by ascending key. */
#include <string.h>

#include "math/digest_bin.h"
#include "math/host.h"

typedef struct Header
{
	uint32_t kind;
	uint32_t bins;
	Range at, x;
} Header;

uint8_t *
digest_write(const Digest *digest, size_t *length)
{
	Digest binned = {digest->kind};

	digest_merge(&binned, digest);

	Header header = {binned.kind, 0, binned.at, binned.x};
	size_t width = bin_bytes(binned.kind);
	uint8_t *bytes = host_alloc(sizeof(header) + width * binned.keys);

	for (int i = 0; i < binned.keys; i++)
		if (binned.bins[i])
			memcpy(bytes + sizeof(header) + width * header.bins++, binned.bins[i], width);
	digest_free(&binned);
	*length = sizeof(header) + width * header.bins;
	return memcpy(bytes, &header, sizeof(header));
}

static bool
is_range(Range range, double least)
{
	return least <= range.least && range.least <= range.most && range.most <= DIGEST_MAX_VALUE;
}

size_t
digest_read(Digest *digest, const uint8_t *bytes, size_t length)
{
	Header header = {0};

	*digest = (Digest){0};
	if (length >= sizeof(header))
		memcpy(&header, bytes, sizeof(header));
	if (header.kind < DIGEST_COPIES || header.kind > DIGEST_SQUARES || !is_range(header.at, 0) ||
	    !is_range(header.x, -DIGEST_MAX_VALUE) || (header.bins > 0) != (header.at.most > 0))
		return 0;
	*digest = (Digest){header.kind, .at = header.at, .x = header.x};

	size_t width = bin_bytes(digest->kind);
	size_t end = sizeof(header) + width * header.bins;
	DigestBin *bin = host_alloc(width);
	bool valid = end <= length;

	for (size_t at = sizeof(header); valid && at < end; at += width)
	{
		memcpy(bin, bytes + at, width);
		valid = bin_is_valid(bin, digest->kind) && bin->key >= digest->first_key + digest->keys;
		if (valid)
			memcpy(digest_bin(digest, bin->key), bin, width);
	}
	host_free(bin);
	return valid ? end : 0;
}
