# shellcheck shell=bash
# Orders hash-partitioned over two shard servers, which listen on loopback only.
source test/system.sh

free_port() {
    perl -MIO::Socket::INET -e 'print IO::Socket::INET->new(LocalAddr => "127.0.0.1")->sockport'
}

server_start main
password=$(sql 'SELECT gen_random_uuid()')
sql_script <<'SQL'
CREATE EXTENSION conjhmm;
CREATE EXTENSION postgres_fdw;
\i examples/shop.sql
ALTER TABLE orders ADD instant timestamptz;
UPDATE orders SET instant = ordered_at + customer % 24 * interval '1 hour';
CREATE SCHEMA sharded;
CREATE TABLE sharded.orders (LIKE orders) PARTITION BY HASH (customer);
ALTER DATABASE postgres SET enable_partitionwise_aggregate = on;
SQL

for shard in 0 1; do
    port=$(free_port)
    server_start "shard$shard" listen_addresses="'127.0.0.1'" port="$port" log_statement=all
    sql_script -h "$SCRATCH/shard$shard" -p "$port" <<SQL
CREATE EXTENSION conjhmm;
ALTER ROLE postgres PASSWORD '$password';
CREATE TABLE orders (customer integer, ordered_at date, amount numeric(10, 2), instant timestamptz);
SQL
    sql_script <<SQL
CREATE SERVER shard$shard FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
    host '127.0.0.1', port '$port', dbname 'postgres', extensions 'conjhmm',
    async_capable 'true', use_remote_estimate 'true', fetch_size '10000', batch_size '1000');
CREATE USER MAPPING FOR postgres SERVER shard$shard OPTIONS (password '$password');
CREATE FOREIGN TABLE sharded.orders$shard PARTITION OF sharded.orders
FOR VALUES WITH (MODULUS 2, REMAINDER $shard)
SERVER shard$shard OPTIONS (schema_name 'public', table_name 'orders');
SQL
    shards+=("-h $SCRATCH/shard$shard -p $port")
done
sql 'INSERT INTO sharded.orders TABLE orders'
for shard in "${shards[@]}"; do
    read -ra connection <<<"$shard"
    sql ANALYZE "${connection[@]}"
done
sql 'ANALYZE sharded.orders'

on_shards() { PGOPTIONS='-c search_path=sharded,public' sql "$1"; }

# runs_on COUNT FUNCTION QUERY: that many shards' remote SQL has the function.
runs_on() {
    is "$(on_shards "EXPLAIN (VERBOSE) $3" | grep -c "Remote SQL.*public\.$2(")" "$1" \
        "$2 is sent to $1 shards"
    is "$(on_shards "$3" | sort)" "$(sql "$3" | sort)" "and gives one server's results"
}

history="btydti_history(ordered_at, date '2026-12-31')"
histories="(SELECT customer, $history AS history FROM orders GROUP BY customer) histories"
runs_on 2 btydti_history "SELECT * FROM $histories"
runs_on 2 btydti_fit "SELECT customer, btydti_fit($history) FROM orders GROUP BY customer"
runs_on 2 btydti_fit "SELECT customer, btydti_fit($history, btydti_options(prior => 'flat'))
                      FROM orders GROUP BY customer"
runs_on 2 beta_binomial_posterior \
    'SELECT customer, beta_binomial_posterior(amount > 40) FROM orders GROUP BY customer'
runs_on 2 btydti_history "SELECT (btydti_fit_pooled(history)).p FROM $histories"
runs_on 2 btydti_history "SELECT btydti_fit_population(history) FROM $histories"

# A shard would cut days in UTC.
PGTZ=Asia/Tokyo runs_on 0 btydti_history \
    "SELECT customer, btydti_history(instant, date '2026-12-31') FROM orders GROUP BY customer"

for schema in public sharded; do
    sql_script -c "SELECT btydti_register('$schema', '$schema.orders',
                                          'customer', 'ordered_at', 'amount')" \
        -c "CALL btydti_refit('$schema', date '2026-12-31')"
done
is "$(sql 'SELECT bool_and(abs(one.clv / many.clv - 1) < 1e-6 IS TRUE)
           FROM public_scores one FULL JOIN sharded_scores many USING (customer)')" t \
    "a refit over the shards gives one server's scores"
like "$(grep -h 'DECLARE' -A1 "$SCRATCH/shard0.log" | tail -n 1)" 'btydti_history.*FILTER' \
    'from histories made on the shards'

done_testing
