"""From orders to scores, beside PostgreSQL's own summary of the same orders."""

import numpy as np
from harness import (
    best_times,
    copy_in,
    discarding,
    duration,
    heading,
    peak_megabytes,
    report_cost,
    sql,
)

CUSTOMERS = 1_000_000
DAYS = 730
BASELINE = (
    "CREATE TABLE summary AS SELECT customer, count(*), min(day), max(day) FROM orders GROUP BY 1"
)
STEPS = {
    "histories": """CREATE TABLE histories AS
        SELECT customer, btydti_history(day, date '2026-12-31') AS history
        FROM orders GROUP BY 1""",
    "population": """CREATE TABLE model AS
        SELECT btydti_fit_population(history) AS population FROM histories""",
    "scores": """CREATE TABLE scores AS
        SELECT customer, (btydti_score(population, history)).* FROM model, histories""",
}


def simulate_orders(rate: float, sleep: float, death: float, wake: float) -> None:
    """Customers arrive evenly, and differ in their rate and in how soon they leave."""
    random = np.random.default_rng(1)
    customer = np.arange(CUSTOMERS)
    day = random.integers(0, DAYS, CUSTOMERS)
    p = np.minimum(rate * random.lognormal(0, 0.9, CUSTOMERS), 0.9)
    leave = np.minimum((sleep + death) * random.lognormal(0, 0.7, CUSTOMERS), 0.9)
    orders = [np.column_stack([customer, day])]
    while customer.size:
        until_order, until_leaving = (
            random.geometric(p[customer]),
            random.geometric(leave[customer]),
        )
        buys = until_order < until_leaving
        day = day + np.where(buys, until_order, until_leaving + random.geometric(wake, day.size))
        orders.append(np.column_stack([customer, day])[buys & (day < DAYS)])
        goes_on = (day < DAYS) & (buys | (random.random(day.size) < sleep / (sleep + death)))
        customer, day = customer[goes_on], day[goes_on]
    sql("DROP TABLE IF EXISTS orders; CREATE TEMP TABLE drawn (customer integer, day integer)")
    copy_in("drawn", "\n".join(f"{c},{d}" for c, d in np.concatenate(orders).tolist()))
    sql("""CREATE TABLE orders AS
           SELECT customer, date '2025-01-01' + day AS day FROM drawn ORDER BY 2;
           DROP TABLE drawn""")
    sql("VACUUM ANALYZE orders")
    sql("CHECKPOINT")


def bench_pipeline(name: str) -> None:
    drop = "DROP TABLE IF EXISTS summary, histories, model, scores"
    _, baseline, *steps = best_times(drop, BASELINE, *STEPS.values(), repeats=3)
    parts = ", ".join(f"{step} {duration(t)}" for step, t in zip(STEPS, steps, strict=True))
    orders = sql("SELECT count(*) FROM orders")[0][0]
    work = f"{name}, {orders / 1e6:.1f}M orders: {parts}"
    report_cost(work, sum(steps), "`count(*), min(day), max(day)`", baseline)


def bench_calls() -> None:
    sql("""CREATE TABLE pooled AS SELECT btydti_fit_pooled(history) AS model FROM histories;
           ANALYZE""")
    calls = {
        "`btydti_score`": "btydti_score(m, history) FROM {}",
        "`(btydti_score(...)).*`": "(btydti_score(m, history)).* FROM {}",
        "`LATERAL btydti_score`": "s.* FROM {}, btydti_score(m, history) AS s",
        "`btydti_score`, horizon by row": "btydti_score(m, history, customer % 365) FROM {}",
        "`btydti_clv`": "btydti_clv(m, history, 20, 0.1) FROM {}",
        "`btydti_log_likelihood`": "btydti_log_likelihood(m, history) FROM {}",
        "`btydti_purchase_interval`": "btydti_purchase_interval(m, history) FROM {}",
        "`btydti_total_purchases`": "btydti_total_purchases(m, history, 90) FROM {}",
        "`btydti_decode`": "d.* FROM {}, btydti_decode(m, history) AS d",
    }
    print("\n### Scoring, for each customer\n\n| Call | Population | One model |\n|---|---|---|")
    for call, query in calls.items():
        rows = 1000 if "decode" in call else 200_000
        some = f"(SELECT * FROM histories LIMIT {rows}) AS some_histories"
        sources = [f"{some}, {table} AS models (m)" for table in ("model", "pooled")]
        times = best_times(*(discarding("SELECT " + query.format(s)) for s in sources), repeats=2)
        print(f"| {call} | " + " | ".join(duration(t / rows) for t in times) + " |", flush=True)

    print("\n### `btydti_fit_population`\n\n| Customers | Time |\n|---|---|")
    for rows in (20, 2000, 50_000, CUSTOMERS):
        fit = f"SELECT btydti_fit_population(history) FROM (TABLE histories LIMIT {rows}) AS h"
        print(f"| {rows:,} | {duration(best_times(fit, repeats=2)[0])} |", flush=True)
    peak = peak_megabytes("SELECT btydti_fit_population(history) FROM histories")
    print(f"\nThe backend's private memory peaks at {peak:.0f} MB in that fit.")


if __name__ == "__main__":
    heading(f"Orders to a table of scores, {CUSTOMERS:,} customers")
    simulate_orders(rate=0.012, sleep=0, death=0.002, wake=1)
    bench_pipeline("No dormancy")
    simulate_orders(rate=0.018, sleep=0.008, death=0.002, wake=0.005)
    bench_pipeline("Dormancy")
    bench_calls()
