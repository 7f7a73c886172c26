/* The state that a parallel worker sends for the Dirichlet aggregates. */
#include <assert.h>

#include "math/label_record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	LabelRecord record;

	for (size_t read; (read = label_record_read(&record, data, size)) > 0; data += read)
	{
		assert(read <= size && record.length < read && record.sums.prior >= 0);
		size -= read;
	}
	return 0;
}
