-- Five calls drawn from all the extension's functions, and a refusal.
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN SELECT * FROM catalogue.statements ORDER BY random() LIMIT 5 LOOP
        EXECUTE statement;
    END LOOP;
    PERFORM catalogue.attempt('SELECT btydti_fit(i > 1) FROM generate_series(1, 3) AS i');
END $$;
