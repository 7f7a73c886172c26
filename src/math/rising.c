#include "math/rising.h"

#include <Rmath.h>

#include "math/host.h"

/* Over counts within this ratio, a polynomial through this many nodes is right to rounding. */
#define BIN_RATIO 1.125
#define NODES 11

/* ψ(a) − log a and ψ'(a) − 1/a, less their leading terms, for a of 16 or more. */
static double
digamma_tail(double a)
{
	double r = 1 / (a * a);

	return r * (-1 / 12.0 + r * (1 / 120.0 + r * (-1 / 252.0 + r * (1 / 240.0 - r / 132))));
}

static double
trigamma_tail(double a)
{
	double r = 1 / (a * a);

	return r *
	       (0.5 + (1 / 6.0 + r * (-1 / 30.0 + r * (1 / 42.0 + r * (-1 / 30.0 + r / 13.2)))) / a);
}

/* The polygammas are differenced term by term, since a may dwarf k. */
Rising
rising(UnitList counts, double a)
{
	Rising sum = {0};

	for (size_t i = 0; i < counts.count; i++)
	{
		double k = counts.units[i].y, copies = counts.units[i].copies;
		double value = -log(k) - lbeta(a, k), psi = 0, psi_slope = 0, b = a;

		host_check_cancel_at(i);
		while (b < 16)
		{
			double gap = k / (b * (b + k));

			psi += gap;
			psi_slope -= gap * (2 / b - gap);
			b++;
		}
		psi += log1p(k / b) + k / (2 * b * (b + k)) + (digamma_tail(b + k) - digamma_tail(b));
		psi_slope += (trigamma_tail(b + k) - trigamma_tail(b)) - k / (b * (b + k));
		sum.value += copies * value;
		sum.magnitude += fabs(copies) * (1 + fabs(value));
		sum.first += copies * a * psi;
		sum.second += copies * a * (psi + a * psi_slope);
	}
	return sum;
}

/* Lagrange interpolation at Chebyshev nodes, which turns each count into weights on the nodes. */
static void
condense_bin(UnitList bin, Unit *nodes)
{
	double lowest = bin.units[0].y, span = bin.units[bin.count - 1].y - lowest;
	double at[NODES], weights[NODES] = {0};

	for (int j = 0; j < NODES; j++)
		at[j] = (1 - cos(M_PI * (j + 0.5) / NODES)) / 2;
	for (size_t i = 0; i < bin.count; i++)
	{
		double s = (bin.units[i].y - lowest) / span;
		double before[NODES] = {bin.units[i].copies}, after = 1;

		host_check_cancel_at(i);
		for (int j = 1; j < NODES; j++)
			before[j] = before[j - 1] * (s - at[j - 1]);
		for (int j = NODES - 1; j >= 0; j--)
		{
			weights[j] += before[j] * after;
			after *= s - at[j];
		}
	}
	for (int j = 0; j < NODES; j++)
	{
		for (int other = 0; other < NODES; other++)
			weights[j] /= other == j ? 1 : at[j] - at[other];
		nodes[j] = (Unit){0, lowest + span * at[j], weights[j]};
	}
}

UnitList
condense_counts(UnitList counts)
{
	size_t kept = 0;

	for (size_t first = 0, end = 1; first < counts.count; first = end++)
	{
		while (end < counts.count && counts.units[end].y < BIN_RATIO * counts.units[first].y)
			end++;
		if (end - first > NODES)
		{
			condense_bin((UnitList){counts.units + first, end - first}, counts.units + kept);
			kept += NODES;
		}
		else
			while (first < end)
				counts.units[kept++] = counts.units[first++];
	}
	return (UnitList){counts.units, kept};
}
