#!/usr/bin/env bash
# Long HMM computations stop when told to, and a long sequence needs no memory for every state.
set -euo pipefail
source scripts/server.sh
server_start main
query() { psql -XqAt -v ON_ERROR_STOP=1 "$@"; }

query <<'SQL'
CREATE EXTENSION conjhmm;
CREATE TABLE models AS
SELECT states, hmm_fit(ARRAY[1, 2], hmm_options(states, max_iterations => 0)) AS model
FROM unnest('{3,16,256}'::int[]) AS states;
CREATE FUNCTION model(int) RETURNS hmm_model RETURN (SELECT model FROM models WHERE states = $1);
CREATE FUNCTION endless(states int, initial hmm_model DEFAULT NULL) RETURNS hmm_options
RETURN hmm_options(states, initial, max_iterations => 1000000000, tolerance => 0);
CREATE FUNCTION peak_megabytes() RETURNS int
RETURN substring(pg_read_file('/proc/self/status') FROM 'VmHWM:\s*(\d+)')::int / 1024;
SQL

tests=0
check() {
    if "${@:2}"; then echo "ok $((++tests)) - $1"; else echo "not ok $((++tests)) - $1"; fi
}

# Each of these would run for many seconds. The margin is for a busy machine.
stops() {
    local began=${EPOCHREALTIME/[.,]/} output
    output=$(query -c "SET statement_timeout = '300ms'" -c "SELECT $1" 2>&1) || true
    [[ $output == *'statement timeout'* ]] && ((${EPOCHREALTIME/[.,]/} - began < 1500000))
}
long="array_fill(1, '{2000000}') || 2"
while read -r call; do
    check "$call stops" stops "$call"
done <<SQL
hmm_fit($long, endless(3))
hmm_fit($long, endless(256))
hmm_fit_pooled(ARRAY[1 + i % 97, 1 + i % 101], endless(256)) FROM generate_series(1, 9000) AS i
hmm_fit($long, endless(3, btydti_model(1, 0.9, 0, 0.1, 0)::hmm_model))
hmm_log_likelihood(model(256), $long)
hmm_viterbi(model(256), $long)
hmm_next_symbol(model(256), $long)
count(*) FROM hmm_decode(model(256), $long)
count(*) FROM hmm_simulate(model(3), 100000000, 1)
SQL

# The argument and a result of 40 MB each, and the stated 125 MB. Keeping alpha would take 1,280.
stays_small() {
    local growth ten_million="array_fill(1, '{10000000}')"
    growth=$(query -c 'SELECT peak_megabytes() AS before INTO TEMP baseline' \
        -c "SELECT (${1/symbols/$ten_million}) IS NULL" \
        -c 'SELECT peak_megabytes() - before FROM baseline' | tail -n 1)
    echo "# grew by $growth MB"
    [[ $growth =~ ^[0-9]+$ ]] && ((growth < 205))
}
for call in 'hmm_fit(symbols, hmm_options(initial => model(3), max_iterations => 1))' \
    'hmm_fit(symbols, hmm_options(initial => model(16), max_iterations => 1))' \
    'hmm_viterbi(model(16), symbols)'; do
    check "$call stays small" stays_small "$call"
done
echo "1..$tests"
