-- Quantiles and comparisons against values computed independently. The files give gamma's rate.
BEGIN;
SELECT plan(3);

CREATE TABLE quantiles (family text, p1 float8, p2 float8, prob float8, quantile float8);
CREATE TABLE pairs (family text, a1 float8, a2 float8, b1 float8, b2 float8, greater float8, loss float8);
\copy quantiles from program 'cat "$CONJHMM_DATA"/distribution_truth.csv' csv header
\copy pairs from program 'cat "$CONJHMM_DATA"/compare_truth.csv' csv header

SELECT cmp_ok(max(abs(got / quantile - 1)), '<', 1e-10::float8, 'quantiles')
FROM quantiles, LATERAL (
    SELECT CASE family WHEN 'beta' THEN dist_quantile(beta_dist(p1, p2), prob)
                       ELSE dist_quantile(gamma_dist(p1, rate => p2), prob) END) AS ours (got);

CREATE TABLE compared AS
SELECT greater, loss, prob_greater(a, b), expected_loss(a, b)
FROM pairs, LATERAL (SELECT beta_dist(a1, a2), beta_dist(b1, b2)) AS arms (a, b)
WHERE family = 'beta'
UNION ALL
SELECT greater, loss, prob_greater(a, b), expected_loss(a, b)
FROM pairs, LATERAL (SELECT gamma_dist(a1, rate => a2), gamma_dist(b1, rate => b2)) AS arms (a, b)
WHERE family = 'gamma';

SELECT cmp_ok(max(abs(prob_greater / greater - 1)), '<', 1e-9::float8, 'prob_greater') FROM compared;
SELECT cmp_ok(max(abs(expected_loss / loss - 1)), '<', 1e-9::float8, 'expected_loss') FROM compared;

SELECT finish();
ROLLBACK;
