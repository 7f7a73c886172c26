-- Backtests: fit on the orders up to a cut-off, and compare forecasts with the orders after it.

CREATE FUNCTION _btydti_backtest_histories(
    source regclass, customer_column text, day_column text, cutoff date, until date,
    amount_column text)
RETURNS TABLE (customer text, past btydti_history, future btydti_history)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    is_purchase text := 'true';
BEGIN
    IF num_nulls(source, customer_column, day_column, cutoff, until) > 0 THEN
        RAISE null_value_not_allowed USING
            MESSAGE = 'source, customer_column, day_column, cutoff and until must not be NULL';
    END IF;
    IF NOT (isfinite(cutoff) AND isfinite(until) AND cutoff < until) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('cutoff (%s) must come before until (%s), and both must be finite',
                             cutoff, until);
    END IF;
    PERFORM @extschema@._btydti_column_type(source, 'customer_column'::text, customer_column,
                                            NULL::regtype[]),
            @extschema@._btydti_column_type(source, 'day_column'::text, day_column,
                                            '{date, timestamp, timestamptz}'::regtype[]);
    IF amount_column IS NOT NULL THEN
        is_purchase := format($sql$(orders.%I::%s > '0') IS NOT FALSE$sql$, amount_column,
            @extschema@._btydti_column_type(source, 'amount_column'::text, amount_column,
                '{numeric, float4, float8, money, int2, int4, int8}'::regtype[]));
    END IF;

    RETURN QUERY EXECUTE format($sql$
        SELECT customer::text, past, future
        FROM (SELECT orders.%1$I, %5$s.btydti_history(orders.%2$I, $1),
                     %5$s.btydti_history(orders.%2$I, $1 + 1, $2)
              FROM %3$s AS orders WHERE isfinite(orders.%2$I) AND %4$s
              GROUP BY 1) AS customers (customer, past, future)
        WHERE customer IS DISTINCT FROM NULL AND past IS NOT NULL
        $sql$, customer_column, day_column, source, is_purchase, '@extschema@')
    USING cutoff, until;
    IF NOT FOUND THEN
        RAISE no_data_found USING MESSAGE = format('%s has no purchase by %s', source, cutoff),
            HINT = 'Choose a later cutoff.';
    END IF;
END $$;
COMMENT ON FUNCTION _btydti_backtest_histories
    IS 'each customer known at the cut-off, with their history on either side of it';

CREATE FUNCTION _btydti_between(value integer, minimum integer, maximum integer, name text)
RETURNS integer LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF value BETWEEN minimum AND maximum THEN
        RETURN value;
    END IF;
    RAISE invalid_parameter_value USING
        MESSAGE = format('%s (%s) must be between %s and %s', name, coalesce(value::text, 'NULL'),
                         minimum, maximum);
END $$;
COMMENT ON FUNCTION _btydti_between IS 'an argument, if it is within bounds';

CREATE FUNCTION _btydti_past_rate(history btydti_history) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN btydti_purchases(history)::float8 / greatest(btydti_periods(history), 1);
COMMENT ON FUNCTION _btydti_past_rate IS 'the naive forecast: purchases a period so far';

CREATE FUNCTION btydti_backtest_customers(
    source regclass, customer_column text, day_column text, cutoff date, until date,
    amount_column text DEFAULT NULL)
RETURNS TABLE (customer text, past_purchases integer, actual integer, btydti float8,
               classic float8, per_customer float8, naive float8)
LANGUAGE sql STABLE BEGIN ATOMIC
    WITH histories AS (
        SELECT * FROM _btydti_backtest_histories(source, customer_column, day_column, cutoff, until,
                                                 amount_column)
    ), fits AS MATERIALIZED (
        SELECT btydti_fit_population(past) AS btydti,
               btydti_fit_population(past, btydti_options(dormancy => false)) AS classic
        FROM histories
    )
    SELECT customer, btydti_purchases(past), btydti_purchases(future),
           (btydti_score(btydti, past, btydti_periods(future))).expected_purchases,
           (btydti_score(classic, past, btydti_periods(future))).expected_purchases,
           coalesce((btydti_score(btydti_fit(past), btydti_periods(future))).expected_purchases, 0),
           _btydti_past_rate(past) * btydti_periods(future)
    FROM fits, histories;
END;
COMMENT ON FUNCTION btydti_backtest_customers
    IS 'each customer''s purchase days after a cut-off, and what each model forecast';

CREATE FUNCTION btydti_backtest(
    source regclass, customer_column text, day_column text, cutoff date, until date,
    amount_column text DEFAULT NULL)
RETURNS TABLE (model text, customers bigint, actual bigint, forecast float8, rmse float8,
               mae float8, bias float8, rank_correlation float8, top_decile_share float8)
LANGUAGE sql STABLE BEGIN ATOMIC
    -- Tied customers hold the places from rank() through count(*), and share them equally.
    WITH outcomes AS (
        SELECT *, rank() OVER by_actual + count(*) OVER by_actual AS actual_place
        FROM btydti_backtest_customers(source, customer_column, day_column, cutoff, until,
                                       amount_column)
        WINDOW by_actual AS (ORDER BY actual DESC)
    ), ranked AS (
        SELECT number, actual, forecast, actual_place,
               rank() OVER by_forecast AS first_place, count(*) OVER by_forecast AS last_place,
               (SELECT count(*) / 10::float8 FROM outcomes) AS decile
        FROM outcomes,
             LATERAL (VALUES (1, btydti), (2, classic), (3, per_customer), (4, naive))
                 AS forecasts (number, forecast)
        WINDOW by_forecast AS (PARTITION BY number ORDER BY forecast DESC)
    )
    SELECT (ARRAY['btydti', 'classic', 'per_customer', 'naive'])[number], count(forecast),
           sum(actual), sum(forecast), sqrt(avg((forecast - actual) * (forecast - actual))),
           avg(abs(forecast - actual)), sum(forecast) / nullif(sum(actual), 0) - 1,
           corr((first_place + last_place)::float8, actual_place::float8),
           sum(actual * least(1, greatest(0, decile - first_place + 1) /
                                 (last_place - first_place + 1))) / nullif(sum(actual), 0)
    FROM ranked GROUP BY number ORDER BY number;
END;
COMMENT ON FUNCTION btydti_backtest
    IS 'how well each model, fitted up to a cut-off, forecast the purchase days after it';

CREATE FUNCTION btydti_backtest_calibration(
    source regclass, customer_column text, day_column text, cutoff date, until date,
    amount_column text DEFAULT NULL, max_past_purchases integer DEFAULT 7)
RETURNS TABLE (past_purchases integer, customers bigint, actual float8, btydti float8,
               classic float8, per_customer float8, naive float8)
LANGUAGE sql STABLE BEGIN ATOMIC
    SELECT least(past_purchases,
                 _btydti_between(max_past_purchases, 0, 2147483647, 'max_past_purchases')),
           count(*), avg(actual)::float8, avg(btydti), avg(classic), avg(per_customer), avg(naive)
    FROM btydti_backtest_customers(source, customer_column, day_column, cutoff, until, amount_column)
    GROUP BY 1 ORDER BY 1;
END;
COMMENT ON FUNCTION btydti_backtest_calibration
    IS 'mean purchase days after a cut-off, actual and forecast, by the number before it';

CREATE FUNCTION btydti_backtest_tracking(
    source regclass, customer_column text, day_column text, cutoff date, until date,
    amount_column text DEFAULT NULL, points integer DEFAULT 20)
RETURNS TABLE (day date, actual bigint, btydti float8, classic float8, naive float8)
LANGUAGE sql STABLE BEGIN ATOMIC
    WITH histories AS (
        SELECT * FROM _btydti_backtest_histories(source, customer_column, day_column, cutoff, until,
                                                 amount_column)
    ), fits AS MATERIALIZED (
        SELECT btydti_fit_population(past) AS btydti,
               btydti_fit_population(past, btydti_options(dormancy => false)) AS classic,
               sum(_btydti_past_rate(past)) AS rate
        FROM histories
    ), daily AS MATERIALIZED (
        SELECT day, count(*) AS purchases
        FROM (SELECT unnest(btydti_purchase_days(future)) AS day FROM histories) AS purchases
        GROUP BY day
    ), horizons AS MATERIALIZED (
        SELECT array_agg(((until - cutoff) * point / last)::integer) AS horizons
        FROM least(_btydti_between(points, 1, 10000, 'points'), until - cutoff) AS last,
             generate_series(1::bigint, last::bigint) AS point
    ), totals AS (
        -- One customer's horizons are adjacent, so that each history is weighed only once.
        SELECT horizon, sum((btydti_score(btydti, past, horizon)).expected_purchases) AS btydti,
               sum((btydti_score(classic, past, horizon)).expected_purchases) AS classic
        FROM (SELECT btydti, classic, past, unnest(horizons) AS horizon
              FROM fits, horizons, histories) AS questions
        GROUP BY horizon
    )
    SELECT cutoff + horizon,
           (SELECT coalesce(sum(purchases), 0)::bigint FROM daily WHERE day <= cutoff + horizon),
           btydti, classic, (SELECT rate FROM fits) * horizon
    FROM totals ORDER BY horizon;
END;
COMMENT ON FUNCTION btydti_backtest_tracking
    IS 'cumulative purchase days after a cut-off, actual and forecast';
