# shellcheck shell=bash
# Refits that are cancelled, killed or raced, while a reader loops on the scores.
source test/system.sh

server_start main
sql_script <<'SQL'
CREATE EXTENSION conjhmm;
\i examples/shop.sql
SELECT btydti_register('shop', 'orders', 'customer', 'ordered_at', 'amount');

-- Holds a refit with the old scores deleted and some of the new written.
CREATE TABLE gate (closed boolean);
INSERT INTO gate VALUES (false);
CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WHILE (SELECT closed FROM public.gate) LOOP PERFORM pg_sleep(0.02); END LOOP;
    RETURN NEW;
END $$;
CREATE TRIGGER gate BEFORE INSERT ON shop_scores
FOR EACH ROW WHEN (NEW.customer BETWEEN 1500 AND 1520) EXECUTE FUNCTION wait_at_gate();
SQL

refit() { sql "CALL btydti_refit('shop', date '$1')"; }
scores() {
    PGOPTIONS='-c lock_timeout=1ms' \
        sql "SELECT count(*), md5(string_agg(s::text, '' ORDER BY customer)) FROM shop_scores s"
}
status() { sql "SELECT status, as_of, error FROM btydti_status"; }
at_gate="FROM pg_stat_activity WHERE wait_event = 'PgSleep'"

hold_refit() {
    sql 'UPDATE gate SET closed = true'
    refit "$1" &>"$SCRATCH/refit.err" &
    held=$!
    await "SELECT count(*) = 1 $at_gate"
}

release() {
    sql 'UPDATE gate SET closed = false'
    wait "$held" || true
}

refit 2026-12-31
new=$(scores)
refit 2026-06-30
old=$(scores)
isnt "$old" "$new" 'the two days give different scores'

while [[ -d $SCRATCH && ! -e $SCRATCH/stop ]]; do
    scores >>"$SCRATCH/seen" 2>>"$SCRATCH/reader.err" || true
done &
reader=$!

# survives HOW STATUS COMMAND...: the command ends a refit in the middle of its writing.
survives() {
    hold_refit 2026-12-31
    is "$(status)" 'running|2026-06-30|' "$1: the run shows while it lasts"
    is "$(scores)" "$old" "$1: readers meanwhile get the old scores, without waiting"
    "${@:3}" >/dev/null
    wait "$held" || true
    await "SELECT status <> 'running' FROM btydti_status"
    is "$(status)" "$2" "$1: the failure shows"
    is "$(scores)" "$old" "$1: the last good scores stay"
    sql 'UPDATE gate SET closed = false'
    refit 2026-12-31
    is "$(scores) $(status)" "$new succeeded|2026-12-31|" "$1: the next refit succeeds"
    refit 2026-06-30
}

survives cancelled 'failed|2026-06-30|canceling statement due to user request' \
    sql "SELECT pg_cancel_backend(pid) $at_gate"
like "$(<"$SCRATCH/refit.err")" 'canceling statement' 'the caller gets the error too'
survives terminated 'interrupted|2026-06-30|' sql "SELECT pg_terminate_backend(pid) $at_gate"
is "$(<"$SCRATCH/reader.err")" '' 'the reader was never blocked or refused'
survives 'server stopped' 'interrupted|2026-06-30|' server_ctl main -m immediate restart

sql 'UPDATE gate SET closed = true'
PGOPTIONS='-c statement_timeout=2s' refit 2026-12-31 &>/dev/null || true
is "$(status)" 'failed|2026-06-30|canceling statement due to statement timeout' 'a timeout shows'

for isolation in 'read\ committed' serializable; do
    hold_refit 2026-12-31
    PGOPTIONS="-c default_transaction_isolation=$isolation" refit 2026-06-30 &
    second=$!
    await "SELECT count(*) = 1 FROM pg_locks WHERE NOT granted"
    release
    wait "$second"
    is "$(scores) $(status)" "$old succeeded|2026-06-30|" \
        "a second refit waits its turn under ${isolation/\\/}"
done

hold_refit 2026-12-31
sql_script -c 'BEGIN ISOLATION LEVEL REPEATABLE READ' -c "CALL btydti_refit('shop', '2026-06-30')" \
    -c COMMIT 2>"$SCRATCH/second.err" &
second=$!
await "SELECT count(*) = 1 FROM pg_locks WHERE NOT granted"
release
wait "$second" || true
like "$(<"$SCRATCH/second.err")" 'could not serialize' \
    'a transaction with an old snapshot is refused'

runs=$(sql 'SELECT count(*) FROM btydti_runs')
sql_script -c BEGIN -c "CALL btydti_refit('shop', '2026-03-31')" -c ROLLBACK
is "$(scores) $(sql 'SELECT count(*) FROM btydti_runs')" "$new $runs" \
    'a refit in a transaction block is undone with it'

touch "$SCRATCH/stop"
wait "$reader"
is "$(grep -v "psql failed" "$SCRATCH/seen" | sort -u)" "$(printf '%s\n' "$old" "$new" | sort)" \
    'the reader saw the whole old set and the whole new set, and nothing else'

sql_script -c "SELECT btydti_register('shop', 'orders', 'customer', 'ordered_at', 'amount',
                                      keep_runs => 2, replace => true)" -c 'TRUNCATE orders'
for _ in 1 2 3; do refit 2026-12-31 &>/dev/null || true; done
is "$(sql "SELECT status, error_code FROM btydti_runs ORDER BY run") $(scores)" \
    "$(printf '%s\n' 'succeeded|' 'failed|P0002' "failed|P0002 $new")" \
    'an emptied source keeps the scores, and their run outlives the failures'

done_testing
