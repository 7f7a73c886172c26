SELECT btydti_register('shop', 'orders', 'customer', 'ordered_at', 'amount', keep_runs => 5);
CALL btydti_refit('shop', date '2026-12-31');

\i test/catalogue/calls.sql
-- Those that change pipelines would only queue for one another.
CREATE TABLE statements AS
SELECT call FROM functions
WHERE result IS NOT NULL AND name !~ '^_|register$|schedule$|refit$';
