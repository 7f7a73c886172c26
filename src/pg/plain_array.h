/* Arrays of float8, bigint, integer or date that hold no NULL, written in place. */
#ifndef CONJHMM_PLAIN_ARRAY_H
#define CONJHMM_PLAIN_ARRAY_H

#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "utils/array.h"

/* A vector if `rows` is 0, and otherwise a matrix. */
extern ArrayType *array_to_fill(Oid type, int rows, int columns);
extern Datum float_array(const double *values, int rows, int columns);

#endif
