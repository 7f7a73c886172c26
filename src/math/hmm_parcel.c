/* A parcel's bytes: a header, any initial parameters, the lengths and the symbols. */
#include <string.h>

#include "math/hmm.h"
#include "math/host.h"

typedef struct Header
{
	uint64_t seed;
	double tolerance;
	uint32_t max_iterations, accelerate, restarts;
	uint32_t states, symbols, parameters;
	uint32_t highest_symbol, steps, sequences;
	uint32_t unused;
} Header;

static Header
header_of(const HmmParcel *parcel)
{
	const HmmOptions *options = &parcel->options;
	const HmmModel *initial = &options->initial;

	return (Header){options->seed,
	                options->em.tolerance,
	                options->em.max_iterations,
	                options->em.accelerate,
	                options->restarts,
	                initial->states,
	                initial->symbols,
	                initial->parameters ? hmm_size(initial) : 0,
	                parcel->highest_symbol,
	                parcel->steps,
	                parcel->sequences};
}

static size_t
bytes_under(Header header)
{
	return sizeof(Header) + sizeof(double) * header.parameters +
	       sizeof(int32_t) * header.sequences + sizeof(HmmSymbol) * header.steps;
}

size_t
hmm_parcel_bytes(const HmmParcel *parcel)
{
	return bytes_under(header_of(parcel));
}

void
hmm_parcel_write(const HmmParcel *parcel, uint8_t *bytes)
{
	Header header = header_of(parcel);

	bytes = host_copy(bytes, &header, sizeof(header));
	bytes =
	    host_copy(bytes, parcel->options.initial.parameters, sizeof(double) * header.parameters);
	bytes = host_copy(bytes, parcel->lengths, sizeof(int32_t) * header.sequences);
	host_copy(bytes, parcel->symbols, sizeof(HmmSymbol) * header.steps);
}

static bool
is_plausible(Header h)
{
	return h.tolerance >= 0 && h.tolerance <= 1 && h.max_iterations <= INT32_MAX &&
	       h.restarts >= 1 && h.restarts <= INT32_MAX && h.states >= 1 &&
	       h.states <= HMM_MAX_STATES && h.symbols <= HMM_MAX_SYMBOLS &&
	       h.highest_symbol <= (h.symbols ? h.symbols : HMM_MAX_SYMBOLS) &&
	       (h.parameters == 0 ||
	        (h.symbols > 0 && h.parameters == h.states * (1 + h.states + h.symbols))) &&
	       h.steps <= HMM_MAX_STEPS && h.sequences <= HMM_MAX_SEQUENCES;
}

static bool
holds_sequences(const HmmParcel *parcel)
{
	int64_t steps = 0;
	bool valid = true;

	for (int32_t i = 0; i < parcel->sequences; i++)
	{
		host_check_cancel_at(i);
		valid &= parcel->lengths[i] > 0;
		steps += parcel->lengths[i];
	}
	for (int32_t t = 0; t < parcel->steps; t++)
	{
		host_check_cancel_at(t);
		valid &= parcel->symbols[t] <= parcel->highest_symbol;
	}
	return valid && steps == parcel->steps;
}

static bool
holds_probabilities(const uint8_t *bytes, uint32_t count)
{
	double value = 0;

	for (uint32_t i = 0; i < count && value >= 0 && value <= 1; i++)
		memcpy(&value, bytes + sizeof(double) * i, sizeof(double));
	return value >= 0 && value <= 1;
}

bool
hmm_parcel_read(HmmParcel *parcel, const uint8_t *bytes, size_t length)
{
	Header header;

	if (length < sizeof(header))
		return false;
	memcpy(&header, bytes, sizeof(header));
	if (!is_plausible(header) || length != bytes_under(header))
		return false;

	const uint8_t *parameters = bytes + sizeof(header);
	size_t parameter_bytes = sizeof(double) * header.parameters;
	const int32_t *lengths = (const int32_t *) (parameters + parameter_bytes);
	EmOptions em = {(int) header.max_iterations, header.tolerance, header.accelerate != 0};
	HmmModel shape = {(int) header.states, (int) header.symbols};

	*parcel = (HmmParcel){{shape, em, (int) header.restarts, header.seed},
	                      (int32_t) header.highest_symbol,
	                      (int32_t) header.steps,
	                      (int32_t) header.sequences,
	                      (const HmmSymbol *) (lengths + header.sequences),
	                      lengths};
	if (!holds_sequences(parcel) || !holds_probabilities(parameters, header.parameters))
		return false;
	if (header.parameters > 0)
		parcel->options.initial.parameters =
		    memcpy(host_alloc(parameter_bytes), parameters, parameter_bytes);
	return true;
}
