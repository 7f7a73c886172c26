/*
 * A population's stored numbers: for each member its weight, its values and the lower triangle of
 * its errors; then the rate grid.
 */
#include "math/population.h"

#include <math.h>
#include <string.h>

#define MAX_RATE_LOG_ODDS 35.0
#define MIN_RATE_SPACING 1e-3
#define MIN_MEMBER_WEIGHT 1e-9
#define MAX_NUMBER 1e6

/* Where each number before the grid lives. Returns how many there are. */
static int
member_numbers(Population *population, double **places)
{
	int count = 0;

	for (Member member = 0; member < MEMBERS; member++)
	{
		MemberFit *fit = &population->members[member];
		int size = member_hyperparameters(member);

		places[count++] = &fit->weight;
		for (int i = 0; i < size; i++)
			places[count++] = &fit->values[i];
		for (int i = 0; i < size; i++)
			for (int j = 0; j <= i; j++)
				places[count++] = &fit->errors[i][j];
	}
	return count;
}

int
population_pack(const Population *population, double *numbers)
{
	Population copy = *population;
	double *places[MAX_POPULATION_NUMBERS];
	int count = member_numbers(&copy, places);

	for (int i = 0; i < count; i++)
		numbers[i] = *places[i];
	memcpy(numbers + count, copy.rates.log_odds, copy.rates.size * sizeof(double));
	return count + copy.rates.size;
}

static bool
is_valid(const Population *population)
{
	const double *log_odds = population->rates.log_odds;
	double total = 0;

	for (int i = 0; i < population->rates.size; i++)
		if (fabs(log_odds[i]) > MAX_RATE_LOG_ODDS ||
		    (i > 0 && log_odds[i] - log_odds[i - 1] < MIN_RATE_SPACING))
			return false;
	for (Member member = 0; member < MEMBERS; member++)
	{
		const MemberFit *fit = &population->members[member];

		if ((fit->weight != 0 && fit->weight < MIN_MEMBER_WEIGHT) ||
		    !member_in_range(member, fit->values))
			return false;
		total += fit->weight;
	}
	return fabs(total - 1) < 1e-12;
}

bool
population_unpack(const double *numbers, int count, Population *population)
{
	double *places[MAX_POPULATION_NUMBERS];
	int fixed = member_numbers(population, places);

	*population = (Population){.rates.size = count - fixed};
	if (population->rates.size < 2 || population->rates.size > MAX_RATES)
		return false;
	for (int i = 0; i < count; i++)
	{
		if (!(fabs(numbers[i]) <= MAX_NUMBER))
			return false;
		*(i < fixed ? places[i] : &population->rates.log_odds[i - fixed]) = numbers[i];
	}
	return is_valid(population);
}
