#include "pg/plain_array.h"

ArrayType *
array_to_fill(Oid type, int rows, int columns)
{
	if (columns == 0)
		return construct_empty_array(type);

	int dimensions = rows ? 2 : 1;
	size_t width = type == FLOAT8OID || type == INT8OID ? sizeof(int64) : sizeof(int32);
	size_t size = ARR_OVERHEAD_NONULLS(dimensions) + width * Max(rows, 1) * columns;
	ArrayType *array = palloc(size);

	memset(array, 0, ARR_OVERHEAD_NONULLS(dimensions));
	SET_VARSIZE(array, size);
	array->ndim = dimensions;
	array->elemtype = type;
	ARR_DIMS(array)[0] = rows;
	ARR_DIMS(array)[dimensions - 1] = columns;
	ARR_LBOUND(array)[0] = ARR_LBOUND(array)[dimensions - 1] = 1;
	return array;
}

Datum
float_array(const double *values, int rows, int columns)
{
	ArrayType *array = array_to_fill(FLOAT8OID, rows, columns);

	memcpy(ARR_DATA_PTR(array), values, sizeof(double) * Max(rows, 1) * columns);
	return PointerGetDatum(array);
}
