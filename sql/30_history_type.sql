-- Purchase histories: the type and its accessors.

CREATE TYPE btydti_history;

CREATE FUNCTION _btydti_history_in(cstring) RETURNS btydti_history
    AS 'MODULE_PATHNAME', 'btydti_history_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_in IS 'text input';

CREATE FUNCTION _btydti_history_out(btydti_history) RETURNS cstring
    AS 'MODULE_PATHNAME', 'btydti_history_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_out IS 'text output';

CREATE FUNCTION _btydti_history_recv(internal) RETURNS btydti_history
    AS 'MODULE_PATHNAME', 'btydti_history_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_recv IS 'binary input';

CREATE FUNCTION _btydti_history_send(btydti_history) RETURNS bytea
    AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_send IS 'binary output';

CREATE TYPE btydti_history (
    INPUT = _btydti_history_in, OUTPUT = _btydti_history_out,
    RECEIVE = _btydti_history_recv, SEND = _btydti_history_send, STORAGE = extended
);
COMMENT ON TYPE btydti_history IS 'a run of periods, and which of them had a purchase';

CREATE FUNCTION btydti_history(purchased boolean[]) RETURNS btydti_history
    AS 'MODULE_PATHNAME', 'btydti_history_of_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_history(purchased boolean[])
    IS 'a history with one period for each element';

CREATE FUNCTION btydti_periods(history btydti_history) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_periods IS 'the periods that a history covers';

CREATE FUNCTION btydti_purchases(history btydti_history) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_purchases IS 'the periods with a purchase';

CREATE FUNCTION btydti_silence(history btydti_history) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_silence IS 'the periods since the last purchase, or all if there was none';

CREATE FUNCTION btydti_first_day(history btydti_history) RETURNS date
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_first_day IS 'the first date covered; NULL without dates';

CREATE FUNCTION btydti_last_day(history btydti_history) RETURNS date
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_last_day IS 'the last date covered; NULL without dates';

CREATE FUNCTION btydti_purchase_days(history btydti_history) RETURNS date[]
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_purchase_days IS 'the dates with a purchase; NULL without dates';

CREATE FUNCTION btydti_first_period(history btydti_history) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_first_period IS 'the first integer period covered, or else 1';

CREATE FUNCTION btydti_last_period(history btydti_history) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_last_period IS 'the last integer period covered, or else the count';

CREATE FUNCTION btydti_purchase_periods(history btydti_history) RETURNS bigint[]
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_purchase_periods IS 'the numbers of the periods with a purchase';

