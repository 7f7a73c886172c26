/* The HMM engine's memory, and the model's place in it. */
#include "math/hmm_engine.h"

#include <math.h>
#include <string.h>

#include "math/host.h"

#define ALIGNMENT 64
/* With more symbols, lanes seldom meet, and clearing their copies would cost more than it saves. */
#define MOST_SYMBOLS_COPIED 64

int
hmm_kernels(const HmmKernel **kernels)
{
	int count = 0;

#ifdef __x86_64__
	if (__builtin_cpu_supports("avx512f"))
		kernels[count++] = &hmm_kernel_avx512;
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
		kernels[count++] = &hmm_kernel_avx2;
#endif
	kernels[count++] = &hmm_kernel_portable;
	return count;
}

/* Hands out the next aligned part of a block. */
static void *
carve(uintptr_t *next, size_t doubles)
{
	void *part = (void *) *next;

	*next += HMM_ROUND_UP(doubles * sizeof(double), ALIGNMENT);
	return part;
}

static HmmTables
carve_tables(uintptr_t *next, const HmmEngine *engine, int emission_copies)
{
	size_t stride = engine->stride;
	HmmTables tables;

	tables.start = carve(next, stride);
	tables.transition = carve(next, stride * stride);
	tables.reverse = carve(next, stride * stride);
	tables.emission = carve(next, stride * (engine->symbols + 1) * emission_copies);
	return tables;
}

/* Returns where the block ends, so carving from address 0 measures it. */
static uintptr_t
carve_engine(uintptr_t next, HmmEngine *engine, int longest)
{
	size_t states = engine->states;
	size_t stride = engine->stride;
	size_t steps = longest < HMM_SEGMENT ? longest : HMM_SEGMENT;
	size_t segments = longest / HMM_SEGMENT + 1;
	size_t lanes = states <= HMM_FEW_STATES ? engine->kernel->lanes : 0;

	engine->model = carve_tables(&next, engine, 1);
	engine->logs = carve_tables(&next, engine, 1);
	engine->counts = carve_tables(&next, engine, engine->emission_copies);
	engine->lane_counts = carve(&next, lanes * states * (1 + states));
	engine->lane_steps = carve(&next, lanes * steps * (2 * states + 1));
	engine->lane_rows = carve(&next, lanes * steps / 2);
	engine->pieces = carve(&next, hmm_pieces_room(engine, longest));
	engine->alpha = carve(&next, stride * (steps + 1));
	engine->scales = carve(&next, steps / HMM_RESCALE_EVERY);
	engine->beta = carve(&next, stride);
	engine->onward = carve(&next, stride * (steps < HMM_CHUNK ? steps : HMM_CHUNK));
	engine->alpha_checkpoints = carve(&next, stride * segments);
	engine->beta_checkpoints = carve(&next, stride * segments);
	return next;
}

HmmEngine *
hmm_engine_create_with(const HmmKernel *kernel, const HmmModel *model, int longest)
{
	HmmEngine *engine = host_alloc_zeroed(sizeof(HmmEngine));
	bool copied = model->states <= HMM_FEW_STATES && model->symbols <= MOST_SYMBOLS_COPIED;

	engine->kernel = kernel;
	engine->states = model->states;
	engine->symbols = model->symbols;
	engine->stride = HMM_STRIDE(model->states, kernel->lanes);
	engine->emission_copies = copied ? kernel->lanes : 1;

	engine->memory = host_alloc(carve_engine(0, engine, longest) + ALIGNMENT);
	carve_engine(HMM_ROUND_UP((uintptr_t) engine->memory, ALIGNMENT), engine, longest);
	engine->alpha += engine->stride;

	engine->table_size = engine->logs.start - engine->model.start;
	memset(engine->model.start, 0, sizeof(double) * engine->table_size);
	hmm_engine_load(engine, model);
	return engine;
}

HmmEngine *
hmm_engine_create(const HmmModel *model, int longest)
{
	const HmmKernel *kernels[HMM_MAX_KERNELS];

	hmm_kernels(kernels);
	return hmm_engine_create_with(kernels[0], model, longest);
}

void
hmm_engine_free(HmmEngine *engine)
{
	host_free(engine->memory);
	host_free(engine);
}

void
hmm_engine_load(HmmEngine *engine, const HmmModel *model)
{
	const HmmTables tables = engine->model;
	const int states = model->states;
	const int symbols = model->symbols;
	const int stride = engine->stride;

	for (int i = 0; i < states; i++)
	{
		const double *transition = hmm_transition_row(model, i);
		const double *emission = hmm_emission_row(model, i);

		tables.start[i] = model->parameters[i];
		for (int j = 0; j < states; j++)
			tables.transition[i * stride + j] = tables.reverse[j * stride + i] = transition[j];
		tables.emission[HMM_UNOBSERVED * stride + i] = 1;
		for (int symbol = 1; symbol <= symbols; symbol++)
			tables.emission[symbol * stride + i] = emission[symbol - 1];
	}
	engine->has_logs = false;
}

void
hmm_engine_need_logs(HmmEngine *engine)
{
	const double *values = engine->model.start;
	double *logs = engine->logs.start;

	if (engine->has_logs)
		return;
	for (int i = 0; i < engine->table_size; i++)
		logs[i] = values[i] > 0 ? log(values[i]) : -INFINITY;
	engine->has_logs = true;
}

void
hmm_count_batch(HmmEngine *engine, const HmmBatch *batch, double *log_likelihoods)
{
	/* The emission counts' further copies, and then lane_counts, end where the steps begin. */
	double *lanes_own = engine->counts.emission + (engine->symbols + 1) * engine->stride;

	if (!engine->lanes_counted)
		memset(lanes_own, 0, sizeof(double) * (engine->lane_steps - lanes_own));
	engine->lanes_counted = true;
	engine->kernel->count_batch(engine, batch, log_likelihoods);
	hmm_pace(engine, engine->kernel->lanes * batch->lanes[0].length);
}
