/*
 * Part of hmm_kernel.h: few states, with a sequence in each of a vector's lanes. A lane that ends
 * early runs on through unobserved steps, which change no likelihood, and its beta is 0 there.
 */

#define FEW HMM_FEW_STATES

typedef struct LaneMatrix
{
	Vector rows[FEW][FEW];
} LaneMatrix;

TEMPLATE void
in_every_lane(int states, const double *matrix, int stride, LaneMatrix *copy)
{
	for (int i = 0; i < states; i++)
		for (int j = 0; j < states; j++)
			copy->rows[i][j] = splat(matrix[i * stride + j]);
}

TEMPLATE void
multiply_lanes(int states, const Vector *row, const LaneMatrix *matrix, Vector *product)
{
	for (int j = 0; j < states; j++)
	{
		product[j] = row[0] * matrix->rows[0][j];
		for (int i = 1; i < states; i++)
			product[j] = fused(row[i], matrix->rows[i][j], product[j]);
	}
}

TEMPLATE Vector
sum_of_states(int states, const Vector *row)
{
	Vector total = row[0];

	for (int i = 1; i < states; i++)
		total += row[i];
	return total;
}

TEMPLATE Bits
opening_mask(const HmmBatch *batch)
{
	Bits mask = {0};

	for (int lane = 0; lane < batch->opening_lanes; lane++)
		mask[lane] = UINT64_MAX;
	return mask;
}

TEMPLATE void
interleave_symbols(HmmEngine *engine, const HmmBatch *batch)
{
	const int stride = engine->stride;
	const int longest = batch->lanes[0].length;
	const int shortest = batch->lanes[LANES - 1].length;
	const HmmSequence *restrict lanes = batch->lanes;
	uint32_t *restrict rows = engine->lane_rows;

	for (int t = 0; t < shortest; t++)
		for (int lane = 0; lane < LANES; lane++)
			rows[t * LANES + lane] = lanes[lane].symbols[t] * stride;
	for (int t = shortest; t < longest; t++)
		for (int lane = 0; lane < LANES; lane++)
			rows[t * LANES + lane] =
			    (t < lanes[lane].length ? lanes[lane].symbols[t] : HMM_UNOBSERVED) * stride;
}

/* Plain loads, since gather instructions are slower on most CPUs. */
TEMPLATE void
gather_emissions(int states, const double *table, const uint32_t *rows, Vector *emission)
{
	for (int j = 0; j < states; j++)
	{
		Vector values = ZERO;

		for (int lane = 0; lane < LANES; lane++)
			values[lane] = (table + rows[lane])[j];
		emission[j] = values;
	}
}

/* A step's record in lane_steps is its alpha, its emissions and its scale. */
#define RECORD(states) (2 * (states) + 1)

TEMPLATE void
forward_lanes(int states, HmmEngine *engine, const HmmBatch *batch, const Vector *entry,
              double *log_likelihoods)
{
	const double *table = engine->model.emission;
	const uint32_t *rows = engine->lane_rows;
	const int length = batch->lanes[0].length;
	const Bits opens = opening_mask(batch);
	Vector *record = (Vector *) engine->lane_steps;
	Vector predicted[FEW];
	Bits doublings = {0};
	LaneMatrix transition;

	in_every_lane(states, engine->model.transition, engine->stride, &transition);
	multiply_lanes(states, entry, &transition, predicted);
	for (int j = 0; j < states; j++)
		predicted[j] = choose(opens, splat(engine->model.start[j]), predicted[j]);
	for (int t = 0; t < length; t++, record += RECORD(states), rows += LANES)
	{
		Vector emission[FEW];
		Vector alpha[FEW];

		gather_emissions(states, table, rows, emission);
		for (int j = 0; j < states; j++)
			alpha[j] = predicted[j] * emission[j];
		if (rescales_at(t))
		{
			Vector scale = rescaling(sum_of_states(states, alpha), &doublings);

			record[2 * states] = scale;
			for (int j = 0; j < states; j++)
				alpha[j] *= scale;
		}
		for (int j = 0; j < states; j++)
		{
			record[j] = alpha[j];
			record[states + j] = emission[j];
		}
		multiply_lanes(states, alpha, &transition, predicted);
	}

	Vector total = sum_of_states(states, record - RECORD(states));

	for (int lane = 0; lane < LANES; lane++)
		log_likelihoods[lane] =
		    batch->exit ? 0 : log(total[lane]) - log_of_rescaling(doublings[lane]);
}

/* Starts beta in the lanes that end at this step, scaled so that alpha times beta is `copies`. */
TEMPLATE void
close_lanes(int states, const HmmBatch *batch, Bits ending, Vector copies, const Vector *alpha,
            Vector *beta)
{
	Vector closing[FEW];
	Vector total = ZERO;

	for (int j = 0; j < states; j++)
	{
		closing[j] = batch->exit ? ((const Vector *) batch->exit)[j] : splat(1);
		total = fused(alpha[j], closing[j], total);
	}

	Vector scale = copies / total;

	for (int j = 0; j < states; j++)
		beta[j] = choose(ending, closing[j] * scale, beta[j]);
}

TEMPLATE void
scatter_counts(int states, double *table, int copy_size, const uint32_t *rows,
               const Vector *occupancy)
{
	for (int lane = 0; lane < LANES; lane++, table += copy_size)
	{
		double *counts = table + rows[lane];

		for (int j = 0; j < states; j++)
			counts[j] += occupancy[j][lane];
	}
}

/* Returns the sum of each lane's betas. */
TEMPLATE Vector
backward_lanes(int states, HmmEngine *engine, const HmmBatch *batch, const Vector *entry)
{
	const int copy_size = engine->emission_copies > 1 ? (engine->symbols + 1) * engine->stride : 0;
	const int shortest = batch->lanes[LANES - 1].length;
	const uint32_t *rows = engine->lane_rows;
	const Vector *records = (const Vector *) engine->lane_steps;
	double *emission_counts = engine->counts.emission;
	Vector *counts = (Vector *) engine->lane_counts;
	LaneMatrix moves;
	Vector beta[FEW];
	Vector onward[FEW];
	Vector all_betas = ZERO;
	Vector lengths = ZERO;
	Vector copies = ZERO;
	LaneMatrix reverse;

	in_every_lane(states, engine->model.reverse, engine->stride, &reverse);
	for (int j = 0; j < states; j++)
	{
		beta[j] = onward[j] = ZERO;
		for (int i = 0; i < states; i++)
			moves.rows[i][j] = counts[(1 + i) * states + j];
	}
	for (int lane = 0; lane < LANES; lane++)
	{
		lengths[lane] = batch->lanes[lane].length;
		copies[lane] = batch->lanes[lane].copies;
	}
	for (int t = batch->lanes[0].length - 1; t >= 0; t--)
	{
		const Vector *record = records + t * RECORD(states);
		const Vector *before = t > 0 ? record - RECORD(states) : entry;
		Vector occupancy[FEW];

		if (t + 1 >= shortest)
			close_lanes(states, batch, (Bits) (lengths == splat(t + 1)), copies, record, beta);
		for (int j = 0; j < states; j++)
		{
			occupancy[j] = record[j] * beta[j];
			if (rescales_at(t))
				beta[j] *= record[2 * states];
			onward[j] = beta[j] * record[states + j];
			for (int i = 0; i < states; i++)
				moves.rows[i][j] = fused(before[i], onward[j], moves.rows[i][j]);
		}
		all_betas += sum_of_states(states, beta);
		scatter_counts(states, emission_counts, copy_size, rows + t * LANES, occupancy);
		multiply_lanes(states, onward, &reverse, beta);
		for (int j = 0; j < states; j++)
			beta[j] += HMM_BETA_FLOOR;
	}
	for (int j = 0; j < states; j++)
	{
		counts[j] += choose(opening_mask(batch), onward[j], ZERO);
		for (int i = 0; i < states; i++)
			counts[(1 + i) * states + j] = moves.rows[i][j];
	}
	return all_betas;
}

TEMPLATE void
count_lanes(int states, HmmEngine *engine, const HmmBatch *batch, double *log_likelihoods)
{
	static const Vector no_entry[FEW];
	const Vector *entry = batch->entry ? (const Vector *) batch->entry : no_entry;

	forward_lanes(states, engine, batch, entry, log_likelihoods);

	Vector all_betas = backward_lanes(states, engine, batch, entry);

	for (int lane = 0; lane < LANES; lane++)
		if (!(all_betas[lane] < HMM_BETA_CEILING))
			log_likelihoods[lane] = NAN;
}

TARGET static void
count_batch(HmmEngine *engine, const HmmBatch *batch, double *log_likelihoods)
{
	interleave_symbols(engine, batch);
	HMM_BY_STATES(count_lanes, engine, batch, log_likelihoods);
}

TEMPLATE void
rescale_matrix(int states, LaneMatrix *matrix, Bits *doublings)
{
	Vector total = sum_of_states(states, matrix->rows[0]);

	for (int i = 1; i < states; i++)
		total += sum_of_states(states, matrix->rows[i]);

	Vector scale = rescaling(total, doublings);

	for (int i = 0; i < states; i++)
		for (int j = 0; j < states; j++)
			matrix->rows[i][j] *= scale;
}

/* A forward pass from each state at once. In a lane that opens, every row begins from `start`. */
TEMPLATE double
transfer_lanes(int states, HmmEngine *engine, const HmmBatch *batch, Vector *matrices)
{
	const double *table = engine->model.emission;
	const uint32_t *rows = engine->lane_rows;
	const int length = batch->lanes[0].length;
	const Bits opens = opening_mask(batch);
	Vector emission[FEW];
	LaneMatrix alpha;
	Bits doublings = {0};
	uint64_t all_doublings = 0;
	LaneMatrix transition;

	in_every_lane(states, engine->model.transition, engine->stride, &transition);
	gather_emissions(states, table, rows, emission);
	for (int i = 0; i < states; i++)
		for (int j = 0; j < states; j++)
			alpha.rows[i][j] =
			    choose(opens, splat(engine->model.start[j]), transition.rows[i][j]) * emission[j];
	for (int t = 1; t < length; t++)
	{
		gather_emissions(states, table, rows + t * LANES, emission);
		for (int i = 0; i < states; i++)
		{
			Vector predicted[FEW];

			multiply_lanes(states, alpha.rows[i], &transition, predicted);
			for (int j = 0; j < states; j++)
				alpha.rows[i][j] = predicted[j] * emission[j];
		}
		if (rescales_at(t))
			rescale_matrix(states, &alpha, &doublings);
	}
	rescale_matrix(states, &alpha, &doublings);
	for (int i = 0; i < states; i++)
		for (int j = 0; j < states; j++)
			matrices[i * states + j] = alpha.rows[i][j];
	for (int lane = 0; lane < LANES; lane++)
		all_doublings += doublings[lane];
	return -log_of_rescaling(all_doublings);
}

TARGET static double
transfer(HmmEngine *engine, const HmmBatch *batch, double *matrices)
{
	interleave_symbols(engine, batch);
	return HMM_BY_STATES(transfer_lanes, engine, batch, (Vector *) matrices);
}
