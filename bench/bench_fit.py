"""Histories and fits, beside PostgreSQL's own aggregates and hmmlearn."""

import logging
import os
import time
from pathlib import Path
from typing import TypeAlias

import numpy as np
from harness import best_times, copy_in, discarding, heading, report_cost, report_speedup, sql
from hmmlearn.hmm import CategoricalHMM
from numpy.typing import NDArray

CUSTOMERS = 10_000
DAYS = 365
# hmmlearn is timed and checked on so many customers of each set.
SAMPLE = 150
# (pi, p, s1, s2, r). It is timed from the first, and its optimum is the best from all.
STARTS = [
    (0.5, 0.1, 0.05, 0.01, 0.05),
    (0.9, 0.03, 0.005, 0.005, 0.005),
    (0.2, 0.7, 0.5, 0.02, 0.03),
]
LOGS = ["cdnow_sample", "grocery", "online_retail"]

Days: TypeAlias = NDArray[np.int64]


def hmmlearn_fit(days: Days, start: tuple[float, ...], implementation: str = "scaling") -> float:
    """The log-likelihood that hmmlearn reaches. Zeros stay zero, which keeps the model's shape."""
    pi, p, s1, s2, r = start
    model = CategoricalHMM(
        3, n_features=2, init_params="", n_iter=200, tol=1e-4, implementation=implementation
    )
    model.startprob_ = np.array([pi, 1 - pi, 0])
    model.transmat_ = np.array([[1 - s1 - s2, s1, s2], [r, 1 - r, 0], [0, 0, 1]])
    model.emissionprob_ = np.array([[1 - p, p], [1, 0], [1, 0]])
    return float(model.fit(days.reshape(-1, 1)).monitor_.history[-1])


def simulate_events() -> None:
    random = np.random.default_rng(1)
    p = random.beta(2, 20, CUSTOMERS)
    s1, s2, r = (random.gamma(2, mean / 2, CUSTOMERS) for mean in (0.02, 0.002, 0.02))
    alive = random.random(CUSTOMERS) < 0.8
    dormant = ~alive
    rows: list[str] = []
    for day in range(DAYS):
        purchased = alive & (random.random(CUSTOMERS) < p)
        rows += (f"{customer},{day},{flag}" for customer, flag in enumerate(purchased.tolist()))
        draw = random.random(CUSTOMERS)
        alive, dormant = (
            alive & (draw >= s1 + s2) | dormant & (draw < r),
            alive & (draw < s1) | dormant & (draw >= r),
        )
    sql("CREATE TABLE events (customer integer, day integer, purchased boolean)")
    copy_in("events", "\n".join(rows))
    sql("""CREATE TABLE simulated AS
           SELECT customer, btydti_history(purchased, day) AS history FROM events GROUP BY 1""")
    sql("VACUUM ANALYZE")


def sample(table: str) -> list[tuple[Days, float]]:
    """Some customers' periods as 0 and 1, each with the log-likelihood of our flat fit."""
    rows = sql(f"""
        SELECT btydti_periods(history), btydti_first_period(history),
               btydti_purchase_periods(history),
               (btydti_fit(history, btydti_options('flat'))).log_likelihood
        FROM (SELECT history FROM {table} WHERE btydti_purchases(history) > 0
              ORDER BY md5(customer::text) LIMIT {SAMPLE}) AS chosen""")
    return [
        (np.isin(np.arange(first, first + periods), purchases).astype(np.int64), ours)
        for periods, first, purchases, ours in rows
    ]


def hmmlearn_time(customers: list[tuple[Days, float]], implementation: str) -> float:
    begun = time.perf_counter()
    for days, _ in customers:
        hmmlearn_fit(days, STARTS[0], implementation)
    return (time.perf_counter() - begun) / len(customers) * CUSTOMERS


def bench_customers() -> None:
    customers = sample("simulated")
    peers = {
        "hmmlearn": hmmlearn_time(customers, "log"),
        "hmmlearn, `implementation='scaling'`": hmmlearn_time(customers, "scaling"),
    }
    grouped = "SELECT customer, {}(purchased ORDER BY day) FROM events GROUP BY 1"
    ordered, count, stored, flat, spread = best_times(
        discarding(grouped.format("btydti_fit")),
        discarding(grouped.format("count")),
        discarding("SELECT btydti_fit(history) FROM simulated"),
        discarding("SELECT btydti_fit(history, btydti_options('flat')) FROM simulated"),
        discarding("SELECT (btydti_fit(history)).* FROM simulated"),
        repeats=3,
    )
    heading(
        f"Fitting {CUSTOMERS:,} customers × {DAYS} days (hmmlearn: one start, timed on {SAMPLE})"
    )
    work = "`btydti_fit(purchased ORDER BY day)`"
    report_cost(work, ordered, "`count(purchased ORDER BY day)`", count)
    for peer, theirs in peers.items():
        report_speedup(work, ordered, peer, theirs)
        report_speedup("`btydti_fit(history)`", stored, peer, theirs)
        report_speedup("the same, `prior => 'flat'`", flat, peer, theirs)
    report_cost("`(btydti_fit(history)).*`", spread, "`btydti_fit(history)`", stored)


def bench_orders() -> None:
    sql("""SELECT setseed(0.5);
           CREATE TABLE orders AS
           SELECT customer, 'customer-' || customer AS name, moment::date AS day, moment
           FROM (SELECT floor(1e6 * random() ^ 1.2)::integer AS customer,
                        timestamptz '2025-01-01' + i * interval '12.6 s' AS moment
                 FROM generate_series(1, 5000000) AS i) AS drawn;
           SET timezone = 'America/New_York';
           CREATE TABLE histories AS
           SELECT btydti_history(day, '2026-12-31') AS history FROM orders GROUP BY customer""")
    sql("VACUUM ANALYZE orders, histories")
    heading("Histories from 5M orders of 1M customers, stored in order of time")
    for note, key, day in [
        ("", "customer", "day"),
        (", timestamptz days and text keys", "name", "moment"),
        (", 10 groups", "customer % 10", "day"),
    ]:
        ours, theirs = best_times(
            discarding(f"SELECT btydti_history({day}, '2026-12-31') FROM orders GROUP BY {key}"),
            discarding(f"SELECT count(*), min({day}), max({day}) FROM orders GROUP BY {key}"),
            repeats=3,
        )
        report_cost(
            f"`btydti_history(day, as_of)`{note}", ours, "`count(*), min(day), max(day)`", theirs
        )
    pooled, count = best_times(
        "SELECT btydti_fit_pooled(history) FROM histories", "SELECT count(history) FROM histories"
    )
    report_cost("`btydti_fit_pooled(history)`", pooled, "`count(history)`", count)


def load_log(directory: Path, name: str) -> None:
    sql("CREATE TABLE log (customer text, day date, amount numeric)")
    copy_in("log", (directory / f"{name}.csv").read_text().split("\n", 1)[1])
    sql(f"""CREATE TABLE {name} AS
            SELECT customer, btydti_history(day, (SELECT max(day) FROM log)) AS history
            FROM log WHERE customer IS NOT NULL AND coalesce(amount, 1) > 0 GROUP BY 1;
            DROP TABLE log""")


def check_optima() -> None:
    tables = ["simulated"]
    if directory := os.environ.get("CONJHMM_DATA"):
        for name in LOGS:
            load_log(Path(directory), name)
        tables += LOGS
    print(
        f"\n### `'flat'` against hmmlearn's best of {len(STARTS)} starts, {SAMPLE} buyers a set\n"
    )
    print("| Set | At or above it (within 0.001) | Above it by over 0.01 |\n|---|---|---|")
    for table in tables:
        lead = np.array(
            [ours - max(hmmlearn_fit(days, s) for s in STARTS) for days, ours in sample(table)]
        )
        print(f"| {table} | {np.mean(lead > -1e-3):.1%} | {np.mean(lead > 1e-2):.1%} |", flush=True)


if __name__ == "__main__":
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    simulate_events()
    bench_customers()
    bench_orders()
    check_optima()
