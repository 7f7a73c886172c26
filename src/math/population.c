#include "math/population.h"

#include <math.h>
#include <string.h>

#include "math/host.h"

#define MAX_LOG_ODDS 30.0
#define MIN_LOG_SPREAD (-6.0)
#define MAX_LOG_SPREAD 2.0
/* Keeps 1 - s1 - s2 clear of rounding to 0. */
#define MAX_LEAVING_ODDS 1e9
/* The weight of the nodes that only fill a block. */
#define NO_WEIGHT (-1e300)

#define MAX_LEAVING_POINTS 5

/* Gauss-Hermite quadrature for a standard normal. */
typedef struct Quadrature
{
	int size;
	double points[MAX_LEAVING_POINTS];
	double weights[MAX_LEAVING_POINTS];
} Quadrature;

static const Quadrature one_point = {1, {0}, {1}};
static const Quadrature five_points = {
    5,
    {-2.8569700138728056, -1.355626179974266, 0, 1.355626179974266, 2.8569700138728056},
    {0.01125741132772069, 0.22207592200561266, 8.0 / 15, 0.22207592200561266, 0.01125741132772069}};

static const Quadrature *
leaving_rule(Member member)
{
	return member == MEMBER_SHARED_SPELLS ? &one_point : &five_points;
}

int
member_leaving_points(Member member)
{
	return leaving_rule(member)->size;
}

const char *
member_name(Member member)
{
	static const char *const names[MEMBERS] = {"classic", "heavy_tailed", "shared_spells",
	                                           "varied_spells"};

	return names[member];
}

static double
logistic(double log_odds)
{
	return 1 / (1 + exp(-log_odds));
}

bool
member_in_range(Member member, const double *values)
{
	for (int i = 0; i < member_hyperparameters(member); i++)
	{
		bool spread = i == RATE_SPREAD || i == LEAVING_SPREAD;

		if (!(values[i] >= (spread ? MIN_LOG_SPREAD : -MAX_LOG_ODDS) &&
		      values[i] <= (spread ? MAX_LOG_SPREAD : MAX_LOG_ODDS)))
			return false;
	}
	return true;
}

/* A rate's log-density on the log-odds scale, up to a constant, and its two derivatives. */
typedef struct RateDensity
{
	double log_density;
	double by_location;
	double by_spread;
} RateDensity;

/*
 * No member has both dormancy and a heavy upper tail: it would take one burst of orders for a
 * lasting rate, and forecast it for every later spell.
 */
static RateDensity
rate_density(Member member, const double *values, double log_odds)
{
	double location = values[RATE_LOCATION];
	double precision = exp(-2 * values[RATE_SPREAD]);

	if (member == MEMBER_HEAVY_TAILED)
	{
		double offset = log_odds - location;

		return (RateDensity){-precision * offset * offset / 2, precision * offset,
		                     precision * offset * offset};
	}

	double odds = exp(location);
	double log_p = -log1p(exp(-log_odds));
	double log_q = -log1p(exp(log_odds));
	double log_density = precision * ((1 + odds) * log_p + (1 + 1 / odds) * log_q);

	return (RateDensity){log_density, precision * (odds * log_p - log_q / odds), -2 * log_density};
}

/* The trapezoid rule on an uneven grid. */
static void
rate_log_weights(const RateGrid *rates, Member member, const double *values, double *log_weights)
{
	double scratch[MAX_RATES];
	double total;

	for (int i = 0; i < rates->size; i++)
	{
		int below = i > 0 ? i - 1 : i;
		int above = i < rates->size - 1 ? i + 1 : i;
		double width = (rates->log_odds[above] - rates->log_odds[below]) / (above - below);

		scratch[i] = log_weights[i] =
		    log(width) + rate_density(member, values, rates->log_odds[i]).log_density;
	}

	double log_total = row_exponentiate(rates->size, scratch, &total);

	for (int i = 0; i < rates->size; i++)
		log_weights[i] -= log_total;
}

/* All but the rate. */
static BtydtiParameters
leaving_node(Member member, const double *values, int point)
{
	bool sleeps = member_sleeps(member);
	double shift = exp(values[LEAVING_SPREAD]) * leaving_rule(member)->points[point];
	double die = exp(values[DEATH_LOCATION] + shift);
	double sleep = sleeps ? exp(values[SLEEP_LOCATION] + shift) : 0;
	double total = fmax(1, (die + sleep) / MAX_LEAVING_ODDS) + die + sleep;

	return (BtydtiParameters){sleeps ? logistic(values[START_LOCATION]) : 1, 0, sleep / total,
	                          die / total, sleeps ? logistic(values[WAKE_LOCATION]) : 0};
}

static Mixture
mixture_alloc(const RateGrid *rates, int members)
{
	int room = rates->size * MAX_LEAVING_POINTS * members + NODE_BLOCK;

	return (Mixture){0, host_alloc(room * sizeof(BtydtiParameters)), rows_alloc(room)};
}

static void
append_member(Mixture *mixture, const RateGrid *rates, Member member, const double *values,
              double weight)
{
	const Quadrature *rule = leaving_rule(member);
	double log_weights[MAX_RATES];

	rate_log_weights(rates, member, values, log_weights);
	for (int point = 0; point < rule->size; point++)
	{
		BtydtiParameters node = leaving_node(member, values, point);
		double log_weight = log(weight * rule->weights[point]);

		for (int i = 0; i < rates->size; i++)
		{
			int at = mixture->size + i * rule->size + point;

			node.p = logistic(rates->log_odds[i]);
			mixture->nodes[at] = node;
			mixture->log_weights[at] = log_weight + log_weights[i];
		}
	}
	mixture->size += rates->size * rule->size;
}

static Mixture
padded(Mixture mixture)
{
	for (; mixture.size % NODE_BLOCK != 0; mixture.size++)
	{
		mixture.nodes[mixture.size] = mixture.nodes[0];
		mixture.log_weights[mixture.size] = NO_WEIGHT;
	}
	return mixture;
}

Mixture
member_mixture(const RateGrid *rates, Member member, const double *values)
{
	Mixture mixture = mixture_alloc(rates, 1);

	append_member(&mixture, rates, member, values, 1);
	return padded(mixture);
}

Mixture
population_mixture(const Population *population)
{
	Mixture mixture = mixture_alloc(&population->rates, MEMBERS);

	for (Member member = 0; member < MEMBERS; member++)
	{
		const MemberFit *fit = &population->members[member];

		if (fit->weight > 0)
			append_member(&mixture, &population->rates, member, fit->values, fit->weight);
	}
	return padded(mixture);
}

/* Fisher's identity: for a log-odds, the events expected less those the model itself would give. */
void
member_gradient(const RateGrid *rates, Member member, const double *values, const Mixture *mixture,
                const ExpectedCounts *expected, double *gradient)
{
	const Quadrature *rule = leaving_rule(member);
	double all[HYPERPARAMETERS] = {0};
	double at_rate[MAX_RATES] = {0};
	double log_weights[MAX_RATES];
	double spread = exp(values[LEAVING_SPREAD]);
	double customers = 0;

	for (int at = 0; at < rates->size * rule->size; at++)
	{
		const BtydtiParameters *node = &mixture->nodes[at];
		const double *events = expected[at].events;
		double starts = events[START_ALIVE] + events[START_DORMANT];
		double alive = events[STAY_ALIVE] + events[ALIVE_TO_DORMANT] + events[ALIVE_TO_DEAD];
		double dormant = events[STAY_DORMANT] + events[DORMANT_TO_ALIVE];
		double die = events[ALIVE_TO_DEAD] - alive * node->s2;
		double sleep = events[ALIVE_TO_DORMANT] - alive * node->s1;

		all[DEATH_LOCATION] += die;
		all[SLEEP_LOCATION] += sleep;
		all[LEAVING_SPREAD] += (die + sleep) * spread * rule->points[at % rule->size];
		all[WAKE_LOCATION] += events[DORMANT_TO_ALIVE] - dormant * node->r;
		all[START_LOCATION] += events[START_ALIVE] - starts * node->pi;
		at_rate[at / rule->size] += starts;
		customers += starts;
	}
	rate_log_weights(rates, member, values, log_weights);
	for (int i = 0; i < rates->size; i++)
	{
		RateDensity density = rate_density(member, values, rates->log_odds[i]);
		double excess = at_rate[i] - customers * exp(log_weights[i]);

		all[RATE_LOCATION] += excess * density.by_location;
		all[RATE_SPREAD] += excess * density.by_spread;
	}
	memcpy(gradient, all, member_hyperparameters(member) * sizeof(double));
}
