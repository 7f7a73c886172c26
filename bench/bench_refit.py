"""A refit against the same steps written by hand.

With REFIT_CUSTOMERS set, it instead gives the time and memory of one refit of that many customers.
"""

import os

from harness import best_times, duration, heading, peak_megabytes, report_cost, sql

REFIT = "CALL btydti_refit('shop', date '2026-12-31')"

HISTORIES = """
    CREATE TEMPORARY TABLE customers ON COMMIT DROP AS
    SELECT customer, btydti_history(day, date '2026-12-31') AS history, sum(amount::float8) AS spent
    FROM orders WHERE amount > 0 AND day <= '2026-12-31' GROUP BY customer;
    CREATE TEMPORARY TABLE fit ON COMMIT DROP AS
    SELECT btydti_fit_population(history) AS model, gamma_gamma_prior(days, spent / days) AS spend
    FROM customers, LATERAL (SELECT btydti_purchases(history) + 1) AS _ (days);
"""

SCORES = """
    SELECT customer, (score).p_alive, (score).p_dormant, (score).p_dead,
           (score).expected_purchases, (score).p_purchase, clv
    FROM (SELECT customer, btydti_score(model, history) AS score,
                 btydti_clv(model, history, gamma_gamma_mean(spend, days, spent / days), 0.1) AS clv
          FROM fit, customers, LATERAL (SELECT btydti_purchases(history) + 1) AS _ (days)
          OFFSET 0) scored
"""


def make_shop(customers: int) -> None:
    """About five orders a customer over two years, stored in order of day."""
    sql(
        """
        SELECT setseed(0);
        CREATE UNLOGGED TABLE orders AS
        SELECT customer, date '2026-12-31' - age + (life * random() * sign(n - 1))::int AS day,
               (1 - basket * ln(random() * random()))::numeric(10, 2) AS amount
        FROM (SELECT *, least(age, -400 * ln(random())) AS life, -0.0231 * ln(random()) AS rate
              FROM (SELECT customer, (729 * random())::int AS age, 10 + 30 * random() AS basket
                    FROM generate_series(1, %s) AS customer) arrivals) lives,
             generate_series(1, 1 + (rate * life * 0.8)::int) AS n
        ORDER BY day;
        SELECT btydti_register('shop', 'orders', 'customer', 'day', 'amount')
        """,
        [customers],
    )
    sql("VACUUM ANALYZE orders")


def describe_shop() -> str:
    [(customers, orders)] = sql("SELECT customers, rows_read FROM btydti_runs LIMIT 1")
    return f"{customers:,} customers, {orders:,} orders"


def compare() -> None:
    make_shop(1_000_000)
    sql(REFIT)
    sql("CREATE TABLE scores (LIKE shop_scores INCLUDING INDEXES)")
    sql("INSERT INTO scores TABLE shop_scores")
    ours, _, in_place, bare = best_times(
        REFIT,
        "VACUUM shop_scores, scores",
        f"{HISTORIES} DELETE FROM scores; INSERT INTO scores {SCORES}",
        f"{HISTORIES} DROP TABLE IF EXISTS bare; CREATE TABLE bare AS {SCORES}",
        repeats=3,
    )
    heading(f"Refit of {describe_shop()}")
    report_cost("`btydti_refit`", ours, "the same steps by hand", in_place)
    report_cost("`btydti_refit`", ours, "by hand, into a new table with no key", bare)


def measure(customers: int) -> None:
    sql("SET work_mem = '64MB'")
    make_shop(customers)
    print("\n| Refit, with work_mem at 64 MB | Read | Fit | Score | In all | Private memory |")
    print("|---" * 6 + "|")
    for label in ("first", "next"):
        peak = peak_megabytes(REFIT)
        [times] = sql(
            "SELECT read_time, fit_time, score_time, finished_at - started_at "
            "FROM btydti_runs ORDER BY run DESC LIMIT 1"
        )
        cells = " | ".join(duration(time.total_seconds()) for time in times)
        print(f"| {describe_shop()}, {label} | {cells} | {peak:.0f} MB |", flush=True)


if "REFIT_CUSTOMERS" in os.environ:
    measure(int(os.environ["REFIT_CUSTOMERS"]))
else:
    compare()
