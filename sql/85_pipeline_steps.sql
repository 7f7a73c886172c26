-- The work of a refit: read, fit and score.

-- One scan gives the histories and the count of each kind of row left out, so the two agree even
-- while orders arrive. A row goes through the tests in order, and counts under the first it fails.
CREATE FUNCTION _btydti_read_customers(settings btydti_refit_settings, run btydti_refit_run)
RETURNS void LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    source record := @extschema@._btydti_source(settings);
    has_day text := CASE WHEN source.has_periods THEN 'day IS NOT NULL' ELSE 'isfinite(day)' END;
    in_time text := has_day || CASE WHEN source.has_periods THEN ' AND day <= $2'
                                    ELSE format(' AND day < ($1 + 1)::%s', source.day_type) END;
    is_purchase text := in_time || $sql$ AND (amount > '0' OR amount IS NULL)$sql$;
    -- NaN sorts above infinity.
    has_amount text := CASE WHEN source.amount_type = ANY ('{numeric, float4, float8}'::regtype[])
                            THEN $sql$amount < 'Infinity'$sql$ ELSE 'amount IS NOT NULL' END;
    amount text := CASE WHEN source.amount_type = 'money'::regtype THEN 'amount::numeric::float8'
                        ELSE 'amount::float8' END;
BEGIN
    EXECUTE format($sql$
        CREATE TEMPORARY TABLE _btydti_customers AS
        WITH source (customer, day, amount) AS (
            SELECT source.%I, source.%I::%s, %s FROM %s source
        ), customers AS (
            SELECT customer,
                   %6$s.btydti_history(%7$s) FILTER (WHERE %10$s) AS history,
                   count(*) AS rows_read,
                   count(*) FILTER (WHERE %8$s) AS rows_with_day,
                   count(*) FILTER (WHERE %9$s) AS rows_in_time,
                   count(*) FILTER (WHERE %10$s) AS orders,
                   count(*) FILTER (WHERE %10$s AND %11$s) AS orders_with_amount,
                   sum(%12$s) FILTER (WHERE %10$s AND %11$s) AS spent
            FROM source GROUP BY customer
        )
        -- A history begins after the first purchase day. An order of unknown amount counts as the
        -- customer's average one.
        SELECT customers.*, CASE WHEN spent > 0 THEN days ELSE 0 END::float8 AS paid_days,
               spent / orders_with_amount * orders / days AS mean_amount
        FROM customers, LATERAL (SELECT %6$s.btydti_purchases(history) + 1) AS _ (days)$sql$,
        settings.customer_column, settings.day_column, source.day_type,
        coalesce('source.' || quote_ident(settings.amount_column) || '::' || source.amount_type,
                 'NULL::float8'),
        source.relation, '@extschema@',
        CASE WHEN source.has_periods THEN 'day::bigint, $2' ELSE 'day, $1' END,
        has_day, in_time, is_purchase, has_amount, amount)
    USING run.as_of, run.as_of_period;
END $$;
COMMENT ON FUNCTION _btydti_read_customers IS 'sums up the source in a temporary table';

CREATE FUNCTION _btydti_count_rows(settings btydti_refit_settings, INOUT run btydti_refit_run)
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    WITH anonymous AS (DELETE FROM pg_temp._btydti_customers WHERE customer IS NULL RETURNING *)
    SELECT coalesce(sum(rows_read), 0) INTO run.rows_without_customer FROM anonymous;

    SELECT count(history), run.rows_without_customer + sum(rows_read),
           sum(rows_read - rows_with_day), sum(rows_with_day - rows_in_time),
           sum(rows_in_time - orders),
           sum(orders - orders_with_amount) FILTER (WHERE settings.amount_column IS NOT NULL),
           min(@extschema@.btydti_silence(history))
    INTO run.customers, run.rows_read, run.rows_without_day, run.rows_after_as_of,
         run.rows_not_purchases, run.rows_without_amount, run.periods_since_last_order
    FROM pg_temp._btydti_customers;

    -- An emptied source is far likelier a broken load than news, so the old scores stay.
    IF run.customers = 0 THEN
        RAISE no_data_found USING
            MESSAGE = format('%I.%I has no purchase by %s', settings.source_schema,
                             settings.source_name, concat(run.as_of, run.as_of_period)),
            HINT = 'A purchase needs a customer, a day, and an amount that is not 0 or less.';
    END IF;
END $$;
COMMENT ON FUNCTION _btydti_count_rows IS 'counts the customers read, and the rows left out';

CREATE FUNCTION _btydti_fit_customers(settings btydti_refit_settings, INOUT run btydti_refit_run)
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- Sampled by a hash of the key, so alike whatever the row order, and from night to night.
    hashes constant bigint := 2 ^ 32;
    sampled_hashes bigint := hashes * settings.max_fit_customers / run.customers;
    fit record;
BEGIN
    SELECT @extschema@.btydti_fit_population(history, settings.options) AS model,
           @extschema@.gamma_gamma_prior(paid_days, mean_amount)
               FILTER (WHERE paid_days > 0) AS spend,
           count(history) AS customers
    INTO fit FROM pg_temp._btydti_customers
    WHERE sampled_hashes >= hashes
       OR hash_record_extended(ROW(customer), 0) & (hashes - 1) < sampled_hashes;
    IF (fit.model).customers IS NULL THEN
        RAISE no_data_found USING MESSAGE = 'every customer''s first purchase is on the as_of day',
            HINT = 'Refit as of a later day.';
    ELSIF (fit.spend).p IS NULL AND settings.amount_column IS NOT NULL THEN
        RAISE no_data_found USING
            MESSAGE = format('column %I has no amount for any purchase', settings.amount_column),
            HINT = 'For scores without clv, register with no amount_column.';
    END IF;
    run.model := fit.model;
    run.spend := fit.spend;
    run.customers_fitted := fit.customers;
END $$;
COMMENT ON FUNCTION _btydti_fit_customers IS 'fits the models of purchases and of spend';

-- DELETE, because TRUNCATE or a swap of tables would block readers or lose their views.
CREATE FUNCTION _btydti_replace_scores(name text, settings btydti_refit_settings,
                                       run btydti_refit_run)
RETURNS void LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    scores regclass := @extschema@._btydti_scores_table(name, true);
    cascading regclass := (SELECT min(conrelid) FROM pg_constraint
                           WHERE confrelid = scores AND confdeltype IN ('c', 'n', 'd'));
    clv_column text;
    clv text;
BEGIN
    IF cascading IS NOT NULL THEN
        RAISE dependent_objects_still_exist USING
            MESSAGE = format('replacing %s would delete or change rows of %s', scores, cascading),
            HINT = 'Make its foreign key ON DELETE NO ACTION DEFERRABLE INITIALLY DEFERRED.';
    END IF;
    IF settings.amount_column IS NOT NULL THEN
        clv_column := ', clv';
        clv := format($sql$, %1$s.btydti_clv($2, history,
            %1$s.gamma_gamma_mean($3, paid_days, mean_amount),
            ($1).annual_discount, ($1).clv_horizon, ($1).periods_per_year)$sql$, '@extschema@');
    END IF;
    EXECUTE format('DELETE FROM %s', scores);
    -- In key order the index fills faster. The subquery computes a score once, not once a field.
    EXECUTE format($sql$
        INSERT INTO %s (customer, p_alive, p_dormant, p_dead, expected_purchases, p_purchase %s)
        SELECT customer, (score).p_alive, (score).p_dormant, (score).p_dead,
               (score).expected_purchases, (score).p_purchase %s
        FROM (SELECT *, %s.btydti_score($2, history, ($1).horizon) AS score
              FROM pg_temp._btydti_customers WHERE history IS NOT NULL
              ORDER BY customer) scored$sql$,
        scores, clv_column, clv, '@extschema@')
    USING settings, run.model, run.spend;
END $$;
COMMENT ON FUNCTION _btydti_replace_scores IS 'replaces every row of a pipeline''s scores table';
