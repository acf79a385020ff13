-- case: Every type holds its extremes and NULL
CREATE TABLE t (a BOOLEAN, b TINYINT, c SMALLINT, d INTEGER, e BIGINT, f REAL, g DOUBLE PRECISION, h NUMERIC(38,2), i CHAR(2), j TEXT, k BLOB, l DATE, m TIMESTAMP, n TIMESTAMPTZ, o TIME);
INSERT INTO t VALUES (false, -128, -32768, -2147483648, -9223372036854775808, -0.5, '-Infinity', -999999999999999999999999999999999999.99, '', '', x'', '0000-01-01', '0000-01-01 00:00:00', '1970-01-01 01:00:00+01:00', '00:00:00');
INSERT INTO t VALUES (true, 127, 32767, 2147483647, 9223372036854775807, 0.1, 'NaN', 999999999999999999999999999999999999.99, '日本', 'a\tb', x'00FF', '9999-12-31', '9999-12-31 23:59:59.999999', '2026-06-01 12:00:00', '23:59:59.999999');
INSERT INTO t (a) VALUES (NULL);
SELECT a, b, c, d, e FROM t ORDER BY a; -- => NULL|NULL|NULL|NULL|NULL;false|-128|-32768|-2147483648|-9223372036854775808;true|127|32767|2147483647|9223372036854775807
SELECT min(f), max(f), min(g), max(g), sum(h) FROM t; -- => -0.5|0.1|-Infinity|NaN|0.00
SELECT max(i), length(max(i)), length(max(j)), max(k), count(k) FROM t; -- => 日本|6|3|00FF|2
SELECT min(l), max(m), max(o) FROM t; -- => 0000-01-01|9999-12-31 23:59:59.999999|23:59:59.999999
SELECT b FROM t WHERE n = '1970-01-01 00:00:00' AND h < 0 AND k = x''; -- => -128
SELECT b FROM t WHERE f = 0.1; -- => 127

-- case: Cells of different types in one column
CREATE TABLE t (d DECIMAL(6,2) NOT NULL, s VARCHAR);
INSERT INTO t VALUES (1, 1), (1.005, 1.50), ('-1.005', true), (2e0, NULL), (1 + 2, 'a' || 'b');
SELECT * FROM t; -- => 1.00|1;1.01|1.50;-1.01|1;2.00|NULL;3.00|ab
INSERT INTO t VALUES (1, 1), ('2', 2), (NULL, 3); -- => error INVALID_VALUE
SELECT * FROM (VALUES (1, NULL), (2.5, 'x'), (NULL, "y")) AS v (a, b); -- => 1.0|NULL;2.5|x;NULL|y
VALUES (2), (1) ORDER BY column_0; -- => 1;2

-- case: A failed statement changes nothing
CREATE TABLE t (id TINYINT NOT NULL, code VARCHAR(3), day DATE) PARTITION BY date_trunc('day', day);
INSERT INTO t VALUES (1, 'abc', '2026-01-01');
INSERT INTO t VALUES (2, 'ok', '2026-01-02'), (300, 'ok', '2026-01-02'); -- => error NUMERIC_OVERFLOW: 300
INSERT INTO t VALUES (2, 'ok', '2026-01-02'), (3, 'long', '2026-01-02'); -- => error INVALID_VALUE: 'long'
INSERT INTO t VALUES (2, 'ok', '2026-02-30'); -- => error INVALID_VALUE: day
INSERT INTO t VALUES (NULL, 'ok', '2026-01-02'); -- => error INVALID_VALUE: id
INSERT INTO t (code) VALUES ('ok'); -- => error INVALID_VALUE: Column id is NOT NULL and has no default
INSERT INTO t VALUES (2, 'ok'); -- => error INVALID_STATEMENT: should have 3 values, but has 2
INSERT INTO t SELECT 2, 'ok'; -- => error INVALID_STATEMENT: should have 3 columns
INSERT INTO t (id, cod) VALUES (2, 'ok'); -- => error NOT_FOUND: did you mean code?
INSERT INTO t (id, ID) VALUES (2, 2); -- => error INVALID_STATEMENT: given twice
INSERT INTO t (id, day) VALUES (2, true); -- => error TYPE_MISMATCH: day
INSERT INTO t SELECT if(n < 200000, 1, 999), 'ok', '2026-01-03' FROM generate_series(1, 200000) s (n); -- => error NUMERIC_OVERFLOW: 999
CREATE TABLE u AS SELECT CAST(n AS TINYINT) AS n FROM generate_series(1, 200) s (n); -- => error NUMERIC_OVERFLOW
SELECT * FROM t; -- => 1|abc|2026-01-01
SHOW TABLES; -- => t

-- case: Literals and operators
SELECT 1 + 2 * 3, (1 + 2) * 3, 7 / 2, 7 DIV 2, 7 MOD 4, 1 / 0, - -1, 1--1
; -- => 7|9|3.5|3|3|NULL|1|1
SELECT 127 + 1, 1.5 * 2, .5, 1., 1e2, 6 & 3, 6 | 3, 6 ^ 3, ~0, 1 << 4; -- => 128|3.0|0.5|1|100|2|7|5|-1|16
SELECT 9223372036854775807 + 1; -- => error NUMERIC_OVERFLOW
SELECT 'it''s', 'it\'s', 'a\\b', length('\n\0'), 'a' || 1 + 1; -- => it's|it's|a\b|2|a2
SELECT NOT 1 = 2, NULL = NULL, NULL <=> NULL, 1 IS DISTINCT FROM NULL, NULL IS NOT TRUE, 2 IS TRUE; -- => true|NULL|true|true|true|true
SELECT 2 BETWEEN 1 AND 3 AND false, 2 NOT IN (1, NULL), true OR false AND false; -- => false|NULL|true
SELECT 'a_c' LIKE 'a\_c', 'abc' LIKE 'a\_c', 'a%' LIKE 'a!%' ESCAPE '!', 'abc' NOT REGEXP '^b'; -- => true|false|true|true
SELECT CASE 2 WHEN 1 THEN 'one' WHEN 2 THEN 'two' END, CASE WHEN false THEN 1 END, if(1, 2, 3); -- => two|NULL|2
SELECT TRY_CAST('x' AS INT), CAST(2.5 AS SIGNED), CAST(12 AS CHAR), left('abc', 2); -- => NULL|3|12|ab
SELECT DATE '2026-01-31' + INTERVAL 1 MONTH = '2026-02-28', date(date_sub('2026-03-01', INTERVAL 1 DAY)); -- => true|2026-02-28
SELECT EXTRACT(YEAR FROM DATE '2026-01-31'), timestampdiff(DAY, '2026-01-01', '2026-02-01'); -- => 2026|31
SELECT current_date = date(now()), date_trunc('month', DATE '2026-01-31') = date_trunc(DATE '2026-01-02', 'month'); -- => true|true

-- case: Double quotes
CREATE TABLE "my ""t""" ("select" INT, `a``b` VARCHAR, end INT, "c:\" INT);
INSERT INTO "my ""t""" ("select", "a`b", end, `c:\`) VALUES (1, "text", 2, 3);
SELECT "select", "a`b", end, "c:\" FROM `my "t"`; -- => 1|text|2|3
SELECT 1 FROM `my "t"` WHERE `a``b` = "text"; -- => error NOT_FOUND: a string takes single quotes
SET sql_mode = '';
SELECT "select" FROM `my "t"` WHERE `a``b` = "text"; -- => select
