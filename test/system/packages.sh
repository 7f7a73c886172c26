# shellcheck shell=bash
# The Debian package, and `make install` from a clone of the last commit, each run the README.
source test/system.sh
[[ -n $STAGE ]] || skip_all "this PostgreSQL is not the distribution's"
[[ -e .git ]] || skip_all 'this is not a git checkout'

server_start main
major=$(sql "SELECT current_setting('server_version_num')::integer / 10000")
checkout=$PWD
# What the make that runs us was told is not for a user's build.
unset MAKEFLAGS MAKELEVEL COPT

uninstall() {
    sql 'DROP EXTENSION IF EXISTS conjhmm' -d template1 2>/dev/null
    find "$STAGE" -name 'conjhmm*' -delete
    is "$(sql "SELECT name FROM pg_available_extensions WHERE name = 'conjhmm'")" '' \
        'nothing is installed'
}

runs_readme() {
    sql 'CREATE EXTENSION conjhmm' -d template1
    like "$("$checkout/test/run-page" README.md)" 'ok 1' "$1 runs the README's queries"
}

git clone -q "file://$checkout" "$SCRATCH/clone"
cd "$SCRATCH/clone"

uninstall
scripts/build-deb "$SCRATCH/deb" >"$SCRATCH/build.out" 2>&1 ||
    { cat "$SCRATCH/build.out" >&2 && exit 1; }
deb=$(echo "$SCRATCH/deb/postgresql-$major-conjhmm"_*.deb)
like "$(apt-get install --simulate --reinstall "$deb")" "Inst postgresql-$major-conjhmm" \
    "apt can meet the package's dependencies"
dpkg --extract "$deb" "$STAGE"
runs_readme 'the package'

uninstall
make -s -j"$(nproc)"
make -s install DESTDIR="$STAGE" >/dev/null
runs_readme 'a clone'

done_testing
