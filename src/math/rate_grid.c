#include "math/rate_grid.h"

/* The highest rate that any customer keeps up between their first period and last purchase. */
static double
highest_rate(const WeightedHistories *list)
{
	double highest = 0;

	for (int h = 0; h < list->size; h++)
	{
		const History *history = &list->items[h].history;
		SilenceReader reader = silence_reader(history);

		while (reader.purchases_left > 0)
			silence_next(&reader);
		highest =
		    fmax(highest, history->purchases / (history->periods - reader.periods_left + 5.0));
	}
	return highest;
}

/*
 * Rates lie two standard errors of one customer's rate apart, where the trapezoid rule is still
 * good, or closer. They thin out below the base's typical rate and above its highest.
 */
RateGrid
choose_rates(const WeightedHistories *list, double typical, double age)
{
	double highest = log_odds(highest_rate(list));
	RateGrid rates = {0};
	double last = fmin(fmax(log(4 * age), 5), 12);

	for (double at = typical - 9; rates.size < MAX_RATES;)
	{
		double error = 2 * cosh(at / 2) / sqrt(age);

		rates.log_odds[rates.size++] = at;
		if (at >= fmax(last, typical))
			break;
		at += fmin(fmax(2 * error, 0.12), 0.4) + 0.3 * fmax(typical - 1 - at, 0) +
		      0.5 * fmax(at - fmax(highest, typical + 2), 0);
	}
	return rates;
}
