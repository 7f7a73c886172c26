#include "math/quadrature.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "math/host.h"

/* On the 10-point rule's error. The 21-point rule, whose result is used, does far better. */
#define TOLERANCE 1e-8
#define MAX_SPLITS 150

/* The 21-point Kronrod rule on [-1, 1], and the Gauss rule within it. */
static const struct
{
	double node, kronrod, gauss;
} rule[] = {
    {0, 0.14944555400291690566, 0},
    {0.14887433898163121088, 0.14773910490133849137, 0.29552422471475287017},
    {0.29439286270146019813, 0.14277593857706008080, 0},
    {0.43339539412924719080, 0.13470921731147332593, 0.26926671930999635509},
    {0.56275713466860468334, 0.12349197626206585108, 0},
    {0.67940956829902440623, 0.10938715880229764190, 0.21908636251598204400},
    {0.78081772658641689706, 0.09312545458369760554, 0},
    {0.86506336668898451073, 0.07503967481091995277, 0.14945134915058059315},
    {0.93015749135570822600, 0.05475589657435199603, 0},
    {0.97390652851717172008, 0.03255816230796472748, 0.06667134430868813759},
    {0.99565716302580808074, 0.01169463886737187428, 0},
};

typedef struct Panel
{
	double lower, upper;
	double total, error; /* over all the functions */
} Panel;

/* `work` has room for three values a function, and begins with the panel's integrals on return. */
static Panel
measure(const Integrand *integrand, double lower, double upper, double *work)
{
	int count = integrand->count;
	double *kronrod = work, *gauss = kronrod + count, *values = gauss + count;
	double half = (upper - lower) / 2;
	Panel panel = {lower, upper, 0, 0};

	memset(work, 0, 2 * sizeof(double) * count);
	for (int i = -10; i <= 10; i++)
	{
		host_check_cancel();
		integrand->function(integrand->data, lower + half * (1 + copysign(rule[abs(i)].node, i)),
		                    values);
		for (int k = 0; k < count; k++)
		{
			kronrod[k] += half * rule[abs(i)].kronrod * values[k];
			gauss[k] += half * rule[abs(i)].gauss * values[k];
		}
	}
	for (int k = 0; k < count; k++)
	{
		panel.total += kronrod[k];
		panel.error += fabs(kronrod[k] - gauss[k]);
	}
	return panel;
}

static int
by_position(const void *a, const void *b)
{
	const Landmark *left = a, *right = b;

	if (left->at == right->at)
		return (left->spacing > right->spacing) - (left->spacing < right->spacing);
	return left->at > right->at ? 1 : -1;
}

/* Keeps, in order, the landmarks within the range that are not close behind another. */
static int
thin(Landmark *landmarks, int count, double lower, double upper)
{
	int inside = 0, kept = 0;

	for (int i = 0; i < count; i++)
		if (landmarks[i].at > lower && landmarks[i].at < upper)
			landmarks[inside++] = landmarks[i];
	qsort(landmarks, inside, sizeof(Landmark), by_position);
	for (int i = 0; i < inside; i++)
		if (landmarks[i].at - (kept > 0 ? landmarks[kept - 1].at : lower) >
		    landmarks[i].spacing / 2)
			landmarks[kept++] = landmarks[i];
	return kept;
}

void
integrate(Integrand integrand, double lower, double upper, Landmark *landmarks, int landmark_count,
          double *integrals)
{
	memset(integrals, 0, integrand.count * sizeof(double));
	if (!(lower < upper))
		return;

	int count = thin(landmarks, landmark_count, lower, upper) + 1;
	int capacity = count + MAX_SPLITS;
	Panel *panels = host_alloc(capacity * sizeof(Panel));
	double *work = host_alloc(3 * sizeof(double) * integrand.count);

	for (int i = 0; i < count; i++)
		panels[i] = measure(&integrand, i > 0 ? landmarks[i - 1].at : lower,
		                    i < count - 1 ? landmarks[i].at : upper, work);
	while (count < capacity)
	{
		Panel *worst = panels;
		double total = 0, error = 0;

		for (Panel *panel = panels; panel < panels + count; panel++)
		{
			total += panel->total;
			error += panel->error;
			if (panel->error > worst->error)
				worst = panel;
		}
		if (!(error > TOLERANCE * total))
			break;

		double middle = (worst->lower + worst->upper) / 2;

		panels[count++] = measure(&integrand, middle, worst->upper, work);
		*worst = measure(&integrand, worst->lower, middle, work);
	}
	for (int i = 0; i < count; i++)
	{
		/* Measuring again saves keeping every function's integral over every panel. */
		if (integrand.count > 1)
			measure(&integrand, panels[i].lower, panels[i].upper, work);
		else
			work[0] = panels[i].total;
		for (int k = 0; k < integrand.count; k++)
			integrals[k] += work[k];
	}
	host_free(work);
	host_free(panels);
}
