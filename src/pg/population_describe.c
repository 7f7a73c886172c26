/* What a population learnt, as rows. */
#include "pg/population_value.h"

#include <math.h>

#include "utils/builtins.h"

#include "math/population_summary.h"

SQL_FUNCTION(btydti_population_summary)
{
	Datum fields[POPULATION_FIELDS];
	Population population;

	population_from_datum(PG_GETARG_DATUM(0), &population, fields);

	PopulationSummary summary = population_summarise(&population);
	const struct
	{
		const char *quantity;
		double value;
		const char *meaning;
	} rows[] = {
	    {"customers", DatumGetInt64(fields[POPULATION_CUSTOMERS]), "histories in the fit"},
	    {"rate_mean", summary.mean_rate, "chance of a purchase in a period alive: the mean"},
	    {"rate_low", summary.rate[0], "one customer in ten has a lower rate"},
	    {"rate_median", summary.rate[1], "the typical customer's rate"},
	    {"rate_high", summary.rate[2], "one customer in ten has a higher rate"},
	    {"alive_spell_low", summary.alive_spell[0], "one customer in ten has shorter spells alive"},
	    {"alive_spell_median", summary.alive_spell[1],
	     "periods in the typical customer's spell alive"},
	    {"alive_spell_high", summary.alive_spell[2], "one customer in ten has longer spells alive"},
	    {"dormant_spell", summary.dormant_spell, "periods in a dormant spell"},
	    {"death_share", summary.death_share, "share of first spells alive that end in death"},
	    {"starts_alive", summary.starts_alive, "share of customers alive in their first period"},
	    {"dormancy_weight", summary.dormancy_weight,
	     "evidence of dormancy in this window: 0 is none, 1 is plain"},
	    {"share_alive", DatumGetFloat8(fields[POPULATION_P_ALIVE]), "alive in their last period"},
	    {"share_dormant", DatumGetFloat8(fields[POPULATION_P_DORMANT]),
	     "dormant in their last period"},
	    {"share_dead", DatumGetFloat8(fields[POPULATION_P_DEAD]), "dead in their last period"},
	    {"log_likelihood", DatumGetFloat8(fields[POPULATION_LOG_LIKELIHOOD]), "of all histories"},
	    {"iterations", DatumGetInt32(fields[POPULATION_ITERATIONS]), "steps the fit took"},
	    {"converged", DatumGetBool(fields[POPULATION_CONVERGED]),
	     "1 if the fit reached its optimum"},
	};

	InitMaterializedSRF(fcinfo, 0);
	for (size_t i = 0; i < lengthof(rows); i++)
		emit_row(fcinfo,
		         (Datum[]){CStringGetTextDatum(rows[i].quantity), Float8GetDatum(rows[i].value),
		                   CStringGetTextDatum(rows[i].meaning)},
		         (bool[]){false, isnan(rows[i].value), false});
	return (Datum) 0;
}

SQL_FUNCTION(btydti_population_nodes)
{
	Datum fields[POPULATION_FIELDS];
	Population population;

	population_from_datum(PG_GETARG_DATUM(0), &population, fields);

	Mixture mixture = population_mixture(&population);
	int at = 0;

	InitMaterializedSRF(fcinfo, 0);
	for (Member member = 0; member < MEMBERS; member++)
	{
		int end = at + population.rates.size * member_leaving_points(member);

		for (; population.members[member].weight > 0 && at < end; at++)
		{
			const BtydtiParameters *node = &mixture.nodes[at];

			emit_row(fcinfo,
			         (Datum[]){CStringGetTextDatum(member_name(member)),
			                   Float8GetDatum(exp(mixture.log_weights[at])),
			                   Float8GetDatum(node->pi), Float8GetDatum(node->p),
			                   Float8GetDatum(node->s1), Float8GetDatum(node->s2),
			                   Float8GetDatum(node->r)},
			         NULL);
		}
	}
	return (Datum) 0;
}
