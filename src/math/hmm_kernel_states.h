/* Part of hmm_kernel.h: one sequence at a time, with its states across a vector's lanes. */

#define MAX_VECTORS (HMM_MAX_STATES / LANES)
#define TILE 4

/*
 * Calls a template whose first arguments are the number of states, perhaps with padding, and a
 * row's length in vectors. Small ones go as constants: a row in registers shortens the wait between
 * steps.
 */
#define VECTORS_FOR(states) (HMM_STRIDE(states, LANES) / LANES)
#define BY_SHAPE(template, engine, ...)                                                            \
	((engine)->states <= 2           ? template(2, VECTORS_FOR(2), engine, __VA_ARGS__)            \
	 : (engine)->states <= 4         ? template(4, VECTORS_FOR(4), engine, __VA_ARGS__)            \
	 : (engine)->states <= 6         ? template(6, VECTORS_FOR(6), engine, __VA_ARGS__)            \
	 : (engine)->states <= 8         ? template(8, VECTORS_FOR(8), engine, __VA_ARGS__)            \
	 : (engine)->stride == 2 * LANES ? template((engine)->states, 2, engine, __VA_ARGS__)          \
	 : (engine)->stride == 3 * LANES ? template((engine)->states, 3, engine, __VA_ARGS__)          \
	 : (engine)->stride == 4 * LANES                                                               \
	     ? template((engine)->states, 4, engine, __VA_ARGS__)                                      \
	     : template((engine)->states, (engine)->stride / LANES, engine, __VA_ARGS__))

/* Viterbi is the forward pass in another arithmetic. */
typedef enum Semiring
{
	SUM_OF_PRODUCTS,
	BEST_OF_SUMS
} Semiring;

TEMPLATE Vector
accumulate(Semiring semiring, Vector a, Vector b, Vector so_far)
{
	if (semiring == BEST_OF_SUMS)
		return larger(a + b, so_far);
	return fused(a, b, so_far);
}

TEMPLATE Vector
both(Semiring semiring, Vector a, Vector b)
{
	return semiring == BEST_OF_SUMS ? a + b : a * b;
}

TEMPLATE Vector
either(Semiring semiring, Vector a, Vector b)
{
	if (semiring == BEST_OF_SUMS)
		return larger(a, b);
	return a + b;
}

/* A state's value in every lane: by a shuffle if the row is in registers, and otherwise a load. */
TEMPLATE Vector
broadcast(const Vector *row, int state, int states)
{
	return splat(__builtin_constant_p(states) ? row[state / LANES][state % LANES]
	                                          : ((const double *) row)[state]);
}

/* Even and odd states are summed apart, to halve the wait for each result. */
TEMPLATE void
multiply_tile(int width, Semiring semiring, const Vector *row, const Vector *matrix, int states,
              int vectors, double seed, Vector *product)
{
	Vector even[TILE];
	Vector odd[TILE];

	for (int v = 0; v < width; v++)
	{
		even[v] = accumulate(semiring, broadcast(row, 0, states), matrix[v], splat(seed));
		odd[v] = both(semiring, broadcast(row, 1, states), matrix[vectors + v]);
	}
	for (int i = 2; i < states; i += 2)
	{
		matrix += 2 * vectors;
		for (int v = 0; v < width; v++)
		{
			even[v] = accumulate(semiring, broadcast(row, i, states), matrix[v], even[v]);
			odd[v] =
			    accumulate(semiring, broadcast(row, i + 1, states), matrix[vectors + v], odd[v]);
		}
	}
	for (int v = 0; v < width; v++)
		product[v] = either(semiring, even[v], odd[v]);
}

/*
 * A row times a matrix, with every sum begun at `seed`. Successive steps take the tiles in opposite
 * orders, so that a matrix too large for the cache begins with the part that is still there.
 */
TEMPLATE void
multiply(Semiring semiring, const Vector *row, const Vector *matrix, int states, int vectors,
         double seed, int step, Vector *product)
{
	const int tiles = (vectors + TILE - 1) / TILE;

	for (int tile = 0; tile < tiles; tile++)
	{
		int v = TILE * (step & 1 ? tiles - 1 - tile : tile);

		if (vectors - v >= TILE)
			multiply_tile(TILE, semiring, row, matrix + v, states, vectors, seed, product + v);
		else if (vectors - v == 3)
			multiply_tile(3, semiring, row, matrix + v, states, vectors, seed, product + v);
		else if (vectors - v == 2)
			multiply_tile(2, semiring, row, matrix + v, states, vectors, seed, product + v);
		else
			multiply_tile(1, semiring, row, matrix + v, states, vectors, seed, product + v);
	}
}

TEMPLATE double
sum_of_row(const Vector *row, int vectors)
{
	Vector total = row[0];

	for (int v = 1; v < vectors; v++)
		total += row[v];
	return sum_of_lanes(total);
}

/* Returns the logarithm of what was divided out. */
TEMPLATE double
fill_alpha(int states, int vectors, HmmEngine *engine, const HmmSegment *segment, Semiring semiring)
{
	const bool best = semiring == BEST_OF_SUMS;
	const HmmTables tables = best ? engine->logs : engine->model;
	const HmmSegment steps = *segment;
	Vector *alpha = (Vector *) engine->alpha;
	Vector row[MAX_VECTORS];
	Bits doublings = {0};

	for (int v = 0; v < vectors; v++)
		row[v] = alpha[v - vectors];
	for (int t = 0; t < steps.length; t++, alpha += vectors)
	{
		const Vector *emission = (const Vector *) tables.emission + steps.symbols[t] * vectors;
		Vector predicted[MAX_VECTORS];

		if (steps.first_step + t == 0)
			for (int v = 0; v < vectors; v++)
				predicted[v] = ((const Vector *) tables.start)[v];
		else
			multiply(semiring, row, (const Vector *) tables.transition, states, vectors,
			         best ? -INFINITY : 0, t, predicted);
		for (int v = 0; v < vectors; v++)
			row[v] = both(semiring, predicted[v], emission[v]);
		if (!best && rescales_at(t))
		{
			Vector scale = rescaling(splat(sum_of_row(row, vectors)), &doublings);

			engine->scales[t / HMM_RESCALE_EVERY] = scale[0];
			for (int v = 0; v < vectors; v++)
				row[v] *= scale;
		}
		for (int v = 0; v < vectors; v++)
			alpha[v] = row[v];
	}
	return -log_of_rescaling(doublings[0]);
}

TEMPLATE const double *
alpha_at(const HmmEngine *engine, int step)
{
	return engine->alpha + step * engine->stride;
}

TEMPLATE double
last_total(const HmmEngine *engine, const HmmSegment *segment)
{
	const Vector *last = (const Vector *) alpha_at(engine, segment->length - 1);

	return sum_of_row(last, engine->stride / LANES);
}

TARGET static double
scaled_forward(HmmEngine *engine, const HmmSegment *segment)
{
	double removed = BY_SHAPE(fill_alpha, engine, segment, SUM_OF_PRODUCTS);

	return segment->closes ? removed + log(last_total(engine, segment)) : removed;
}

TEMPLATE void
count_tile(int width, const double *before, const Vector *onward, int steps, int vectors,
           Vector *counts)
{
	Vector sums[TILE][2];

	for (int i = 0; i < TILE; i++)
		for (int v = 0; v < width; v++)
			sums[i][v] = counts[i * vectors + v];
	for (int t = 0; t < steps; t++, before += vectors * LANES, onward += vectors)
		for (int i = 0; i < TILE; i++)
			for (int v = 0; v < width; v++)
				sums[i][v] = fused(splat(before[i]), onward[v], sums[i][v]);
	for (int i = 0; i < TILE; i++)
		for (int v = 0; v < width; v++)
			counts[i * vectors + v] = sums[i][v];
}

/* Over a chunk, the transition counts are one matrix product: alpha transposed, times onward. */
TEMPLATE void
count_transitions(int vectors, HmmEngine *engine, int first, int steps)
{
	const Vector *onward = (const Vector *) engine->onward;

	for (int i = 0; i < engine->states; i += TILE)
	{
		const double *before = alpha_at(engine, first - 1) + i;
		Vector *counts = (Vector *) engine->counts.transition + i * vectors;
		int v = 0;

		for (; v + 2 <= vectors; v += 2)
			count_tile(2, before, onward + v, steps, vectors, counts + v);
		if (v < vectors)
			count_tile(1, before, onward + v, steps, vectors, counts + v);
	}
}

TEMPLATE bool
carry_beta(int states, int vectors, HmmEngine *engine, const HmmSegment *segment, int copies)
{
	const HmmTables model = engine->model;
	const HmmTables counts = engine->counts;
	const HmmSegment steps = *segment;
	Vector *alphas = (Vector *) engine->alpha;
	Vector *onwards = (Vector *) engine->onward;
	Vector *carried = (Vector *) engine->beta;
	Vector beta[MAX_VECTORS];
	Vector all_betas = ZERO;
	double closing = steps.closes ? (copies ? copies : 1) / last_total(engine, segment) : 0;

	for (int v = 0; v < vectors; v++)
		beta[v] = steps.closes ? splat(closing) : carried[v];
	for (int t = steps.length - 1; t >= 0; t--)
	{
		int symbol_row = steps.symbols[t] * vectors;
		int in_chunk = (unsigned) t % HMM_CHUNK;
		Vector *alpha = alphas + t * vectors;
		Vector onward[MAX_VECTORS];

		for (int v = 0; v < vectors; v++)
		{
			if (copies)
				((Vector *) counts.emission)[symbol_row + v] += alpha[v] * beta[v];
			else
				alpha[v] *= beta[v];
			if (rescales_at(t))
				beta[v] *= engine->scales[t / HMM_RESCALE_EVERY];
			all_betas += beta[v];
			onward[v] = beta[v] * ((const Vector *) model.emission)[symbol_row + v];
			onwards[in_chunk * vectors + v] = onward[v];
		}
		multiply(SUM_OF_PRODUCTS, onward, (const Vector *) model.reverse, states, vectors,
		         HMM_BETA_FLOOR, t, beta);
		if (copies && in_chunk == 0)
			count_transitions(vectors, engine, t,
			                  steps.length - t < HMM_CHUNK ? steps.length - t : HMM_CHUNK);
	}
	for (int v = 0; v < vectors; v++)
	{
		carried[v] = beta[v];
		if (copies && steps.first_step == 0)
			((Vector *) counts.start)[v] += onwards[v];
	}
	return sum_of_lanes(all_betas) < HMM_BETA_CEILING;
}

TARGET static bool
scaled_backward(HmmEngine *engine, const HmmSegment *segment, int copies)
{
	return BY_SHAPE(carry_beta, engine, segment, copies);
}

/* The first state with the highest score, after adding `moves` if there are any. */
TEMPLATE int
best_state(const double *scores, const double *moves, int states)
{
	double best = -INFINITY;
	int winner = 0;

	for (int i = 0; i < states; i++)
	{
		double score = moves ? scores[i] + moves[i] : scores[i];

		winner = score > best ? i : winner;
		best = score > best ? score : best;
	}
	return winner;
}

TARGET static double
viterbi_forward(HmmEngine *engine, const HmmSegment *segment)
{
	const double *last = alpha_at(engine, segment->length - 1);

	BY_SHAPE(fill_alpha, engine, segment, BEST_OF_SUMS);
	return segment->closes ? last[best_state(last, NULL, engine->states)] : 0;
}

/* Finding the one predecessor that matters here is cheaper than recording every state's. */
TARGET static bool
viterbi_backward(HmmEngine *engine, const HmmSegment *segment, int copies)
{
	const int states = engine->states;
	const int stride = engine->stride;
	const double *reverse = engine->logs.reverse;
	const double *scores = alpha_at(engine, segment->length - 1);
	uint8_t *path = engine->path + segment->first_step;
	int t = segment->length - 1;
	int state = best_state(scores, segment->closes ? NULL : reverse + path[t + 1] * stride, states);

	for (path[t--] = state; t >= 0; path[t--] = state)
	{
		scores -= stride;
		state = best_state(scores, reverse + state * stride, states);
	}
	return true;
}
