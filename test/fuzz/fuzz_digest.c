/* The state that a parallel worker sends for a fitted prior. */
#include <assert.h>

#include "math/digest.h"
#include "math/host.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
check_points(const Digest *digest)
{
	DigestPoints list = digest_points(digest);

	for (int i = 0; i < list.count; i++)
		assert(list.points[i].at > 0 && list.points[i].at < 2 * DIGEST_MAX_VALUE);
	host_free(list.points);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Digest digest, other;
	size_t read = digest_read(&digest, data, size);

	assert(read <= size);
	if (read > 0)
	{
		size_t length;
		uint8_t *bytes = digest_write(&digest, &length);

		assert(length == read);
		host_free(bytes);
		if (digest_read(&other, data + read, size - read) > 0 && other.kind == digest.kind)
			digest_merge(&digest, &other);
		digest_free(&other);
		check_points(&digest);
	}
	digest_free(&digest);
	return 0;
}
