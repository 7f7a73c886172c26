/*
 * With each purchase marked by a variable z, a period is a matrix of polynomials, and its power by
 * squaring gives the count's generating function. Dropping high degrees leaves the rest exact.
 */
#include "math/purchase_counts.h"

#include <string.h>

#include "math/host.h"
#include "math/simd.h"

#define NEGLIGIBLE_COEFFICIENT 1e-22

typedef struct Polynomial
{
	int size;
	double *terms;
} Polynomial;

/* From alive or dormant, to each state. The dead stay dead and buy nothing. */
typedef struct Marked
{
	Polynomial entries[2][BTYDTI_STATES];
} Marked;

VECTORISED static void
add_product(double *sum, int room, Polynomial a, Polynomial b)
{
	for (int i = 0; i < a.size; i++)
	{
		int size = b.size < room - i ? b.size : room - i;
		double factor = a.terms[i];
		double *shifted = sum + i;

#pragma omp simd
		for (int j = 0; j < (factor > 0 ? size : 0); j++)
			shifted[j] += factor * b.terms[j];
	}
}

static void
multiply_entry(const Marked *a, const Marked *b, int from, int to, int room, Polynomial *result)
{
	static double unit = 1;
	Polynomial factors[BTYDTI_STATES] = {
	    b->entries[0][to], b->entries[1][to], {to == STATE_DEAD, &unit}};
	int size = 0;

	for (int via = 0; via < BTYDTI_STATES; via++)
		if (a->entries[from][via].size + factors[via].size - 1 > size)
			size = a->entries[from][via].size + factors[via].size - 1;
	size = size < room ? size : room;
	memset(result->terms, 0, size * sizeof(double));
	for (int via = 0; via < BTYDTI_STATES; via++)
		add_product(result->terms, size, a->entries[from][via], factors[via]);

	result->size = 0;
	for (int i = 0; i < size; i++)
		if (result->terms[i] < NEGLIGIBLE_COEFFICIENT)
			result->terms[i] = 0;
		else
			result->size = i + 1;
	host_check_cancel();
}

/* b = a b, by way of `spare`. */
static void
multiply(const Marked *a, Marked *b, Marked *spare, int room)
{
	Marked product = *spare;

	for (int from = 0; from < 2; from++)
		for (int to = 0; to < BTYDTI_STATES; to++)
			multiply_entry(a, b, from, to, room, &product.entries[from][to]);
	*spare = *b;
	*b = product;
}

/*
 * The first `room` >= 2 coefficients of E[(base + z)^N], given alive and given dormant in the first
 * period. They live in the block returned.
 */
static double *
generating_functions(const BtydtiParameters *model, int32_t horizon, double base, int room,
                     Polynomial functions[2])
{
	const double moves[2][BTYDTI_STATES] = {{btydti_stay_alive(model), model->s1, model->s2},
	                                        {model->r, 1 - model->r, 0}};
	double *block = host_alloc(3 * 2 * BTYDTI_STATES * sizeof(double) * room);
	double *next = block;
	Marked power;
	Marked result;
	Marked spare;

	for (int from = 0; from < 2; from++)
		for (int to = 0; to < BTYDTI_STATES; to++, next += 3 * room)
		{
			double p = from == STATE_ALIVE ? model->p : 0;

			next[0] = moves[from][to] * (1 - p + base * p);
			next[1] = moves[from][to] * p;
			next[room] = 1;
			power.entries[from][to] = (Polynomial){2, next};
			/* Whoever is left at the horizon buys no more, as if dead. */
			result.entries[from][to] = (Polynomial){to == STATE_DEAD, next + room};
			spare.entries[from][to] = (Polynomial){0, next + 2 * room};
		}
	for (; horizon > 0; horizon /= 2)
	{
		if (horizon % 2)
			multiply(&power, &result, &spare, room);
		if (horizon > 1)
			multiply(&power, &power, &spare, room);
	}
	for (int from = 0; from < 2; from++)
		functions[from] = result.entries[from][STATE_DEAD];
	return block;
}

static double
coefficient(Polynomial polynomial, int degree)
{
	return degree < polynomial.size ? polynomial.terms[degree] : 0;
}

void
outlook_fill_pairs(double *outlook, int size, const BtydtiParameters *nodes, int32_t horizon)
{
	for (int node = 0; node < size; node++)
	{
		Polynomial functions[2];
		double *block = generating_functions(&nodes[node], horizon, 1, 3, functions);

		outlook_set(outlook, size, node, &nodes[node], coefficient(functions[0], 2),
		            coefficient(functions[1], 2));
		host_free(block);
	}
}

Tails
purchase_tails(const BtydtiParameters *model, int32_t horizon)
{
	int room = 2 + (horizon < MAX_INTERVAL_PURCHASES ? horizon : MAX_INTERVAL_PURCHASES - 1);
	Polynomial functions[2];
	double *block = generating_functions(model, horizon, 0, room, functions);
	Tails tails = {1};

	for (int from = 0; from < 2; from++)
		if (functions[from].size > tails.size)
			tails.size = functions[from].size;
	tails.above = host_alloc(tails.size * sizeof(*tails.above));
	for (int from = 0; from < 2; from++)
		for (int n = 0; n < tails.size; n++)
			tails.above[n][from] =
			    (n > 0 ? tails.above[n - 1][from] : 1) - coefficient(functions[from], n);
	host_free(block);
	return tails;
}
