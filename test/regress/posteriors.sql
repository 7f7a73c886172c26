-- What a user sees of the posteriors, and of their mistakes.
SET extra_float_digits = -6;
CREATE TEMP TABLE pages (page text, conversions int, visits int);
INSERT INTO pages VALUES ('a', 30, 1000), ('b', 41, 1000), ('c', NULL, NULL);

SELECT page, d, credible_interval(d), prob_best(d) OVER ()
FROM (SELECT page, beta_binomial_posterior(conversions, visits, 3, 97) AS d
      FROM pages GROUP BY page) AS arms
ORDER BY page;

SELECT beta_binomial_posterior(7, 5);
SELECT beta_binomial_posterior(conversions) FROM pages;
SELECT beta_binomial_posterior(conversions, visits, conversions, 1) FROM pages;
SELECT gamma_poisson_posterior(-1);
SELECT gamma_poisson_posterior(1, 1, NULL::gamma_dist);
SELECT gamma_poisson_prior(1, 0);
SELECT normal_normal_posterior(1, 0);
SELECT gamma_dist(1, scale => 2, rate => 3);
SELECT dist_mean(ROW(1, NULL)::beta_dist);
SELECT dist_mean(ROW(1, 1e200)::beta_dist);
SELECT credible_interval(beta_dist(1, 1), 95);
SELECT credible_interval(beta_dist(1, 1), method => 'hpd');
SELECT predictive_pdf(beta_dist(1, 1), 1, 2.5);
SELECT prob_greater(student_t_dist(0.01, 0, 1), student_t_dist(1, 0, 1));
SELECT prob_best(beta_dist(1, i)) OVER () FROM generate_series(1, 100001) AS i;
SELECT dirichlet_categorical_posterior(i) FROM generate_series(1, 100001) AS i;
SELECT dirichlet_categorical_log_marginal(page, dirichlet_dist('{a, b}', '{1, 1}')) FROM pages;
