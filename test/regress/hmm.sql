-- Discrete HMMs as psql shows them.
CREATE TEMP TABLE weather AS
SELECT hmm_model('{.6,.4}', '{{.7,.3},{.2,.8}}', '{{.5,.5,0},{0,.3,.7}}') AS model;
SELECT (model).* FROM weather;
SELECT * FROM hmm_options(states => 3);
SELECT * FROM hmm_model(btydti_model(1, 0.25, 0.125, 0.0625, 0.5));
SELECT step, state, probabilities::numeric(4, 3)[]
FROM weather, hmm_decode(model, '{1,2,NULL,3}');
SELECT drawn.* FROM weather, hmm_simulate(model, 5, seed => 1) AS drawn;
SELECT transition::numeric(3, 2)[], emission::numeric(3, 2)[], converged, observations
FROM hmm_fit(ARRAY[1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 1, 1], 2);

SELECT hmm_fit(ARRAY[0, 1, 1], 2);
SELECT hmm_fit(ARRAY[1, 100000], 2);
SELECT hmm_fit(symbol, 2) FROM generate_series(1, 3) AS symbol;
SELECT hmm_fit_pooled(ARRAY[[1, 2], [2, 1]], 2);
SELECT hmm_fit_pooled(ARRAY[1], states) FROM generate_series(1, 2) AS states;
SELECT hmm_options();
SELECT hmm_options(3, model) FROM weather;
SELECT hmm_model('{.5,.5}', '{{.7,.3},{.2,.7}}', '{{1},{1}}');
SELECT hmm_model('{.5,.5}', '{{.7,.3},{.2,.8}}', '{{.5,.5},{.5,.5},{.5,.5}}');
SELECT hmm_log_likelihood(model, '{4}') FROM weather;
SELECT hmm_bic(model) FROM weather;
SELECT hmm_decode(hmm_model('{1}', '{{1}}', '{{1,0}}'), '{2}');
SELECT hmm_fit(ARRAY[2], hmm_options(initial => hmm_model('{1}', '{{1}}', '{{1,0}}')));
