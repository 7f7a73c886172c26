# shellcheck shell=bash
# An upgraded catalogue equals a fresh one, from each release tagged vX.Y.Z and from a rehearsal.
source test/system.sh

server_start main
scripts=$STAGE$("$PG_CONFIG" --sharedir)/extension
current=$(sql "SELECT default_version FROM pg_available_extensions WHERE name = 'conjhmm'")

# catalogue_after SQL: pg_dump describes the extension's objects once they are cut loose from it.
catalogue_after() {
    dropdb --if-exists trial 2>/dev/null
    createdb trial
    sql_script -d trial -c "$1" -c "DELETE FROM pg_init_privs WHERE privtype = 'e'" -c "
        DELETE FROM pg_depend WHERE deptype = 'e'
        AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'conjhmm')"
    pg_dump --schema-only trial | grep -vE '^\\(un)?restrict'
    sql "SELECT oid::regprocedure::text, provolatile FROM pg_proc
         WHERE prokind = 'a' AND pronamespace = 'public'::regnamespace ORDER BY 1" -d trial
}

upgraded_from() {
    catalogue_after "CREATE EXTENSION conjhmm VERSION '$1'; ALTER EXTENSION conjhmm UPDATE"
}

fresh=$(catalogue_after 'CREATE EXTENSION conjhmm')

for tag in $(git tag --list 'v[0-9]*'); do
    git ls-tree --name-only "$tag" sql/ | grep '\.sql$' |
        xargs -I{} git show "$tag:{}" >"$scripts/conjhmm--from_$tag.sql"
    : >"$scripts/conjhmm--from_$tag--${tag#v}.sql"
    is "$(upgraded_from "from_$tag")" "$fresh" "an upgrade from $tag"
done

# Each pair is how an imagined earlier version differed, and the script that would upgrade it.
while IFS='|' read -r difference upgrade; do
    { cat "$scripts/conjhmm--$current.sql" && echo "$difference;"; } >"$scripts/conjhmm--from_0.sql"
    : >"$scripts/conjhmm--from_0--$current.sql"
    isnt "$(upgraded_from from_0)" "$fresh" "an upgrade that forgets this is caught: $upgrade"
    echo "$upgrade;" >"$scripts/conjhmm--from_0--$current.sql"
    is "$(upgraded_from from_0)" "$fresh" 'and one that does it passes'
done <<'SQL'
ALTER FUNCTION btydti_periods STABLE|ALTER FUNCTION btydti_periods IMMUTABLE
ALTER TYPE btydti_refit_run ADD ATTRIBUTE old text|ALTER TYPE btydti_refit_run DROP ATTRIBUTE old
REVOKE SELECT ON btydti_status FROM PUBLIC|GRANT SELECT ON btydti_status TO PUBLIC
CREATE TYPE old AS ()|DROP TYPE old
SQL

# Users' pipelines follow a change of their row type.
echo 'ALTER TYPE btydti_refit_run ADD ATTRIBUTE new text CASCADE;' \
    >"$scripts/conjhmm--$current--from_next.sql"
sql_script -c 'CREATE EXTENSION conjhmm' -f test/stored/values.sql \
    -c 'ALTER EXTENSION conjhmm UPDATE TO from_next' -c "CALL btydti_refit('shop')"
is "$(sql 'SELECT count(*), count(new) FROM shop_refit_runs')" '3|0' \
    'an upgrade reaches stored runs'

is "$(sed -n 's/.*"version": "\(.*\)",\?$/\1/p' META.json | head -n 2 | uniq)" "$current" \
    'META.json names this version'
like "$(head -n 1 debian/changelog)" "\\($current\\)" 'so does the Debian package'

done_testing
