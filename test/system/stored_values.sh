# shellcheck shell=bash
# What each version stored, as test/stored/record kept it, still reads and means the same.
source test/system.sh

server_start main
for directory in test/stored/*/; do
    version=$(basename "$directory")
    createdb "$version"
    export PGDATABASE=$version
    sql_script -f "$directory/dump.sql"

    sql 'CREATE TABLE from_binary (LIKE stored_values)'
    sql 'COPY from_binary FROM STDIN (FORMAT binary)' <"$directory/values.bin"
    is "$(sql 'TABLE from_binary')" "$(sql 'TABLE stored_values')" \
        "$version: the binary and text forms read alike"

    is "$(sql "
        SELECT bool_and(history = rebuilt) FROM histories JOIN (
            SELECT customer, btydti_history(day, date '2026-12-31') AS rebuilt
            FROM orders GROUP BY customer) _ USING (customer)")" t \
        "$version: histories are those of their orders"

    # pg_upgrade carries over the bytes on disk as they are.
    sql 'CREATE CAST (btydti_history AS bytea) WITHOUT FUNCTION'
    like "$(od -An -v -tx1 "$directory/values.bin" | tr -d ' \n')" \
        "$(sql "SELECT encode(btydti_history::bytea, 'hex') FROM stored_values")" \
        "$version: a history has the same bytes on disk"

    is "$(sql "
        SELECT bool_and(abs(now.expected_purchases / stored.expected_purchases - 1) < 1e-9
                        AND abs(now.p_alive - stored.p_alive) < 1e-9)
        FROM btydti_runs, histories JOIN shop_scores stored USING (customer),
             btydti_score(model, history) now
        WHERE run = 2")" t "$version: the stored model gives the stored scores"

    sql "CALL btydti_refit('shop', date '2027-01-31')"
    is "$(sql 'SELECT status, scores_run FROM btydti_status')" 'succeeded|3' \
        "$version: the pipeline goes on"
done

types="SELECT attname FROM pg_attribute WHERE attrelid = 'stored_values'::regclass AND attnum > 0"
current=$(sql "SELECT extversion FROM pg_extension WHERE extname = 'conjhmm'")
sql_script -d postgres -c 'CREATE EXTENSION conjhmm' -f test/stored/values.sql
is "$(sql "$types" -d "$current")" "$(sql "$types" -d postgres)" \
    "test/stored/record has recorded every type of version $current"

done_testing
