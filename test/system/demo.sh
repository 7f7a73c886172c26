# shellcheck shell=bash
# The demo runs to its end and draws its charts.
source test/system.sh

server_start main
sql 'CREATE EXTENSION conjhmm'
rm -rf build/demo
output=$(examples/demo 2>&1)

like "$output" 'per_customer' 'it prints a backtest'
is "$(sql 'SELECT count(*) > 200 FROM win_back')" t 'it finds customers to win back'
is "$(grep -ci warning <<<"$output")" 0 'nothing warns'
for chart in tracking calibration timeline; do
    is "$(head -c 4 "build/demo/$chart.png" | tail -c 3)" PNG "it draws $chart"
done
done_testing
