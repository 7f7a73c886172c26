"""Intervals, comparisons and fitted priors against scipy and numpy."""

from functools import partial
from typing import TypeAlias

import numpy as np
from harness import best_times, discarding, heading, report_speedup, sql
from numpy.typing import NDArray
from scipy import optimize, special, stats

POSTERIORS = 100_000
DRAWS = 100_000
PAIRS = 1_000
UNITS = 1_000_000

Floats: TypeAlias = NDArray[np.float64]
generator = np.random.default_rng(1)


def store(name: str, select: str, x: Floats, y: Floats) -> None:
    sql(f"DROP TABLE IF EXISTS {name}")
    sql(
        f"CREATE TABLE {name} AS SELECT {select} FROM unnest(%s::float8[], %s::float8[]) u (x, y)",
        [f"{{{','.join(map(repr, column.tolist()))}}}" for column in (x, y)],
    )
    sql(f"VACUUM ANALYZE {name}")


def counts(size: int, least: int, most: int) -> tuple[Floats, Floats]:
    trials = generator.integers(least, most, size)
    successes = generator.binomial(trials, generator.beta(4, 30, size))
    return successes.astype(float), trials.astype(float)


def intervals(most: int) -> None:
    successes, trials = counts(POSTERIORS, most // 100, most)
    alpha, beta = 1 + successes, 1 + trials - successes
    store("posteriors", "beta_dist(x, y) AS d", alpha, beta)
    ours, theirs = best_times(
        discarding("SELECT credible_interval(d) FROM posteriors"),
        partial(stats.beta.ppf, [[0.025], [0.975]], alpha, beta),
        repeats=3,
    )
    work = f"`credible_interval`, {POSTERIORS:,} posteriors of up to {most:,} trials"
    report_speedup(work, ours, "`scipy.stats.beta.ppf`", theirs)


def comparison(trials: float) -> None:
    alpha = 1 + generator.binomial(int(trials), 0.1, (2, PAIRS)).astype(float)
    total = trials + 2
    store("pairs", f"beta_dist(x, {total} - x) AS a, beta_dist(y, {total} - y) AS b", *alpha)

    def estimate() -> float:
        a, b = (generator.beta(x, total - x, DRAWS) for x in alpha[:, 0])
        return float(np.mean(a > b))

    ours, theirs = best_times(discarding("SELECT prob_greater(a, b) FROM pairs"), estimate)
    work = f"`prob_greater`, {trials:,.0f} trials an arm"
    report_speedup(work, ours / PAIRS, f"{DRAWS:,} numpy draws", theirs)


def prior(most: int) -> None:
    successes, trials = counts(UNITS, 1, most)
    store("units", "x::int AS successes, y::int AS trials", successes, trials)

    def cost(logs: Floats) -> float:
        a, b = np.exp(logs)
        posterior = special.betaln(a + successes, b + trials - successes)
        return float(special.betaln(a, b) - posterior.mean())

    ours, theirs = best_times(
        "SELECT beta_binomial_prior(successes, trials) FROM units",
        partial(optimize.minimize, cost, [0.0, 0.0], method="L-BFGS-B"),
        repeats=2,
    )
    work = f"`beta_binomial_prior`, {UNITS:,} units of up to {most:,} trials"
    report_speedup(work, ours, "`scipy.optimize`", theirs)


heading("Distributions")
for most_trials in (100, 10_000, 1_000_000_000):
    intervals(most_trials)
for arm_trials in (30, 1e4, 1e9):
    comparison(arm_trials)
for most_trials in (500, 100_000):
    prior(most_trials)
