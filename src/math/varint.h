/* Base-128 integers, low digits first, with the top bit set on every byte but the last. */
#ifndef CONJHMM_VARINT_H
#define CONJHMM_VARINT_H

#include <stdbool.h>
#include <stdint.h>

#define VARINT_MAX_BYTES 10

static inline void
varint_write(uint8_t **cursor, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*(*cursor)++ = (uint8_t) (value | 0x80);
	*(*cursor)++ = (uint8_t) value;
}

/* For bytes that are known to be valid. */
static inline uint64_t
varint_read(const uint8_t **cursor)
{
	uint64_t value = 0;

	for (int shift = 0;; shift += 7)
	{
		uint8_t byte = *(*cursor)++;

		value |= (uint64_t) (byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
}

/* Accepts only the shortest spelling of a value below 2^63, so equal values have equal bytes. */
static inline bool
varint_read_checked(const uint8_t **cursor, const uint8_t *end, uint64_t *value)
{
	*value = 0;
	for (int shift = 0; shift < 63 && *cursor < end; shift += 7)
	{
		uint8_t byte = *(*cursor)++;

		*value |= (uint64_t) (byte & 0x7f) << shift;
		if (byte < 0x80)
			return byte > 0 || shift == 0;
	}
	return false;
}

#endif
