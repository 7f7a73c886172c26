/* Comparisons of two distributions, and of all in a window's partition. */
#include "pg/dist_functions.h"

#include "miscadmin.h"
#include "windowapi.h"

#include "math/compare.h"
#include "pg/keeping.h"

#define MAX_ARMS 100000

static Distribution
arm_value(FunctionCallInfo fcinfo, Datum composite)
{
	Distribution d = dist_value(fcinfo, composite);

	if (d.df < MIN_COMPARED_DF)
		reject(errmsg("degrees of freedom (%s) must be at least %g in a comparison",
		              float_text(d.df), MIN_COMPARED_DF),
		       errhint("Leave out groups that have no data, or use a less vague prior."));
	return d;
}

SQL_FUNCTION(dist_prob_greater)
{
	Distribution a = arm_value(fcinfo, PG_GETARG_DATUM(0));
	Distribution b = arm_value(fcinfo, PG_GETARG_DATUM(1));

	PG_RETURN_FLOAT8(prob_greater(&a, &b));
}

SQL_FUNCTION(dist_expected_loss)
{
	Distribution chosen = arm_value(fcinfo, PG_GETARG_DATUM(0));
	Distribution other = arm_value(fcinfo, PG_GETARG_DATUM(1));

	PG_RETURN_FLOAT8(expected_loss(&chosen, &other));
}

COMPOSITE_FUNCTION(dist_lift_interval)
{
	Distribution treatment = arm_value(fcinfo, PG_GETARG_DATUM(0));
	Distribution control = arm_value(fcinfo, PG_GETARG_DATUM(1));
	Bounds lift = lift_interval(&treatment, &control, require_level(PG_GETARG_FLOAT8(2)));

	if (isnan(lift.lower))
		PG_RETURN_NULL();
	return interval_result(fcinfo, lift);
}

typedef void Contest(const Distribution *arms, int count, double *results);

typedef struct Standings
{
	bool ready;
	struct
	{
		bool competes; /* a NULL does not */
		double result;
	} rows[FLEXIBLE_ARRAY_MEMBER];
} Standings;

static void
hold_contest(FunctionCallInfo fcinfo, Contest *contest, Standings *standings, int rows)
{
	Distribution *arms = palloc(rows * sizeof(Distribution));
	double *results = palloc(rows * sizeof(double));
	int count = 0;

	for (int row = 0; row < rows; row++)
	{
		bool is_null, is_out;
		Datum value = WinGetFuncArgInPartition(PG_WINDOW_OBJECT(), 0, row, WINDOW_SEEK_HEAD, false,
		                                       &is_null, &is_out);

		CHECK_FOR_INTERRUPTS();
		standings->rows[row].competes = !is_null;
		if (!is_null)
			arms[count++] = arm_value(fcinfo, value);
	}
	if (count > 0)
		contest(arms, count, results);
	for (int row = 0, arm = 0; row < rows; row++)
		if (standings->rows[row].competes)
			standings->rows[row].result = results[arm++];
	standings->ready = true;
}

/* The partition's first row computes every row's result. */
static Datum
window_result(FunctionCallInfo fcinfo, Contest *contest)
{
	WindowObject window = PG_WINDOW_OBJECT();
	int64 rows = WinGetPartitionRowCount(window);

	if (rows > MAX_ARMS)
		over_limit(errmsg("a partition of %lld rows exceeds the limit of %d arms", (long long) rows,
		                  MAX_ARMS),
		           errhint("Compare one row an arm, and PARTITION BY the experiment."));

	Standings *standings =
	    WinGetPartitionLocalMemory(window, sizeof(Standings) + rows * sizeof(standings->rows[0]));
	int64 row = WinGetCurrentPosition(window);

	if (!standings->ready)
		hold_contest(fcinfo, contest, standings, (int) rows);
	if (!standings->rows[row].competes)
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(standings->rows[row].result);
}

SQL_FUNCTION(window_prob_best)
{
	return window_result(fcinfo, prob_best);
}

SQL_FUNCTION(window_expected_loss)
{
	return window_result(fcinfo, expected_losses);
}
