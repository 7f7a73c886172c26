# shellcheck shell=bash
# Each stated limit on size: input at it is answered, and one past it is refused, under caps on
# memory and time. The caps suit a busy machine.
source test/system.sh

ulimit -d $((1500 * 1024))
server_start main statement_timeout=60s max_parallel_workers_per_gather=0
sql_script -c 'CREATE EXTENSION conjhmm' -f - <<'SQL'
CREATE FUNCTION series(n bigint) RETURNS SETOF integer
BEGIN ATOMIC SELECT generate_series(1, n::integer); END;
CREATE FUNCTION ones(n bigint) RETURNS integer[] RETURN array_fill(1, ARRAY[n::integer]);
CREATE FUNCTION silent(n bigint) RETURNS btydti_history RETURN (n || ':{}')::btydti_history;
CREATE FUNCTION model(p float8 DEFAULT 0.1) RETURNS btydti_model RETURN btydti_model(1, p, 0, 0, 0);
CREATE FUNCTION unfitted(states integer, symbols integer DEFAULT NULL) RETURNS hmm_options
RETURN hmm_options(states, max_iterations => 0, restarts => 1, symbols => symbols);
CREATE FUNCTION hmm(states integer) RETURNS hmm_model RETURN hmm_fit(ARRAY[1], unfitted(states));
CREATE TABLE orders AS SELECT 1 AS customer, date '2000-01-01' + 9 * n AS day FROM series(9) n;
CREATE FUNCTION peak_megabytes() RETURNS integer
RETURN substring(pg_read_file('/proc/self/status') FROM 'VmHWM:\s*(\d+)')::integer / 1024;
SQL

outcome() { psql -XqAt -v VERBOSITY=sqlstate -c "SELECT count(r) > 0 FROM (SELECT $1) _ (r)" 2>&1; }

# N is the limit. Where the answer at it would take gigabytes of disk, only the refusal is tried.
while read -r sides limit code call; do
    [[ $sides == past ]] || is "$(outcome "${call//N/$limit}")" t "${call//N/$limit}"
    is "$(outcome "${call//N/$((limit + 1))}")" "ERROR:  $code" "one past $limit in $call"
done <<'LIMITS'
both 1000000000 54000 btydti_fit(btydti_history(5, 1, N))
both 10000000 54000 btydti_fit(btydti_history(true, n)) from series(N) n
both 1000000000000000000 22023 btydti_history(true, N)
both 250000 54000 btydti_fit_pooled(silent(n), btydti_options(max_iterations => 1)) from series(N) n
both 1000000000 22023 btydti_score(model(), silent(9), N)
both 4096 54000 btydti_purchase_interval(model(1), silent(0), N)
both 2000000 54000 btydti_decode(model(), silent(N))
past 1000000000 22023 btydti_simulate(model(), 1, N, 1)
past 1000 54000 btydti_simulate(model(), N, 1000000, 1)
both 10000 22023 btydti_backtest_tracking('orders', 'customer', 'day', '2000-03-01', '2040-01-01', points => N)
both 100000 54000 dirichlet_categorical_posterior(n) from series(N) n
both 100000 54000 prob_best(beta_dist(100 + n % 97, 2000 + n)) over () from series(N) n
both 256 22023 hmm_fit(ARRAY[1, 2], unfitted(N))
both 65535 54000 hmm_fit(ARRAY[1, N], 2)
both 10000 54000 hmm_fit(ARRAY[1, 2], unfitted(100, N))
both 10000 22023 hmm_fit(ARRAY[1, 2], hmm_options(2, restarts => N))
both 100000000 54000 hmm_log_likelihood(hmm(2), ones(N))
both 100 54000 hmm_fit_pooled(a, unfitted(2)) from ones(1000000) a, series(N)
both 20000000 54000 hmm_fit_pooled(ARRAY[1], 1) from series(N)
both 6250000 54000 array_length(hmm_state_probabilities(hmm(16), ones(N * once)), 1) from series(1) once
past 100000000 22023 hmm_simulate(hmm(2), N, 1)
LIMITS

# grows_under MEGABYTES QUERY
grows_under() {
    local growth
    growth=$(sql 'SELECT peak_megabytes() AS before INTO TEMP baseline' \
        -c "SELECT (SELECT $2) IS NULL" -c 'SELECT peak_megabytes() - before FROM baseline' |
        tail -n 1)
    report "$([[ $growth =~ ^[0-9]+$ ]] && ((growth < $1)); echo $?)" "$2 in $1 MB" "$growth MB"
}

# An argument of 40 MB and the stated 165. Keeping alpha for 16 states would take 1,280.
for states in 3 16; do
    grows_under 205 "hmm_fit(ones(10000000), hmm_options(initial => hmm($states), max_iterations => 1))"
done
grows_under 205 'hmm_viterbi(hmm(16), ones(10000000))'
grows_under 20 'gamma_gamma_prior(n % 97, n) FROM series(3000000) n'

done_testing
