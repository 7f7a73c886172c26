-- Computations that each spend long inside one call of ours, where only we can notice a cancel.
CREATE TABLE long_inputs AS
SELECT btydti_model(0.6, 0.3, 0.02, 1e-9, 0.05) AS model,
       hmm_model(btydti_model(0.6, 0.3, 0.02, 1e-9, 0.05)) AS small_hmm,
       hmm_model(array_fill(1 / 200.0, '{200}'), array_fill(1 / 200.0, '{200, 200}'),
                 array_fill(0.5, '{200, 2}')) AS large_hmm,
       btydti_options(prior => 'flat', accelerate => false, tolerance => 0,
                      max_iterations => 1000000) AS endless,
       (SELECT btydti_history(n::bigint * n % 900000000, 900000000::bigint)
        FROM generate_series(1, 200000) AS n) AS long_history,
       (SELECT btydti_history(n * 7 + n * n % 5, 0, 1000000)
        FROM generate_series(1, 40000) AS n) AS million_periods,
       ARRAY(SELECT 1 + (hashint4(n) & 1) FROM generate_series(1, 1000000) AS n) AS symbols;

CREATE TABLE long_histories AS
SELECT btydti_history(abs(hashint4(customer * 100 + n)) % 3000, 3000) AS history
FROM generate_series(1, 20000) AS customer, generate_series(0, customer % 20) AS n
GROUP BY customer;

CREATE TABLE long_population AS
SELECT btydti_fit_population(history) AS population FROM (TABLE long_histories LIMIT 500) few;

-- Those that are not `lasting` end within a second or two anyway, so a loose bound says nothing.
CREATE TABLE long_computations (name, lasting, query) AS
SELECT name, lasting,
       format('SELECT count(r) FROM (SELECT %s AS r FROM long_inputs, long_population%s) _',
              call, ', ' || rows)
FROM (VALUES
    ('btydti_fit', true, 'btydti_fit(long_history, endless)', NULL),
    ('btydti_fit_pooled', true, 'btydti_fit_pooled(long_history, endless)', NULL),
    ('btydti_fit_population', true, 'btydti_fit_population(history, endless)', 'long_histories'),
    ('btydti_fit_population, one long history', false, 'btydti_fit_population(long_history)', NULL),
    ('btydti_score', false, 'btydti_score(population, long_history)', NULL),
    ('btydti_customer_model', false, 'btydti_customer_model(population, long_history)', NULL),
    ('btydti_purchase_interval', false,
     'btydti_purchase_interval(population, btydti_history(ARRAY[true]), 100000)', NULL),
    ('btydti_decode', false, 'btydti_decode(model, million_periods)', NULL),
    ('btydti_decode, population', false, 'btydti_decode(population, million_periods)', NULL),
    ('btydti_simulate', true, 'btydti_simulate(model, 100, 1000000, 1)', NULL),
    ('gamma_gamma_prior', false, 'gamma_gamma_prior(n, 1 + n % 100)', 'generate_series(1, 5e5) n'),
    ('beta_binomial_prior', false, 'beta_binomial_prior(n % 977, 1000 + n)',
     'generate_series(1, 5e5) n'),
    ('gamma_poisson_prior', false, 'gamma_poisson_prior(n % 977, n)', 'generate_series(1, 5e5) n'),
    ('normal_normal_prior', false, 'normal_normal_prior(n % 977, 1 + n / 1e4)',
     'generate_series(1, 5e5) n'),
    ('prob_best', false, 'prob_best(beta_dist(100 + n % 97, 2000 + n)) OVER ()',
     'generate_series(1, 100000) n'),
    ('expected_loss', false, 'expected_loss(beta_dist(100 + n % 97, 2000 + n)) OVER ()',
     'generate_series(1, 100000) n'),
    ('dirichlet_categorical_posterior', false, 'dirichlet_categorical_posterior(n::text)',
     'generate_series(1, 1e5) n'),
    ('hmm_fit', true, 'hmm_fit(symbols, 100)', NULL),
    ('hmm_fit, few states', true,
     'hmm_fit(symbols, hmm_options(3, max_iterations => 1000000, tolerance => 0))', NULL),
    ('hmm_fit, in logarithms', true,
     'hmm_fit(array_fill(1, ''{2000000}'') || 2, hmm_options(max_iterations => 1000000, '
     'tolerance => 0, initial => btydti_model(1, 0.9, 0, 0.1, 0)::hmm_model))', NULL),
    ('hmm_fit, restarts', true, 'hmm_fit(symbols[:100], hmm_options(8, restarts => 10000))', NULL),
    ('hmm_fit_pooled', true, 'hmm_fit_pooled(symbols[n:n + 5000], 30)', 'generate_series(1, 4) n'),
    ('hmm_log_likelihood', true, 'hmm_log_likelihood(large_hmm, symbols)', NULL),
    ('hmm_viterbi', true, 'hmm_viterbi(large_hmm, symbols)', NULL),
    ('hmm_next_symbol', true, 'hmm_next_symbol(large_hmm, symbols)', NULL),
    ('hmm_decode', true, 'hmm_decode(large_hmm, symbols)', NULL),
    ('hmm_simulate', true, 'hmm_simulate(small_hmm, 100000000, 1)', NULL)
) AS computations (name, lasting, call, rows);
