/* Sums that keep their rounding errors, so that the order of the terms does not show. */
#ifndef CONJHMM_SUM_H
#define CONJHMM_SUM_H

#include <math.h>
#include <stdbool.h>

typedef struct Sum
{
	double high;
	double low;
} Sum;

/* a + b with nothing lost (Knuth's two-sum). */
static inline Sum
exact_sum(double a, double b)
{
	double high = a + b;
	double from_b = high - a;

	return (Sum){high, (a - (high - from_b)) + (b - from_b)};
}

static inline Sum
exact_product(double a, double b)
{
	return (Sum){a * b, fma(a, b, -(a * b))};
}

/* Returns whether nothing was lost, which holds while the terms span less than about 106 bits. */
static inline bool
sum_add(Sum *sum, double term)
{
	Sum added = exact_sum(sum->high, term);
	double before = sum->low;

	sum->high = added.high;
	sum->low += added.low;
	return sum->low - before == added.low && sum->low - added.low == before;
}

static inline Sum
sum_plus(Sum a, Sum b)
{
	Sum added = exact_sum(a.high, b.high);

	return (Sum){added.high, a.low + (b.low + added.low)};
}

static inline Sum
sum_times(Sum sum, double factor)
{
	Sum product = exact_product(sum.high, factor);

	return (Sum){product.high, product.low + sum.low * factor};
}

static inline double
sum_value(Sum sum)
{
	return sum.high + sum.low;
}

#endif
