#include "math/purchase_interval.h"

#include "math/host.h"

typedef struct ActiveNode
{
	const Tails *tails;
	double alive; /* the probability of this node and this first state */
	double dormant;
} ActiveNode;

struct PurchaseCounts
{
	int32_t horizon;
	int size;
	ActiveNode *active;
	Tails tails[];
};

PurchaseCounts *
purchase_counts_new(int nodes, int32_t horizon)
{
	PurchaseCounts *counts = host_alloc_zeroed(sizeof(PurchaseCounts) + nodes * sizeof(Tails));

	counts->horizon = horizon;
	counts->size = nodes;
	counts->active = host_alloc(nodes * sizeof(ActiveNode));
	return counts;
}

void
purchase_counts_free(PurchaseCounts *counts)
{
	for (int node = 0; node < counts->size; node++)
		if (counts->tails[node].above)
			host_free(counts->tails[node].above);
	host_free(counts->active);
	host_free(counts);
}

static double
probability_above(const ActiveNode *active, int size, int n)
{
	double sum = 0;

	for (const ActiveNode *node = active; node < active + size; node++)
	{
		const double *above = node->tails->above[n < node->tails->size ? n : node->tails->size - 1];

		sum += node->alive * above[STATE_ALIVE] + node->dormant * above[STATE_DORMANT];
	}
	return sum;
}

/* The least n with at most `tail` above it, or one past the limit. It gallops: most are small. */
static int
count_with_tail(const ActiveNode *active, int size, double tail)
{
	int low = 0;
	int high = MAX_INTERVAL_PURCHASES + 1;

	while (low < high)
	{
		int middle = (low + high) / 2;
		int probe = 2 * low < middle ? 2 * low : middle;

		if (probability_above(active, size, probe) <= tail)
			high = probe;
		else
			low = probe + 1;
	}
	return low;
}

bool
purchase_interval(PurchaseCounts *counts, const Belief *belief, double level, int ends[2])
{
	int size = 0;

	for (int node = 0; node < belief->size; node++)
	{
		double weight = belief->weights[node] / belief->total;
		ActiveNode active = {&counts->tails[node], weight * belief->alive[node],
		                     weight * belief->dormant[node]};

		if (active.alive + active.dormant < NEGLIGIBLE_NODE)
			continue;
		if (!belief->unstarted)
			btydti_move(&belief->nodes[node], &active.alive, &active.dormant);
		if (active.tails->above == NULL)
			counts->tails[node] = purchase_tails(&belief->nodes[node], counts->horizon);
		counts->active[size++] = active;
	}
	ends[0] = count_with_tail(counts->active, size, (1 + level) / 2);
	ends[1] = count_with_tail(counts->active, size, (1 - level) / 2);
	return ends[1] <= MAX_INTERVAL_PURCHASES;
}
