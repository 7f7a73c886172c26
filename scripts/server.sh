# shellcheck shell=bash
# Throw-away PostgreSQL servers that hold the extension as just built. Source this from the
# checkout's root. Nothing is installed on the machine, and all is removed when the shell exits.

PG_CONFIG=${PG_CONFIG:-pg_config}
SCRATCH=$(mktemp -d -t conjhmm.XXXXXX)
# conda's server cannot be moved, so with-postgres gives us a whole installation to write in.
if [[ -n ${INSTALL_IN_PLACE:-} ]]; then STAGE=; else STAGE=$SCRATCH/stage; fi
SERVER_BIN=$STAGE$("$PG_CONFIG" --bindir)

# PostgreSQL refuses to run as root.
as_server_user() {
    if ((EUID == 0)); then
        (cd / && setpriv --reuid postgres --regid postgres --clear-groups "$@")
    else
        "$@"
    fi
}

# A server finds its libraries and scripts relative to its own binary, so a copy of the binaries
# among links to the rest is a private installation.
stage_installation() {
    local directory
    mkdir -p "$SERVER_BIN"
    cp -s "$("$PG_CONFIG" --bindir)"/* "$SERVER_BIN"
    cp -L --remove-destination "$("$PG_CONFIG" --bindir)"/{postgres,initdb,pg_ctl,pg_upgrade} \
        "$SERVER_BIN"
    for directory in $("$PG_CONFIG" --pkglibdir --sharedir); do
        mkdir -p "$STAGE$directory"
        cp -rs "$directory/." "$STAGE$directory"
    done
    find "$STAGE" -type l -name 'conjhmm*' -delete
}

# server_ctl NAME ARGUMENT...: pg_ctl for that server.
server_ctl() {
    as_server_user "$SERVER_BIN/pg_ctl" -s -D "$SCRATCH/$1" -l "$SCRATCH/$1.log" \
        ${VALGRIND:+-p "$SCRATCH/valgrind-postgres"} "${@:2}"
}

# The server's own code makes reports too, so only those that pass through ours fail a run.
write_valgrind_wrapper() {
    printf '#!/bin/sh\nexec valgrind -q --leak-check=no --fullpath-after= %q "$@"\n' \
        "$SERVER_BIN/postgres" >"$SCRATCH/valgrind-postgres"
    chmod +x "$SCRATCH/valgrind-postgres"
}

# server_start NAME [SETTING=VALUE]...: its socket is in $SCRATCH/NAME, which only its owner can
# enter. TCP is off unless a setting turns it on, and then needs a password.
server_start() {
    as_server_user "$SERVER_BIN/initdb" -D "$SCRATCH/$1" -U postgres --no-sync -E UTF8 \
        --locale=C --auth-local=trust --auth-host=scram-sha-256 >/dev/null
    printf '%s\n' "listen_addresses=''" "unix_socket_directories='$SCRATCH/$1'" fsync=off \
        timezone=UTC "${@:2}" >>"$SCRATCH/$1/postgresql.conf"
    server_ctl "$1" start
}

remove_servers() {
    local status=$? pid_file
    for pid_file in "$SCRATCH"/*/postmaster.pid; do
        [[ ! -f $pid_file ]] || server_ctl "$(basename "${pid_file%/*}")" -m immediate stop || true
    done
    if grep -sh -C5 -E 'terminated by signal|runtime error:|^==[0-9]+== .*src/(pg|math)/' \
        "$SCRATCH"/*.log >&2; then
        status=1
    fi
    rm -rf "$SCRATCH"
    exit "$status"
}

trap remove_servers EXIT
[[ -z $STAGE ]] || stage_installation
make -s --no-print-directory install DESTDIR="$STAGE" >/dev/null
[[ -z ${VALGRIND:-} ]] || write_valgrind_wrapper
((EUID != 0)) || chown -hR postgres "$SCRATCH"

# No connection setting of the caller's may lead a client to a real server.
unset PGHOSTADDR PGPORT PGSERVICE PGOPTIONS PGPASSWORD
export PGHOST=$SCRATCH/main PGUSER=postgres PGDATABASE=postgres
PATH=$("$PG_CONFIG" --bindir):$PATH
