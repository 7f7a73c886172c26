# shellcheck shell=bash
# What the whole-server scenarios share: throw-away servers, and assertions that report in TAP.
# Source this from the checkout's root, and end with done_testing.
set -euo pipefail
source scripts/server.sh

tests_run=0

# No two failures print alike, so that they cannot pass as equal results.
sql() {
    psql -XqAt -v ON_ERROR_STOP=1 -c "$1" "${@:2}" || { echo "# psql failed, $SRANDOM" && false; }
}
sql_script() { psql -XqAt -v ON_ERROR_STOP=1 "$@" >/dev/null; }

# report STATUS NAME DIAGNOSIS
report() {
    tests_run=$((tests_run + 1))
    if (($1 == 0)); then
        echo "ok $tests_run - $2"
    else
        echo "not ok $tests_run - $2"
        echo "# ${3//$'\n'/$'\n# '}" >&2
    fi
}

# is GOT WANTED NAME
is() {
    report "$([[ $1 == "$2" ]]; echo $?)" "$3" "$(diff <(echo "$1") <(echo "$2") | head -n 20)"
}

# isnt GOT UNWANTED NAME
isnt() { report "$([[ $1 != "$2" ]]; echo $?)" "$3" "got: $1"; }

# like GOT REGEX NAME
like() { report "$([[ $1 =~ $2 ]]; echo $?)" "$3" "got: $1"; }

# await QUERY: returns once the query gives true, and ends the test if it never does.
await() {
    local deadline=$((SECONDS + 150))
    until [[ $(sql "$1") == t ]]; do
        ((SECONDS < deadline)) || { echo "Bail out! Never true: $1" && exit 1; }
        sleep 0.05
    done
}

skip_all() { echo "1..0 # SKIP $1" && exit; }
done_testing() { echo "1..$tests_run"; }
