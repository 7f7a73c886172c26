#include "math/rising.h"

#include <Rmath.h>

#include "math/host.h"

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
rising(const DigestPoints *counts, double a)
{
	Rising sum = {0};

	for (int i = 0; i < counts->count; i++)
	{
		double k = counts->points[i].at, copies = counts->points[i].copies;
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
