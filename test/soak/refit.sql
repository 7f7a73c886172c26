CALL btydti_refit('shop', date '2026-12-31');
SELECT * FROM btydti_status;
