"""What bench_scaling.py times: every public function, in each form that users write."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Section:
    """Calls that share a FROM clause, and the plain SQL that they are held against."""

    title: str
    source: str
    baseline: str
    calls: list[str]


AS_OF = "date '2026-12-31'"
FLAT = "btydti_options(prior => 'flat')"
BRIEF = "hmm_options(3, restarts => 1, max_iterations => 20, tolerance => 0)"
BACKTEST = "('orders', 'customer', 'day', '2026-06-30', '2026-12-31')"

POSTERIORS = [
    "beta_binomial_posterior(x, n)",
    "gamma_poisson_posterior(x, n)",
    "gamma_exponential_posterior(amount, flag)",
    "normal_normal_posterior(amount, error)",
    "normal_inverse_gamma_posterior(amount)",
    "dirichlet_categorical_posterior(label)",
]
MARGINALS = [
    "beta_binomial_log_marginal(x, n)",
    "gamma_poisson_log_marginal(x, n, 2, 1)",
    "gamma_exponential_log_marginal(amount, flag, 2, 1)",
    "normal_normal_log_marginal(amount, error, 0, 50)",
    "normal_inverse_gamma_log_marginal(amount, 0, 1, 2, 50)",
    "dirichlet_categorical_log_marginal(flag, dirichlet_dist('{f, t}', '{1, 1}'))",
]
PRIORS = [
    "beta_binomial_prior(x, n)",
    "gamma_poisson_prior(x, amount)",
    "normal_normal_prior(amount, error)",
    "gamma_gamma_prior(n, amount)",
]
SUMS = "sum(x), sum(amount)"
SUMMARY = "count(*), min(day), max(day)"


def windowed(calls: list[str], window: str) -> list[str]:
    return [f"{call} OVER ({window})" for call in calls]


def under_both(*calls: str) -> list[str]:
    return [call.replace("$", model) for call in calls for model in ("population", "model")]


def for_families(*calls: str) -> list[str]:
    families = ("beta", "gamma", "normal", "t")
    return [call.replace("$", family) for call in calls for family in families]


SECTIONS = [
    Section("One group of 500,000 rows", "facts", SUMS, POSTERIORS + MARGINALS + PRIORS),
    Section("The same rows in 1,000 groups", "facts GROUP BY shop", SUMS, PRIORS),
    Section("100,000 groups of one row", "some_facts GROUP BY id", SUMS, POSTERIORS),
    Section(
        "Sliding windows over 100,000 rows",
        "some_facts",
        "sum(x) OVER (ROWS 999 PRECEDING), sum(n) OVER (ROWS 999 PRECEDING)",
        windowed(POSTERIORS + MARGINALS[:1], "ROWS 999 PRECEDING"),
    ),
    Section(
        "Orders of 100,000 customers",
        "orders GROUP BY customer",
        SUMMARY,
        [
            f"btydti_history(day, {AS_OF})",
            f"btydti_history(moment, {AS_OF})",
            f"btydti_history(day, date '2024-01-01', {AS_OF})",
            "btydti_history(week, 156)",
            "btydti_history(amount > 20, day)",
        ],
    ),
    Section(
        "The same by a text key",
        "orders GROUP BY email",
        SUMMARY,
        [f"btydti_history(moment, {AS_OF})"],
    ),
    Section("The same as one group", "orders", SUMMARY, [f"btydti_history(moment, {AS_OF})"]),
    Section(
        "The same as running windows",
        "orders WINDOW so_far AS (PARTITION BY customer ORDER BY day)",
        "count(*) OVER so_far",
        ["btydti_history(true, day) OVER so_far"],
    ),
    Section(
        "1,000 customers with a row for each of 200 days",
        "days GROUP BY customer",
        "count(symbol ORDER BY day)",
        [
            "btydti_history(purchased ORDER BY day)",
            "btydti_fit(purchased ORDER BY day)",
            f"btydti_fit(purchased, {FLAT} ORDER BY day)",
            f"hmm_fit(symbol, {BRIEF} ORDER BY day)",
        ],
    ),
    Section(
        "100,000 histories as one group",
        "models, customers",
        "count(history)",
        [
            "btydti_fit_pooled(history)",
            f"btydti_fit_pooled(history, {FLAT})",
            "btydti_fit_population(history)",
            f"btydti_fit_population(history, {FLAT})",
            *under_both("btydti_total_purchases($, history, 90)"),
        ],
    ),
    Section(
        "10,000 histories in groups of 100",
        "models, some_customers GROUP BY customer / 100",
        "count(history)",
        [
            "btydti_fit_pooled(history)",
            "btydti_fit_population(history)",
            "btydti_total_purchases(population, history, 90)",
        ],
    ),
    Section(
        "10,000 histories",
        "models, some_customers",
        "history",
        [
            "history::text",
            "spelled::btydti_history",
            "btydti_periods(history), btydti_purchases(history), btydti_silence(history)",
            "btydti_first_day(history), btydti_last_day(history), btydti_purchase_days(history)",
            "btydti_first_period(history), btydti_last_period(history), "
            "btydti_purchase_periods(history)",
            "btydti_fit(history)",
            "(btydti_fit(history)).*",
            f"btydti_fit(history, {FLAT})",
            "(btydti_score(fit)).*",
            "(btydti_customer_model(population, history)).*",
            *under_both(
                "btydti_score($, history)",
                "(btydti_score($, history)).*",
                "btydti_score($, history, mod(customer, 365))",
                "btydti_clv($, history, mean_amount, 0.1)",
                "btydti_new_customer_clv($, mean_amount, 0.1)",
                "btydti_log_likelihood($, history)",
                "btydti_purchase_interval($, history)",
                "(btydti_purchase_interval($, history)).*",
                "btydti_purchase_interval($, history, 1 + mod(customer, 90))",
            ),
            "btydti_purchase_interval(fit, history)",
            "gamma_gamma_mean(gamma_gamma_model(6, 4, mean_amount), purchases, mean_amount)",
            "hmm_model(btydti_model(0.9, 1 / (1 + purchases), 0.01, 0.001, 0.01))",
        ],
    ),
    Section(
        "The same, with a population for each of 20 segments",
        "some_customers JOIN segments ON segment = mod(customer, 20)",
        "history",
        ["btydti_score(population, history)", "btydti_purchase_interval(population, history)"],
    ),
    Section(
        "The same, with a population for every 100 of them",
        "some_customers JOIN small_segments ON segment = mod(customer, scaled(100))",
        "history",
        ["btydti_score(population, history)", "btydti_purchase_interval(population, history)"],
    ),
    Section(
        "1,000 histories, giving rows",
        "models, few_customers",
        "generate_series(1, btydti_periods(history))",
        [
            *under_both(
                "btydti_decode($, history)",
                "btydti_simulate($, 1, btydti_periods(history), customer)",
            ),
            "hmm_simulate(hmm, btydti_periods(history), customer)",
            "btydti_population_summary(population)",
            "btydti_population_nodes(population)",
        ],
    ),
    Section(
        "One history of 100,000 periods",
        "models, one_customer",
        "generate_series(1, btydti_periods(history))",
        [
            "btydti_fit(history)",
            f"btydti_fit(history, {FLAT})",
            "btydti_fit_population(history)",
            *under_both("btydti_score($, history)", "btydti_decode($, history)"),
        ],
    ),
    Section(
        "Backtests on the orders",
        "models",
        "(SELECT count(*) FROM (SELECT min(day) FROM orders GROUP BY customer) AS customers)",
        [
            f"btydti_backtest{name}{BACKTEST}"
            for name in ("", "_customers", "_calibration", "_tracking")
        ],
    ),
    Section(
        "10,000 distributions",
        "arms",
        "beta",
        [
            "beta_dist(id, 2), gamma_dist(id, 2), normal_dist(id, 2), student_t_dist(id, 0, 2)",
            "normal_inverse_gamma_dist(0, id, 2, 2), dirichlet_dist('{a, b}', ARRAY[id, 2])",
            *for_families(
                "dist_mean($), dist_sd($), dist_mode($)",
                "dist_pdf($, 0.3), dist_cdf($, 0.3)",
                "dist_quantile($, 0.9), dist_sample($)",
                "(credible_interval($)).*",
                "credible_interval($, 0.95, 'hdi')",
            ),
            "credible_interval(joint), mean_marginal(joint), precision_marginal(joint)",
            "predictive_pdf(beta, 20, 100), predictive_cdf(beta, 20, 100)",
            "predictive_pdf(gamma, 20), predictive_cdf(gamma, 20)",
            "predictive_quantile(beta, 0.9, 100)",
            "predictive_quantile(gamma, 0.9)",
            "predictive_quantile(normal, 0.9, 2), predictive_quantile(joint, 0.9)",
            "predictive_duration_pdf(gamma, 1), predictive_duration_cdf(gamma, 1), "
            "predictive_duration_quantile(gamma, 0.5)",
            "dist_mean(shares), dist_sample(shares)",
            "dirichlet_marginal(shares, 'b'), dirichlet_marginals(shares)",
        ],
    ),
    Section(
        "200 comparisons",
        "few_arms",
        "beta",
        for_families(
            "prob_greater($, other_$)",
            "expected_loss($, other_$)",
            "(lift_interval($, other_$)).*",
            "prob_best($) OVER (PARTITION BY id / 4)",
            "prob_best($) OVER (), expected_loss($) OVER ()",
        ),
    ),
    Section(
        "1,000 sequences of 200 steps",
        "models, sequences",
        "unnest(symbols)",
        [
            "btydti_history(flags)",
            f"(hmm_fit(symbols, {BRIEF})).*",
            f"hmm_aic(hmm_fit(symbols, {BRIEF})), hmm_bic(hmm_fit(symbols, {BRIEF}))",
            f"hmm_fit_pooled(symbols, {BRIEF})",
            "hmm_log_likelihood(hmm, symbols)",
            "hmm_next_symbol(hmm, symbols)",
            "hmm_viterbi(hmm, symbols)",
            "hmm_state_probabilities(hmm, symbols)",
            "hmm_decode(hmm, symbols)",
        ],
    ),
    Section(
        "The same as one sequence",
        "models, one_sequence",
        "unnest(symbols)",
        [
            f"(hmm_fit(symbols, {BRIEF})).*",
            "hmm_log_likelihood(hmm, symbols)",
            "hmm_next_symbol(hmm, symbols)",
            "hmm_viterbi(hmm, symbols)",
            "hmm_state_probabilities(hmm, symbols)",
            "hmm_decode(hmm, symbols)",
        ],
    ),
]

# These touch no data of their own. bench_refit.py times the refit that they set up.
NOT_TIMED = {"btydti_register", "btydti_unregister", "btydti_schedule", "btydti_unschedule"}
