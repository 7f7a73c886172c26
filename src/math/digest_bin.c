#include "math/digest_bin.h"

#include <string.h>

#include "math/simd.h"
#include "math/sum.h"

/* A key is a double's exponent and the first bit of its fraction. */
#define KEY_SHIFT 51
/* More rows than any table has, and little enough that products stay in range. */
#define MOST_WEIGHT 1e250

/* Chebyshev's nodes on [-1, 1], and their weights in the barycentric formula. */
static const double nodes[BIN_POINTS] = {
    -0.9951847266721969, -0.9569403357322088, -0.881921264348355,   -0.773010453362737,
    -0.6343932841636455, -0.4713967368259978, -0.29028467725446233, -0.09801714032956077,
    0.09801714032956077, 0.29028467725446233, 0.4713967368259978,   0.6343932841636455,
    0.773010453362737,   0.881921264348355,   0.9569403357322088,   0.9951847266721969};
static const double node_weights[BIN_POINTS] = {
    0.0980171403295606, -0.29028467725446233, 0.47139673682599764, -0.6343932841636455,
    0.773010453362737,  -0.8819212643483549,  0.9569403357322089,  -0.9951847266721968,
    0.9951847266721968, -0.9569403357322089,  0.8819212643483549,  -0.773010453362737,
    0.6343932841636455, -0.47139673682599764, 0.29028467725446233, -0.0980171403295606};

typedef union Bits
{
	double value;
	uint64_t bits;
} Bits;

int32_t
bin_key(double at)
{
	return (int32_t) ((Bits){at}.bits >> KEY_SHIFT);
}

static double
lower_edge(int32_t key)
{
	return (Bits){.bits = (uint64_t) key << KEY_SHIFT}.value;
}

static double
node_at(int32_t key, int point)
{
	return lower_edge(key) + (lower_edge(key + 1) - lower_edge(key)) * ((1 + nodes[point]) / 2);
}

INLINED Sum
weight_at(const DigestBin *bin, int power, int point)
{
	return (Sum){bin->of_power[power].high[point], bin->of_power[power].low[point]};
}

INLINED void
add_weight(DigestBin *bin, int power, int point, Sum term)
{
	Sum sum = sum_plus(weight_at(bin, power, point), term);

	bin->of_power[power].high[point] = sum.high;
	bin->of_power[power].low[point] = sum.low;
}

/* Gives each node its Lagrange polynomial's share of the terms. */
VECTORISED_FMA static void
share_out(DigestBin *bin, DigestKind kind, double at, const Sum *terms)
{
	int64_t fraction = (int64_t) ((Bits){at}.bits & ((UINT64_C(1) << KEY_SHIFT) - 1));
	double place = (double) fraction * 0x1p-50 - 1;
	double shares[BIN_POINTS];
	double total = 0;

	/* The nudge is lost in any distance but 0. */
#pragma omp simd simdlen(8) reduction(+ : total)
	for (int point = 0; point < BIN_POINTS; point++)
		total += shares[point] = node_weights[point] / (place - nodes[point] + 0x1p-200);

	double scale = 1 / total;

	for (int power = 0; power < (int) kind; power++)
	{
		Sum term = terms[power];

#pragma omp simd simdlen(8)
		for (int point = 0; point < BIN_POINTS; point++)
			add_weight(bin, power, point, sum_times(term, shares[point] * scale));
	}
}

static void add_terms(DigestBin *bin, DigestKind kind, double at, const Sum *terms);

static void
add_points_of(DigestBin *bin, DigestKind kind, const DigestBin *other)
{
	for (int point = 0; point < other->size; point++)
	{
		Sum terms[DIGEST_SQUARES] = {0};

		for (int power = 0; power < (int) kind; power++)
			terms[power] = weight_at(other, power, point);
		add_terms(bin, kind, other->at[point], terms);
	}
}

static void
start_interpolating(DigestBin *bin, DigestKind kind)
{
	double copy[(sizeof(DigestBin) + DIGEST_SQUARES * sizeof(BinWeights)) / sizeof(double)];

	memcpy(copy, bin, bin_bytes(kind));
	memset(bin->of_power, 0, kind * sizeof(BinWeights));
	bin->interpolates = true;
	bin->size = BIN_POINTS;
	for (int point = 0; point < BIN_POINTS; point++)
		bin->at[point] = node_at(bin->key, point);
	add_points_of(bin, kind, (const DigestBin *) copy);
}

static void
insert(double *values, int size, int place, double value)
{
	memmove(values + place + 1, values + place, (size - place) * sizeof(double));
	values[place] = value;
}

/* The point that holds exactly `at`, made if need be, or -1 if the bin has no room for it. */
static int
exact_point(DigestBin *bin, DigestKind kind, double at)
{
	int point = 0;

	for (int i = 0; i < bin->size; i++)
		point += bin->at[i] < at;
	if (point < bin->size && bin->at[point] == at)
		return point;
	if (bin->size == BIN_POINTS)
		return -1;
	for (int power = 0; power < (int) kind; power++)
	{
		insert(bin->of_power[power].high, bin->size, point, 0);
		insert(bin->of_power[power].low, bin->size, point, 0);
	}
	insert(bin->at, bin->size++, point, at);
	return point;
}

static void
add_terms(DigestBin *bin, DigestKind kind, double at, const Sum *terms)
{
	int point = bin->interpolates ? -1 : exact_point(bin, kind, at);

	if (point >= 0)
	{
		for (int power = 0; power < (int) kind; power++)
			add_weight(bin, power, point, terms[power]);
		return;
	}
	if (!bin->interpolates)
		start_interpolating(bin, kind);
	share_out(bin, kind, at, terms);
}

void
bin_add(DigestBin *bin, DigestKind kind, double at, double x, double copies)
{
	Sum terms[DIGEST_SQUARES] = {{copies}, {x}};

	if (kind == DIGEST_SQUARES)
		terms[2] = exact_product(x, x);
	add_terms(bin, kind, at, terms);
}

void
bin_merge(DigestBin *bin, DigestKind kind, const DigestBin *other)
{
	if (!other->interpolates)
	{
		add_points_of(bin, kind, other);
		return;
	}
	if (!bin->interpolates)
		start_interpolating(bin, kind);
	for (int power = 0; power < (int) kind; power++)
		for (int point = 0; point < BIN_POINTS; point++)
			add_weight(bin, power, point, weight_at(other, power, point));
}

static double
mean_x(const DigestBin *bin)
{
	double copies = 0, total = 0;

	for (int point = 0; point < bin->size; point++)
	{
		copies += sum_value(weight_at(bin, 0, point));
		total += sum_value(weight_at(bin, 1, point));
	}
	return total / copies;
}

/* Squares are centred while they still have all their digits. */
void
bin_points(const DigestBin *bin, DigestKind kind, DigestPoint *points)
{
	double centre = kind == DIGEST_SQUARES ? mean_x(bin) : 0;

	for (int point = 0; point < bin->size; point++)
	{
		Sum sums[DIGEST_SQUARES] = {0};

		for (int power = 0; power < (int) kind; power++)
			sums[power] = weight_at(bin, power, point);

		Sum total = sum_plus(sums[1], sum_times(sums[0], -centre));
		Sum squares = sum_plus(sums[2], sum_times(sum_plus(sums[1], total), -centre));

		points[point] = (DigestPoint){bin->at[point], centre, sum_value(sums[0]), sum_value(total),
		                              sum_value(squares)};
	}
}

bool
bin_is_valid(const DigestBin *bin, DigestKind kind)
{
	bool valid = bin->key >= 0 && bin->key <= bin_key(DIGEST_MAX_VALUE) && bin->size > 0 &&
	             (bin->interpolates ? bin->size == BIN_POINTS : bin->size <= BIN_POINTS);

	for (int point = 0; valid && point < bin->size; point++)
	{
		double at = bin->at[point];

		valid = at > (point > 0 ? bin->at[point - 1] : 0) && bin_key(at) == bin->key;
		for (int power = 0; power < (int) kind; power++)
		{
			Sum weight = weight_at(bin, power, point);

			valid &= fabs(weight.high) + fabs(weight.low) < MOST_WEIGHT;
		}
	}
	return valid;
}
