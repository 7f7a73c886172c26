# shellcheck shell=bash
# Each long computation stops on statement_timeout. The bound suits a busy machine; the benchmark
# measures the real wait.
source test/system.sh

server_start main
sql_script -c 'CREATE EXTENSION conjhmm' -f test/long_computations.sql

while IFS='|' read -r name query; do
    like "$(PGOPTIONS='-c statement_timeout=300' timeout 2 psql -Xc "$query" 2>&1)" \
        'due to statement timeout' "$name"
done < <(sql 'SELECT name, query FROM long_computations WHERE lasting')

done_testing
