-- A simulated shop, the same on every run of a server.
--
--   traffic  a row for each variant of a landing page and day
--   orders   two years of orders by 3,000 customers, ending 2026-12-31
--   events   a row for every day of 2026 for the first 100 customers who had arrived by then
--
-- Customers differ in how often they buy, how soon they leave and what they spend. They fall
-- dormant for months at a time, and come back.

DO $$ BEGIN PERFORM setseed(0.25); END $$;

CREATE TABLE traffic AS
SELECT variant, day::date, count(*) FILTER (WHERE random() < rate) AS conversions,
       count(*) AS visits
FROM (VALUES ('A', 0.040), ('B', 0.048), ('C', 0.037)) AS variants (variant, rate),
     generate_series(timestamp '2026-12-04', '2026-12-31', '1 day') AS day,
     generate_series(1, 300 + 20 * extract(isodow FROM day)::integer)
GROUP BY 1, 2 ORDER BY 1, 2;

CREATE TABLE orders (
    customer integer NOT NULL, ordered_at date NOT NULL, amount numeric(10, 2) NOT NULL
);

DO $$
DECLARE
    last_day CONSTANT date := '2026-12-31';
    sleep_rate CONSTANT float8 := 1.0 / 110;
    wake_rate CONSTANT float8 := 1.0 / 140;
    buy_rate float8;
    leave_rate float8;
    basket float8;
    day date;
    event float8;
BEGIN
    FOR customer IN 1..3000 LOOP
        buy_rate := 0.002 - 0.025 * ln(random() * random());
        leave_rate := -0.0018 * ln(random());
        basket := 200 / -ln(random() * random() * random() * random() * random());
        day := last_day - floor(730 * random())::integer;
        event := 0;
        -- Each turn acts on one event in the life of an active customer, and waits for the next.
        WHILE day <= last_day AND event < buy_rate + sleep_rate LOOP
            IF event < buy_rate THEN
                INSERT INTO orders VALUES
                    (customer, day, 1 - basket * ln(random() * random() * random() * random()) / 4);
            ELSE
                day := day + ceil(-ln(random()) / wake_rate)::integer;
            END IF;
            day := day + round(-ln(random()) / (buy_rate + sleep_rate + leave_rate))::integer;
            event := random() * (buy_rate + sleep_rate + leave_rate);
        END LOOP;
    END LOOP;
END
$$;

CREATE TABLE events AS
SELECT customer, date '2026-01-01' + elapsed AS day,
       date '2026-01-01' + elapsed = ANY (order_days) AS purchased
FROM (SELECT customer, array_agg(ordered_at) AS order_days
      FROM orders GROUP BY customer HAVING min(ordered_at) < '2026-01-01'
      ORDER BY customer LIMIT 100) AS regulars,
     generate_series(0, 364) AS elapsed;

ANALYZE traffic, orders, events;
