-- A history has one spelling in bytes, so bytea's comparisons and hashes serve.

DO $$
DECLARE
    comparison record;
BEGIN
    FOR comparison IN
        SELECT * FROM (VALUES
            ('eq', '=', '=', '<>', 'eq', ', HASHES, MERGES', 'same span and same purchases'),
            ('ne', '<>', '<>', '=', 'neq', '', 'another span or other purchases'),
            ('lt', '<', '>', '>=', 'scalarlt', '', 'before, in an arbitrary fixed order'),
            ('le', '<=', '>=', '>', 'scalarle', '', 'not after, in an arbitrary fixed order'),
            ('gt', '>', '<', '<=', 'scalargt', '', 'after, in an arbitrary fixed order'),
            ('ge', '>=', '<=', '<', 'scalarge', '', 'not before, in an arbitrary fixed order')
        ) AS comparisons (name, symbol, commutator, negator, estimator, joins, meaning)
    LOOP
        EXECUTE pg_catalog.format($sql$
            CREATE FUNCTION @extschema@._btydti_history_%1$s(
                @extschema@.btydti_history, @extschema@.btydti_history) RETURNS boolean
                AS 'bytea%1$s' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
            COMMENT ON FUNCTION @extschema@._btydti_history_%1$s IS 'the %2$s operator';
            CREATE OPERATOR @extschema@.%2$s (
                LEFTARG = @extschema@.btydti_history, RIGHTARG = @extschema@.btydti_history,
                FUNCTION = @extschema@._btydti_history_%1$s, COMMUTATOR = %3$s, NEGATOR = %4$s,
                RESTRICT = %5$ssel, JOIN = %5$sjoinsel %6$s);
            COMMENT ON OPERATOR @extschema@.%2$s (
                @extschema@.btydti_history, @extschema@.btydti_history) IS %7$L;
            $sql$, comparison.name, comparison.symbol, comparison.commutator, comparison.negator,
            comparison.estimator, comparison.joins, comparison.meaning);
    END LOOP;
END
$$;

CREATE FUNCTION _btydti_history_cmp(btydti_history, btydti_history) RETURNS integer
    AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_cmp IS 'B-tree comparison';

CREATE FUNCTION _btydti_history_hash(btydti_history) RETURNS integer
    AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_hash IS 'hash';

CREATE FUNCTION _btydti_history_hash_extended(btydti_history, bigint) RETURNS bigint
    AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_hash_extended IS 'seeded hash';

CREATE OPERATOR CLASS btydti_history_ops DEFAULT FOR TYPE btydti_history USING btree AS
    OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
    FUNCTION 1 _btydti_history_cmp;
COMMENT ON OPERATOR CLASS btydti_history_ops USING btree IS 'sorts histories';
COMMENT ON OPERATOR FAMILY btydti_history_ops USING btree IS 'sorts histories';

CREATE OPERATOR CLASS btydti_history_ops DEFAULT FOR TYPE btydti_history USING hash AS
    OPERATOR 1 =, FUNCTION 1 _btydti_history_hash, FUNCTION 2 _btydti_history_hash_extended;
COMMENT ON OPERATOR CLASS btydti_history_ops USING hash IS 'hashes histories';
COMMENT ON OPERATOR FAMILY btydti_history_ops USING hash IS 'hashes histories';
