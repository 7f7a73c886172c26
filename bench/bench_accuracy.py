"""Holdout forecasts on the real order logs in CONJHMM_DATA, and on simulated bases."""

import os
import subprocess

from harness import sql

FORECASTS = {
    "Population": "btydti_score(population, history, horizon)",
    "`dormancy => false`": "btydti_score(classic, history, horizon)",
    "Each customer's own fit": "btydti_score(btydti_fit(history), horizon)",
}


def backtest_logs() -> None:
    subprocess.run(["psql", "-Xqf", "test/data/order_logs.psql"], check=True)
    # Beside each published cut-off, three at fixed shares of the log, each forecasting a quarter.
    sql("""
        CREATE TABLE cutoffs AS
        SELECT shop, cutoff, until, true AS published FROM shops
        UNION ALL
        SELECT shop, first + (share * days)::int, first + ((share + 0.25) * days)::int, false
        FROM (SELECT shop, min(day) AS first, max(day) - min(day) AS days
              FROM orders GROUP BY 1) AS spans, unnest(ARRAY[0.3, 0.55, 0.75]) AS share;

        CREATE TABLE customers AS
        SELECT shop, cutoff, until - cutoff AS horizon, published,
               btydti_history(day, cutoff) AS history,
               count(DISTINCT day) FILTER (WHERE day > cutoff AND day <= until) AS actual
        FROM orders JOIN cutoffs USING (shop) WHERE is_purchase
        GROUP BY shop, customer, cutoff, until, published HAVING min(day) <= cutoff;

        CREATE TABLE fits AS
        SELECT shop, cutoff, btydti_fit_population(history) AS population,
               btydti_fit_population(history, btydti_options(dormancy => false)) AS classic
        FROM customers GROUP BY 1, 2""")
    figures = ", ".join(
        f"""format('%s (%s%%)', round(sqrt(avg(({each} - actual) ^ 2))::numeric, 3),
                   to_char(100 * (sum({each}) / sum(actual) - 1), 'FMS990.0'))"""
        for each in (f"coalesce(({call}).expected_purchases, 0)" for call in FORECASTS.values())
    )
    print("\n### Holdout RMSE (bias of the total)\n")
    print(f"| Log | Cut-off | Days ahead | {' | '.join(FORECASTS)} |\n" + "|---" * 6 + "|")
    for row in sql(f"""SELECT shop, cutoff::text, horizon::text, {figures}
                       FROM customers JOIN fits USING (shop, cutoff)
                       GROUP BY published, shop, cutoff, horizon
                       ORDER BY published DESC, shop, cutoff"""):
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    if os.environ.get("CONJHMM_DATA"):
        backtest_logs()
    subprocess.run(["make", "-s", "build/test/simulated_accuracy"], check=True)
    subprocess.run(["build/test/simulated_accuracy"], check=True)
