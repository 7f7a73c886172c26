/* Reads and checks an HMM's symbols. */
#include "pg/hmm.h"

#include "miscadmin.h"

#include "math/simd.h"

HmmSymbol
hmm_require_symbol(int64 symbol, int most)
{
	if (symbol < 1)
		reject(errmsg("symbols start at 1, but one is %lld", (long long) symbol),
		       errhint("Add 1 to symbols that count from 0. Use NULL for an unobserved step."));
	if (most > 0 && symbol > most)
		reject(errmsg("symbol %lld is beyond the model's %d symbols", (long long) symbol, most),
		       errhint("Fit with more symbols, or use NULL for an unobserved step."));
	if (symbol > HMM_MAX_SYMBOLS)
		over_limit(
		    errmsg("symbol %lld is above the limit of %d", (long long) symbol, HMM_MAX_SYMBOLS),
		    errhint("Number the symbols without gaps, as dense_rank() does."));
	return (HmmSymbol) symbol;
}

int
hmm_array_length(ArrayType *array)
{
	if (ARR_NDIM(array) > 1)
		ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
		        errmsg("symbols must have one dimension, not %d", ARR_NDIM(array)),
		        errhint("Pass one sequence a row."));

	int length = ARR_NDIM(array) ? ARR_DIMS(array)[0] : 0;

	if (length > HMM_MAX_STEPS)
		over_limit(
		    errmsg("a sequence of %d steps is above the limit of %d", length, HMM_MAX_STEPS));
	return length;
}

VECTORISED static int
read_symbols(ArrayType *array, int most, HmmSymbol *symbols)
{
	const int32 *values = (const int32 *) ARR_DATA_PTR(array);
	const uint8 *present = ARR_NULLBITMAP(array);
	int length = hmm_array_length(array);
	int32 lowest = 1;
	int32 highest = 1;

	for (int first = 0; first < length; first += HMM_STEPS_BETWEEN_CHECKS)
	{
		int end = Min(length, first + HMM_STEPS_BETWEEN_CHECKS);
		int count = 0;

		CHECK_FOR_INTERRUPTS();
		if (present)
			for (int t = first; t < end; t++)
				symbols[t] = (present[t / 8] >> (t % 8) & 1) ? values[count++] : HMM_UNOBSERVED;
		else
		{
			HmmSymbol *next = symbols + first;

			count = end - first;
#pragma omp simd
			for (int i = 0; i < count; i++)
				next[i] = values[i];
		}
#pragma omp simd reduction(min : lowest) reduction(max : highest)
		for (int i = 0; i < count; i++)
		{
			lowest = Min(lowest, values[i]);
			highest = Max(highest, values[i]);
		}
		values += count;
	}
	hmm_require_symbol(lowest, most);
	return hmm_require_symbol(highest, most);
}

int
hmm_read_symbols(ArrayType *array, int most, HmmSymbol *symbols)
{
	return read_symbols(array, most, symbols);
}
