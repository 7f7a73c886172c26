-- Fitted priors against values computed independently, and the posteriors on NIST's sets.
BEGIN;
SELECT plan(16);

CREATE TABLE expected (dataset text, "case" text, quantity text, value float8);
CREATE TABLE lahman (player text, hits int, at_bats int, ever_pitched int);
CREATE TABLE efron_morris (player text, hits int, at_bats int, season_hits int, season_at_bats int);
CREATE TABLE rats (experiment int, tumours int, rats int);
CREATE TABLE pumps (pump int, failures int, khours numeric);
CREATE TABLE schools (school text, effect int, stderr int);
CREATE TABLE nist (dataset text, i int, y float8);
\copy expected from program 'cat "$CONJHMM_DATA"/expected.csv' csv header
\copy lahman from program 'cat "$CONJHMM_DATA"/lahman_career.csv' csv header
\copy efron_morris from program 'cat "$CONJHMM_DATA"/efron_morris.csv' csv header
\copy rats from program 'cat "$CONJHMM_DATA"/rat_tumours.csv' csv header
\copy pumps from program 'cat "$CONJHMM_DATA"/pumps.csv' csv header
\copy schools from program 'cat "$CONJHMM_DATA"/eight_schools.csv' csv header
\copy nist from program 'cat "$CONJHMM_DATA"/nist_univariate.csv' csv header

CREATE TABLE fitted (dataset, "case", fields) AS
SELECT 'lahman_career', 'mml beta prior, all rows', to_jsonb(beta_binomial_prior(hits, at_bats))
FROM lahman UNION ALL
SELECT 'lahman_career', 'mml beta prior, at_bats>500', to_jsonb(beta_binomial_prior(hits, at_bats))
FROM lahman WHERE at_bats > 500 UNION ALL
SELECT 'lahman_career', 'mml beta prior, at_bats>=500 and ever_pitched=0',
       to_jsonb(beta_binomial_prior(hits, at_bats))
FROM lahman WHERE at_bats >= 500 AND ever_pitched = 0 UNION ALL
SELECT 'efron_morris', 'mml beta prior', to_jsonb(beta_binomial_prior(hits, at_bats))
FROM efron_morris UNION ALL
SELECT 'rat_tumours', 'mml beta prior', to_jsonb(beta_binomial_prior(tumours, rats))
FROM rats UNION ALL
SELECT 'pumps', 'mml gamma prior', jsonb_build_object('shape', (d).shape, 'rate', 1 / (d).scale)
FROM (SELECT gamma_poisson_prior(failures, khours) FROM pumps) AS fit (d) UNION ALL
SELECT 'eight_schools', 'mml normal prior (boundary)', jsonb_build_object('mu', (d).mean, 'tau', (d).sd)
FROM (SELECT normal_normal_prior(effect, stderr) FROM schools) AS fit (d);

SELECT cmp_ok(abs((fields ->> quantity)::float8 - value), '<=', 1e-9 * value,
              concat_ws(': ', dataset, "case", quantity))
FROM fitted JOIN expected USING (dataset, "case") WHERE fields ? quantity;

SELECT cmp_ok(max(abs(got / value - 1)), '<', 3e-15::float8, 'NIST: ' || quantity)
FROM (SELECT dataset, normal_normal_posterior(y, 0.3), normal_inverse_gamma_posterior(y)
      FROM nist GROUP BY dataset) AS fits ("case", known, unknown)
CROSS JOIN LATERAL (VALUES ('certified_mean', (known).mean), ('certified_mean', (unknown).mean),
                           ('exact_sd_of_float8_inputs', sqrt((unknown).scale / (unknown).shape))
                   ) AS results (quantity, got)
JOIN expected USING ("case", quantity)
GROUP BY quantity;

SELECT finish();
ROLLBACK;
