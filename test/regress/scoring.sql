SET extra_float_digits = -11;
\set model 'btydti_model(pi => 0.9, p => 0.5, s1 => 0.2, s2 => 0.05, r => 0.1)'
\set history 'btydti_history(ARRAY[true, false, true, false, false])'

SELECT * FROM btydti_score(:model, :history, horizon => 30);
SELECT * FROM btydti_decode(:model, :history);
SELECT * FROM btydti_purchase_interval(:model, :history);
SELECT btydti_clv(:model, :history, value_per_purchase => 40, annual_discount => 0.1);
SELECT * FROM btydti_simulate(:model, customers => 2, periods => 3, seed => 1);

SELECT btydti_clv(btydti_model(1, 0.5, 0.1, 0, 0.1), :history, 40, 0);
SELECT btydti_clv(:model, :history, 40, -0.1);
SELECT btydti_score(:model, :history, -1);
SELECT btydti_score(:model);
SELECT btydti_score(btydti_model(1, 0, 0, 0, 0), :history);
SELECT btydti_purchase_interval(:model, :history, level => 90);
