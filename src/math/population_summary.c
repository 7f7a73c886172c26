#include "math/population_summary.h"

#include <math.h>
#include <stdlib.h>

#include "math/host.h"

typedef struct Point
{
	double log_value;
	double weight;
} Point;

static int
by_value(const void *a, const void *b)
{
	double left = ((const Point *) a)->log_value;
	double right = ((const Point *) b)->log_value;

	return (left > right) - (left < right);
}

/* The points stand for a smooth distribution, so each lies mid-way through its weight. */
static void
find_quantiles(Point *points, int size, double *quantiles)
{
	static const double levels[SUMMARY_QUANTILES] = {0.1, 0.5, 0.9};
	int distinct = 0;

	qsort(points, size, sizeof(Point), by_value);
	for (int i = 1; i < size; i++)
		if (points[i].log_value == points[distinct].log_value)
			points[distinct].weight += points[i].weight;
		else
			points[++distinct] = points[i];

	for (int q = 0; q < SUMMARY_QUANTILES; q++)
	{
		double left = levels[q] - points[0].weight / 2;
		double log_value = points[0].log_value;

		for (int i = 0; i < distinct && left > 0; i++)
		{
			double between = (points[i].weight + points[i + 1].weight) / 2;

			log_value += (points[i + 1].log_value - points[i].log_value) * fmin(left / between, 1);
			left -= between;
		}
		quantiles[q] = exp(log_value);
	}
}

PopulationSummary
population_summarise(const Population *population)
{
	Mixture mixture = population_mixture(population);
	Point *rates = host_alloc(2 * sizeof(Point) * mixture.size);
	Point *spells = rates + mixture.size;
	PopulationSummary summary = {0};
	double wakes = 0;

	for (int i = 0; i < mixture.size; i++)
	{
		const BtydtiParameters *node = &mixture.nodes[i];
		double weight = exp(mixture.log_weights[i]);

		rates[i] = (Point){log(node->p), weight};
		spells[i] = (Point){-log(node->s1 + node->s2), weight};
		summary.mean_rate += weight * node->p;
		summary.death_share += weight * node->s2 / (node->s1 + node->s2);
		summary.starts_alive += weight * node->pi;
		wakes += weight * node->r;
	}
	for (Member member = 0; member < MEMBERS; member++)
		if (member_sleeps(member))
			summary.dormancy_weight += population->members[member].weight;
	summary.dormant_spell = summary.dormancy_weight > 0 ? summary.dormancy_weight / wakes : NAN;

	/* The weights sum to 1 only to rounding. */
	summary.dormancy_weight = fmin(summary.dormancy_weight, 1);
	summary.death_share = fmin(summary.death_share, 1);
	summary.starts_alive = fmin(summary.starts_alive, 1);
	find_quantiles(rates, mixture.size, summary.rate);
	find_quantiles(spells, mixture.size, summary.alive_spell);
	host_free(rates);
	mixture_free(&mixture);
	return summary;
}
