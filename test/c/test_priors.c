/* Digests against sums over their rows, and the search for a prior's highest peak. */
#include "tap.h"

#include "math/empirical_bayes.h"
#include "math/host.h"
#include "math/random.h"

#define MOST_ROWS 20000

typedef struct Row
{
	double at, x;
} Row;

static Row rows[MOST_ROWS];

/* By turns: small counts, counts over many octaves, and measurements. x is far from 0. */
static void
draw_rows(int count, int trial, Random *random)
{
	for (int i = 0; i < count; i++)
	{
		double at = exp((trial % 3 == 0 ? 5 : 12) * random_uniform(random));

		rows[i] = (Row){trial % 3 == 2 ? at / 1000 : floor(at), 1e4 + random_uniform(random)};
	}
}

static DigestPoints
points_of(DigestKind kind, int count)
{
	Digest digest = {kind};

	for (int i = 0; i < count; i++)
		digest_add(&digest, rows[i].at, rows[i].x);

	DigestPoints list = digest_points(&digest);

	digest_free(&digest);
	return list;
}

static double
smooth(int which, double at)
{
	return which == 0 ? 1 / (at * at) : which == 1 ? log1p(at / 7) : lgamma(at + 3);
}

/* The worst relative error in the sums of f, x f and (x - 1e4)² f. */
static double
worst_sum(DigestKind kind, int count, const DigestPoints *list)
{
	double worst = 0;

	for (int which = 0; which < 3; which++)
	{
		long double direct[3] = {0}, digested[3] = {0};

		for (const Row *row = rows; row < rows + count; row++)
		{
			long double f = smooth(which, row->at);

			direct[0] += f;
			direct[1] += f * row->x;
			direct[2] += f * (row->x - 1e4) * (row->x - 1e4);
		}
		for (const DigestPoint *p = list->points; p < list->points + list->count; p++)
		{
			long double f = smooth(which, p->at), offset = p->centre - 1e4;

			digested[0] += f * p->copies;
			digested[1] += f * (p->total + p->copies * p->centre);
			digested[2] += f * (p->squares + offset * (2 * p->total + offset * p->copies));
		}
		for (int power = 0; power < (int) kind; power++)
			worst = fmax(worst, discrepancy((double) (digested[power] / direct[power]), 1));
	}
	return worst;
}

/* Deals the rows, last first, among parts that are each sent as bytes and then merged. */
static DigestPoints
points_by_parts(DigestKind kind, int count, Random *random)
{
	Digest parts[4] = {{kind}, {kind}, {kind}, {kind}};
	Digest whole = {kind};

	for (int i = count; i-- > 0;)
		digest_add(&parts[(int) (3 * pow(random_uniform(random), 3))], rows[i].at, rows[i].x);
	for (int part = 0; part < 4; part++)
	{
		size_t length;
		uint8_t *bytes = digest_write(&parts[part], &length);
		Digest received;

		if (digest_read(&received, bytes, length) == length)
			digest_merge(&whole, &received);
		digest_free(&received);
		digest_free(&parts[part]);
		host_free(bytes);
	}

	DigestPoints list = digest_points(&whole);

	digest_free(&whole);
	return list;
}

static double
worst_difference(const DigestPoints *a, const DigestPoints *b)
{
	double worst =
	    a->count == b->count && a->at.least == b->at.least && a->x.most == b->x.most ? 0 : INFINITY;

	for (int i = 0; i < a->count && i < b->count; i++)
	{
		const DigestPoint *p = &a->points[i], *q = &b->points[i];

		worst += p->at != q->at || p->copies != q->copies || p->centre != q->centre;
		worst = fmax(worst, discrepancy(p->total, q->total));
		worst = fmax(worst, discrepancy(p->squares, q->squares));
	}
	return worst;
}

static void
test_digests(void)
{
	Random random = random_seeded(1);
	double error = 0, difference = 0;
	int most_points = 0;

	for (int trial = 0; trial < 180; trial++)
	{
		DigestKind kind = DIGEST_COPIES + trial / 3 % 3;
		int count = (int) pow(MOST_ROWS, random_uniform(&random));

		draw_rows(count, trial, &random);

		DigestPoints list = points_of(kind, count);
		DigestPoints merged = points_by_parts(kind, count, &random);

		error = fmax(error, worst_sum(kind, count, &list));
		difference = fmax(difference, worst_difference(&list, &merged));
		most_points = list.count > most_points ? list.count : most_points;
		host_free(list.points);
		host_free(merged.points);
	}
	at_most(error, 1e-13, "a digest gives its rows' sums");
	at_most(most_points, 600, "from few points");
	at_most(difference, 1e-15, "random splits equal one pass, at every size");
}

/* The log likelihood at that sd and its best mean, written out plainly. */
static double
normal_profile(int count, double sd)
{
	double weights = 0, total = 0, squares = 0, logs = 0;

	for (const Row *row = rows; row < rows + count; row++)
	{
		double weight = 1 / (row->at * row->at + sd * sd);

		weights += weight;
		total += weight * row->x;
		squares += weight * row->x * row->x;
		logs += log(weight);
	}
	return (logs - squares + total * total / weights) / 2;
}

/* A few units of very unequal precision often give the likelihood two peaks. */
static void
test_highest_peak(void)
{
	Random random = random_seeded(2);
	double shortfall = 0;

	for (int trial = 0; trial < 1000; trial++)
	{
		int count = trial % 100 == 0 ? 2000 : 2 + trial % 9;
		double prior[2];

		for (int i = 0; i < count; i++)
		{
			double error = exp(8 * random_uniform(&random) - 4);

			rows[i] = (Row){error, 10 * error * (random_uniform(&random) - 0.5)};
		}

		DigestPoints list = points_of(DIGEST_SQUARES, count);

		fit_normal_prior(&list, prior);
		for (int step = -200; step < 140; step++)
			shortfall = fmax(shortfall, normal_profile(count, exp(step / 20.0)) -
			                                normal_profile(count, prior[1]));
		host_free(list.points);
	}
	at_most(shortfall, 1e-9, "no sd on a fine grid beats the fitted one");
}

int
main(void)
{
	test_digests();
	test_highest_peak();
	return done_testing();
}
