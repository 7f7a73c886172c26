/* Every HMM kernel this CPU can run, against the textbook. */
#include "math/hmm_engine.h"

#include <float.h>
#include <string.h>

#include "hmm_oracle.h"
#include "math/random.h"
#include "tap.h"

#define MOST_SEQUENCES 40
#define TOLERANCE 1e-9

static const HmmKernel *kernels[HMM_MAX_KERNELS];
static int kernel_count;
static Random generator;
static int tiny_answers;

/* The worst discrepancy of each kernel since the last report. */
static double worst[HMM_MAX_KERNELS];

static void
report(const char *name)
{
	for (int k = 0; k < kernel_count; k++)
	{
		char label[200];

		snprintf(label, sizeof(label), "%s: %s", kernels[k]->name, name);
		at_most(worst[k], TOLERANCE, label);
		worst[k] = 0;
	}
}

static void
compare(int kernel, const double *got, const double *expected, int count)
{
	for (int i = 0; i < count; i++)
	{
		worst[kernel] = fmax(worst[kernel], discrepancy(got[i], expected[i]));
		/* What cannot happen gets no probability at all. */
		if (expected[i] == 0 && got[i] > 0)
			worst[kernel] = INFINITY;
	}
}

typedef struct Smoothing
{
	int kernel;
	int states;
	const double *expected;
	int steps;
} Smoothing;

static void
compare_smoothed(void *context, int step, const double *probabilities)
{
	Smoothing *smoothing = context;

	compare(smoothing->kernel, probabilities, smoothing->expected + step * smoothing->states,
	        smoothing->states);
	smoothing->steps += step == smoothing->steps;
}

static void
check_inference(int kernel, HmmEngine *engine, const HmmModel *model, const HmmSequence *sequence,
                double log_likelihood, const double *smoothed)
{
	Smoothing smoothing = {kernel, model->states, smoothed, 0};
	uint8_t *path = malloc(sequence->length);
	double last[HMM_MAX_STATES];
	double got = hmm_sequence_log_likelihood(engine, sequence);
	int answers = hmm_smooth(engine, sequence, compare_smoothed, &smoothing) +
	              hmm_best_path(engine, sequence, path) + hmm_last_state(engine, sequence, last);

	compare(kernel, &got, &log_likelihood, 1);
	if (answers != (isfinite(log_likelihood) ? 3 : 0) ||
	    (answers && smoothing.steps != sequence->length))
		worst[kernel] = INFINITY;
	else if (answers)
	{
		compare(kernel, last, smoothed + (sequence->length - 1) * model->states, model->states);
		worst[kernel] = fmax(worst[kernel], oracle_path_shortfall(model, sequence, path));
	}
	free(path);
}

/* `sequences` are longest first. */
static void
check(const HmmModel *model, const HmmSequence *sequences, int count)
{
	HmmModel expected = hmm_model_zeroed(model->states, model->symbols);
	HmmModel counts = hmm_model_copy(&expected);
	double *smoothed = malloc(sizeof(double) * sequences[0].length * model->states);
	HmmEngine *engines[HMM_MAX_KERNELS] = {0};
	double total = 0;

	for (int k = 0; k < kernel_count; k++)
		engines[k] = hmm_engine_create_with(kernels[k], model, sequences[0].length);
	for (int i = 0; i < count; i++)
	{
		double log_likelihood = oracle_expect(model, &sequences[i], &expected, smoothed);

		total += sequences[i].copies * log_likelihood;
		for (int k = 0; k < kernel_count; k++)
			check_inference(k, engines[k], model, &sequences[i], log_likelihood, smoothed);
	}
	for (int k = 0; k < kernel_count; k++)
	{
		double got = hmm_expected_counts(engines[k], sequences, count, &counts);

		compare(k, &got, &total, 1);
		if (isfinite(total))
			compare(k, counts.parameters, expected.parameters, hmm_size(model));
		hmm_engine_free(engines[k]);
	}

	double tiny = count == 1 ? hmm_tiny_counts(model, sequences, &counts) : NAN;

	if (!isnan(tiny))
	{
		tiny_answers++;
		compare(0, &tiny, &total, 1);
		compare(0, counts.parameters, expected.parameters, hmm_size(model));
	}
	free(smoothed);
	free(counts.parameters);
	free(expected.parameters);
}

static int
below(int limit)
{
	return (int) (random_bits(&generator) % limit);
}

typedef enum Texture
{
	DENSE,
	SPARSE,
	EXTREME /* parameters down to 1e-200, and symbols that pay them no heed */
} Texture;

static HmmModel
random_model(int states, int symbols, Texture texture)
{
	HmmModel model = hmm_model_zeroed(states, symbols);

	for (int i = 0; i < hmm_size(&model); i++)
		if (texture == DENSE || below(2))
			model.parameters[i] = random_uniform(&generator);
		else if (texture == EXTREME && below(4))
			model.parameters[i] = pow(10, -below(200));
	model.parameters[below(states)] += 0.1;
	for (int i = 0; i < states; i++)
	{
		hmm_transition_row(&model, i)[i] += 0.5;
		hmm_emission_row(&model, i)[below(symbols)] += 0.1;
	}
	hmm_normalise(&model, &model);
	return model;
}

static void
keep_drawn(void *context, int step, int state, HmmSymbol symbol)
{
	((HmmSymbol *) context)[step] = below(10) ? symbol : HMM_UNOBSERVED;
}

/* Lengths fall from `longest`, by chance. */
static void
check_random(int states, int symbols, Texture texture, int count, int longest)
{
	HmmModel model = random_model(states, symbols, texture);
	HmmModel source = texture == EXTREME ? random_model(states, symbols, DENSE) : model;
	HmmSymbol *storage = malloc(sizeof(HmmSymbol) * count * longest);
	HmmSequence sequences[MOST_SEQUENCES] = {0};

	for (int i = 0, length = longest; i < count; i++, length -= below(1 + length / 3))
	{
		sequences[i] = (HmmSequence){storage + i * longest, length, 1 + below(3)};
		hmm_draw(&source, length, random_bits(&generator), keep_drawn, storage + i * longest);
	}
	check(&model, sequences, count);
	if (texture == EXTREME)
		free(source.parameters);
	free(model.parameters);
	free(storage);
}

static void
test_random_models(void)
{
	static const int many_states[] = {9, 12, 13, 16, 17, 24, 25, 31, 33, 41, 50, 64, 67};
	static const int edges[] = {1, 2, 7, 8, 9, 15, 16, 17, 63, 64, 65, 257, 1023, 1024, 1025, 2049};

	for (int round = 0; round < 240; round++)
		check_random(1 + round % HMM_FEW_STATES, 1 + below(round % 5 ? 6 : 100), round % 3,
		             1 + below(MOST_SEQUENCES), 1 + below(150));
	report("few states, in sequences of uneven length");

	for (int round = 0; round < 600; round++)
		check_random(1 + round % HMM_TINY_STATES, 1 + below(6), round % 3, 1, 1 + below(140));
	report("one short sequence");
	ok(tiny_answers > 300, "most of which need no engine");

	for (int states = 1; states <= HMM_FEW_STATES + 1; states++)
		for (size_t i = 0; i < sizeof(edges) / sizeof(*edges); i++)
			for (Texture texture = DENSE; texture <= EXTREME; texture++)
				check_random(states, 3, texture, 1 + below(2), edges[i]);
	report("lengths at each change of method");

	for (int states = 2; states <= HMM_FEW_STATES + 1; states++)
		for (Texture texture = DENSE; texture <= EXTREME; texture++)
			check_random(states, 4, texture, 1, 9000 + below(1000));
	report("one long sequence");

	for (size_t i = 0; i < sizeof(many_states) / sizeof(*many_states); i++)
		for (Texture texture = DENSE; texture <= EXTREME; texture++)
			check_random(many_states[i], 2 + below(20), texture, 2, 65 + below(20));
	check_random(HMM_MAX_STATES, 3, DENSE, 1, 12);
	check_random(19, 5, SPARSE, 1, 2100);
	report("many states");
}

/* Three runs of one symbol each, among harmless sequences that share their vectors. */
static void
check_runs(const HmmModel *model, int first, int second, int third)
{
	int length = first + second + third;
	HmmSymbol *symbols = malloc(sizeof(HmmSymbol) * length);
	HmmSequence sequences[12];

	for (int t = 0; t < length; t++)
		symbols[t] = t >= first && t < first + second ? 2 : 1;
	for (int i = 0; i < 12; i++)
		sequences[i] = (HmmSequence){symbols, i ? 20 - i : length, 1};
	check(model, sequences, 1);
	check(model, sequences, 12);
	free(symbols);
}

static void
test_states_that_drift_apart(void)
{
	double alive_or_dead[] = {1, 0, 0.99, 0.01, 0, 1, 0.1, 0.9, 1, 0};
	double two_classes[] = {0.5, 0.5, 1, 0, 0, 1, 0.99, 0.01, 0.01, 0.99};
	double long_shot[] = {1, 1e-310, 1, 0, 0, 1, 0.99, 0.01, 0.01, 0.99};
	double never_buys[] = {0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1, 0, 1, 0};

	for (int silence = 250; silence < 6000; silence += silence / 5)
		check_runs(&(HmmModel){2, 2, alive_or_dead}, silence, 1, silence / 2);
	report("a purchase after a silence that left no chance of being alive in a double");

	for (int run = 100; run < 1000; run += run / 5)
		check_runs(&(HmmModel){2, 2, two_classes}, run, 3 * run, run);
	report("a state that is lost going forward and lost going back, and yet is right");

	check_runs(&(HmmModel){2, 2, long_shot}, 0, 300, 0);
	report("a subnormal parameter that matters");

	check_runs(&(HmmModel){2, 2, never_buys}, 30, 1, 0);
	check_runs(&(HmmModel){2, 2, long_shot}, 0, 300, 0);
	report("a subnormal parameter that matters");

	check_runs(&(HmmModel){2, 2, never_buys}, 3000, 1, 3000);
	report("impossible sequences");
}

/* The oracle itself, against the sum over every path. */
static void
test_oracle(void)
{
	static const HmmSymbol symbols[] = {2, 1, HMM_UNOBSERVED, 2, 2};
	HmmModel model = random_model(3, 2, DENSE);
	HmmModel counts = hmm_model_zeroed(3, 2);
	double smoothed[5 * 3];
	double log_likelihood = oracle_expect(&model, &(HmmSequence){symbols, 5, 1}, &counts, smoothed);
	double total = 0;
	double moves = 0;

	for (int code = 0; code < 3 * 3 * 3 * 3 * 3; code++)
	{
		double weight = 1;
		int first_to_last = 0;

		for (int t = 0, rest = code, from = -1; t < 5; t++, from = rest % 3, rest /= 3)
		{
			weight *= exp((double) log_move(&model, from, rest % 3, symbols[t]));
			first_to_last += from == 0 && rest % 3 == 2;
		}
		total += weight;
		moves += weight * first_to_last;
	}
	at_most(discrepancy(log_likelihood, log(total)) +
	            discrepancy(hmm_transition_row(&counts, 0)[2], moves / total),
	        1e-13, "the oracle agrees with enumeration");
	free(model.parameters);
	free(counts.parameters);
}

int
main(void)
{
	volatile double smallest = DBL_MIN;

	kernel_count = hmm_kernels(kernels);
	generator = random_seeded(6);
	test_oracle();
	test_random_models();
	test_states_that_drift_apart();
	ok(smallest / 2 > 0, "the floating-point mode is left as it was found");
	return done_testing();
}
