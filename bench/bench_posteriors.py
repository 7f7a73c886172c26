"""The posterior aggregates against the same answers from hand-written sums."""

from harness import best_times, discarding, heading, report_cost, sql

ROWS = 5_000_000
GROUPS = 1_000
COLUMN_TYPES = [
    ("integer", "integer"),
    ("bigint", "bigint"),
    ("float8", "float8"),
    ("numeric", "numeric"),
    ("integer", "float8"),
    ("bigint", "numeric"),
]
BY_HAND = {
    "beta_binomial_posterior(x, n)": "1 + sum(x), 1 + sum(n - x)",
    "gamma_poisson_posterior(x, n)": "0.5 + sum(x), 1.0 / sum(n)",
    "normal_normal_posterior(x, 2.5)": "sum(x) / count(x), 2.5 / sqrt(count(x))",
}
MORE_BY_HAND = {
    "beta_binomial_posterior(x, n, 2, 3)": "2 + sum(x), 3 + sum(n - x)",
    "beta_binomial_posterior(x, n, beta_dist(2, 3))": "2 + sum(x), 3 + sum(n - x)",
    "beta_binomial_posterior(x > 9)": "1 + sum((x > 9)::int), 1 + sum((x <= 9)::int)",
    "normal_inverse_gamma_posterior(x)": "avg(x), count(x), var_pop(x)",
}


def compare(forms: dict[str, str], columns: str) -> None:
    for call, by_hand in forms.items():
        queries = (discarding(f"SELECT {q} FROM data GROUP BY g") for q in (call, by_hand))
        ours, theirs = best_times(*queries)
        report_cost(f"`{call}`, {columns}", ours, "hand-written sums", theirs)


heading(f"Posteriors: {ROWS:,} rows in {GROUPS:,} groups")
for x_type, n_type in COLUMN_TYPES:
    sql("DROP TABLE IF EXISTS data")
    sql(f"""CREATE UNLOGGED TABLE data AS
            SELECT i % {GROUPS} AS g, (random() * 20)::int::{x_type} AS x,
                   (20 + random() * 200)::int::{n_type} AS n
            FROM generate_series(1, {ROWS}) AS i""")
    sql("VACUUM ANALYZE data")
    compare(BY_HAND | (MORE_BY_HAND if n_type == "integer" else {}), f"{x_type} and {n_type}")
