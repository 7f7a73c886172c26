/* The composite types that hold a distribution in a few float8 fields. */
#ifndef CONJHMM_DIST_TYPE_H
#define CONJHMM_DIST_TYPE_H

#include "pg/call.h"

#include "access/htup_details.h"

#include "math/distribution.h"

#define MAX_DIST_FIELDS 4

/* Refuses a bad value, as require_positive does. */
typedef double FieldCheck(double value, const char *name);

typedef struct DistType
{
	const char *name;
	int count;
	struct
	{
		const char *name;
		FieldCheck *check;
	} fields[MAX_DIST_FIELDS];
	Distribution (*distribution)(const double *fields);
} DistType;

extern const DistType beta_type;
extern const DistType gamma_type;
extern const DistType normal_type;
extern const DistType student_t_type;
extern const DistType normal_inverse_gamma_type;

extern FieldCheck require_shape;

extern void dist_check(const DistType *type, const double *fields);

/* Reads and validates a value of the type that the function declares for its first argument. */
extern const DistType *dist_read(FunctionCallInfo fcinfo, Datum composite, double *fields);
extern Distribution dist_value(FunctionCallInfo fcinfo, Datum composite);

/* Validates, and packs as the function's result. */
extern Datum dist_result(FunctionCallInfo fcinfo, const DistType *type, const double *fields);

/* Reads without validating. */
extern void dist_fields(int count, Datum composite, double *fields);

/*
 * The fields, perhaps misaligned, or NULL if finding them takes the type cache. A tuple with no
 * NULLs ends in its fields, under either size of varlena header.
 */
static inline const void *
dist_bytes(int count, Datum composite)
{
	struct varlena *stored = (struct varlena *) DatumGetPointer(composite);
	size_t header = MAXALIGN(SizeofHeapTupleHeader) - VARHDRSZ;

	if (VARATT_IS_EXTERNAL(stored) || VARATT_IS_COMPRESSED(stored) ||
	    VARSIZE_ANY_EXHDR(stored) != header + count * sizeof(double))
		return NULL;
	return VARDATA_ANY(stored) + header;
}

#endif
