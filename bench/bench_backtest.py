"""The spend model and backtests, beside the aggregate that summarises the same orders."""

from harness import best_times, discarding, heading, report_cost, sql

BACKTEST = "('orders', 'customer', 'day', '2026-06-30', '2026-12-31')"

sql("""SELECT setseed(0.5);
       CREATE TABLE orders AS
       SELECT floor(2e5 * random() ^ 2)::integer AS customer,
              date '2025-01-01' + i / 1370 AS day
       FROM generate_series(1, 1000000) AS i;
       CREATE TABLE spend AS
       SELECT floor(1 - 4 * ln(random())) AS purchases,
              ln(random() * random() * random()) / ln(random() * random() * random()) AS mean_amount
       FROM generate_series(1, 1000000)""")
sql("VACUUM ANALYZE")

heading("Spend of 1M customers, and backtests on 1M orders of 200,000")
fit, averages = best_times(
    "SELECT gamma_gamma_prior(purchases, mean_amount) FROM spend",
    "SELECT avg(purchases), avg(mean_amount) FROM spend",
)
report_cost("`gamma_gamma_prior`", fit, "two `avg()`s", averages)

functions = ["btydti_backtest", "btydti_backtest_calibration", "btydti_backtest_tracking"]
summary, *backtests = best_times(
    discarding("SELECT count(*), min(day), max(day) FROM orders GROUP BY customer"),
    *(f"SELECT * FROM {function}{BACKTEST}" for function in functions),
    repeats=2,
)
for function, seconds in zip(functions, backtests, strict=True):
    report_cost(f"`{function}`", seconds, "`count(*), min(day), max(day)`", summary)
