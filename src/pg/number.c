#include "pg/number.h"

#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

/* numeric's short form on disk, which pg_upgrade keeps fixed: a header, then base-10000 digits. */
#define FORM_MASK 0xC000
#define SHORT_FORM 0x8000
#define NEGATIVE 0x2000
#define WEIGHT_NEGATIVE 0x0040
#define WEIGHT_MASK 0x003F
/* Enough for 21 significant decimals. */
#define DIGITS_READ 6

static double
numeric_by_cast(Datum numeric)
{
	return DatumGetFloat8(DirectFunctionCall1(numeric_float8, numeric));
}

double
numeric_value(Datum numeric)
{
	static const long double powers[] = {1, 1e4L, 1e8L, 1e12L, 1e16L, 1e20L, 1e24L, 1e28L};
	struct varlena *stored = (struct varlena *) DatumGetPointer(numeric);
	uint16 header;

	if (VARATT_IS_EXTERNAL(stored) || VARATT_IS_COMPRESSED(stored))
		return numeric_by_cast(numeric);

	const char *words = VARDATA_ANY(stored);

	memcpy(&header, words, sizeof(header));

	int digits = Min((int) (VARSIZE_ANY_EXHDR(stored) / sizeof(uint16)) - 1, DIGITS_READ);
	int exponent = (header & WEIGHT_MASK) - (header & WEIGHT_NEGATIVE) - (digits - 1);
	long double value = 0;

	if ((header & FORM_MASK) != SHORT_FORM || abs(exponent) >= (int) lengthof(powers))
		return numeric_by_cast(numeric);
	for (int i = 1; i <= digits; i++)
	{
		int16 digit;

		memcpy(&digit, words + i * sizeof(digit), sizeof(digit));
		value = value * 10000 + digit;
	}
	value = exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
	return header & NEGATIVE ? -(double) value : (double) value;
}

Oid
declared_type(FunctionCallInfo fcinfo, int argument)
{
	Oid *types;
	int count;

	get_func_signature(fcinfo->flinfo->fn_oid, &types, &count);
	return argument < count ? types[argument] : InvalidOid;
}
