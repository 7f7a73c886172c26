/* What a Dirichlet aggregate knows of one label, as it passes between one server's processes. */
#ifndef CONJHMM_LABEL_RECORD_H
#define CONJHMM_LABEL_RECORD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "math/sum.h"

typedef struct LabelSums
{
	int64_t rows;
	Sum count;
	double prior; /* 0 if the prior does not name the label */
} LabelSums;

/* The label's bytes follow. */
typedef struct LabelRecord
{
	LabelSums sums;
	uint64_t length;
} LabelRecord;

/* Returns the bytes that it and its label take, or 0 if these are no record's. */
static inline size_t
label_record_read(LabelRecord *record, const uint8_t *bytes, size_t length)
{
	if (length < sizeof(*record))
		return 0;
	memcpy(record, bytes, sizeof(*record));
	if (record->length > length - sizeof(*record) || record->sums.rows < 0 ||
	    !(record->sums.prior >= 0))
		return 0;
	return sizeof(*record) + record->length;
}

#endif
