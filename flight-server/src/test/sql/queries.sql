-- case: Grouping, aliases and ordinals
CREATE TABLE sales (region VARCHAR, item INT, amount DECIMAL(8,2)) DISTRIBUTED BY HASH (item) BUCKETS 3;
INSERT INTO sales VALUES ('north', 1, 10), ('north', 2, 2.5), ('south', 1, 4), (NULL, 3, NULL);
INSERT INTO sales VALUES ('south', 1, 4), (NULL, NULL, 1);
SELECT region, count(*), count(amount), sum(amount) FROM sales GROUP BY region ORDER BY 1; -- => NULL|2|1|1.00;north|2|2|12.50;south|2|2|8.00
SELECT upper(region) AS r, max(item) FROM sales GROUP BY r ORDER BY r DESC; -- => SOUTH|1;NORTH|2;NULL|3
SELECT item % 2 + 10, count(1) FROM sales GROUP BY item % 2 ORDER BY count(*) DESC, 1 NULLS LAST; -- => 11|4;10|1;NULL|1
SELECT region, sum(amount) AS amount FROM sales GROUP BY 1 HAVING amount > 8; -- => north|12.50
SELECT sum(item) AS item FROM sales GROUP BY item HAVING item = 1; -- => 3
SELECT region FROM sales GROUP BY region HAVING region <> 'north' AND count(*) = 2; -- => south
SELECT -item AS item FROM sales WHERE item > 1 ORDER BY item; -- => -3;-2
SELECT item + 1 AS next FROM sales HAVING next > 3; -- => 4
SELECT count(DISTINCT item), count(DISTINCT region, item), sum(DISTINCT amount), count(region, amount) FROM sales; -- => 3|3|17.50|4
SELECT avg(item), avg(amount), sum(CAST(item AS BIGINT)), any_value(1) FROM sales; -- => 1.6|4.30000000|8|1
SELECT count(*), count(item), min(region), sum(item) FROM sales WHERE item > 99; -- => 0|0|NULL|NULL
SELECT count(*), max(item) FROM sales WHERE false; -- => 0|NULL
SELECT count(*), count(NULL), min(NULL), sum(NULL), count(DISTINCT 1) FROM sales; -- => 6|0|NULL|NULL|1
SELECT 'all' AS k, count(*) FROM sales WHERE item > 99 GROUP BY k; -- => empty
SELECT 1 FROM sales HAVING count(*) > 6; -- => empty
SELECT DISTINCT region, item FROM sales ORDER BY item DESC, region LIMIT 3; -- => NULL|3;north|2;north|1
SELECT region, item FROM sales GROUP BY region; -- => error INVALID_STATEMENT: Column item is neither grouped nor aggregated
SELECT item FROM sales ORDER BY count(*); -- => error INVALID_STATEMENT: neither grouped nor aggregated
SELECT count(*) AS n FROM sales GROUP BY n; -- => error INVALID_STATEMENT: cannot be used in GROUP BY
SELECT 1 FROM sales WHERE sum(item) > 1; -- => error INVALID_STATEMENT: sum cannot be used in WHERE
SELECT sum(count(*)) FROM sales; -- => error INVALID_STATEMENT: in another aggregate
SELECT sum(region) FROM sales; -- => error TYPE_MISMATCH
SELECT item FROM sales ORDER BY 2; -- => error INVALID_STATEMENT: There is no column number 2
SELECT DISTINCT region FROM sales ORDER BY item; -- => error INVALID_STATEMENT: only by what it selects
SELECT item AS x, region AS x FROM sales ORDER BY x; -- => error INVALID_STATEMENT: Several columns are named x

-- case: Derived tables and limits
CREATE TABLE t (n INT, s VARCHAR) DISTRIBUTED BY HASH (n) BUCKETS 2 ORDER BY (n);
INSERT INTO t VALUES (1, '10'), (2, 'x'), (3, '30'), (4, NULL), (NULL, '50');
SELECT n FROM t ORDER BY n LIMIT 1, 2; -- => 1;2
SELECT n FROM t ORDER BY n DESC OFFSET 3; -- => 1;NULL
SELECT s FROM t ORDER BY -n LIMIT 9223372036854775807 OFFSET 4; -- => 10
SELECT n FROM t LIMIT 0; -- => empty
SELECT count(*) FROM (SELECT * FROM t LIMIT 3) d; -- => 3
SELECT count(*) FROM (SELECT s FROM t ORDER BY n LIMIT 9 OFFSET 1) d; -- => 4
SELECT count(*) FROM (SELECT max(n) FROM t) d; -- => 1
SELECT n FROM (SELECT n FROM t ORDER BY n DESC LIMIT 2) d WHERE n < 4; -- => 3
SELECT n FROM (SELECT n FROM t ORDER BY n DESC LIMIT 3) d ORDER BY n DESC LIMIT 3 OFFSET 2; -- => 2
(SELECT n FROM t ORDER BY n DESC LIMIT 2) ORDER BY n; -- => 3;4
SELECT d.* FROM (SELECT n + 1, s FROM t) AS d (m, text) WHERE d.m = 3; -- => 3|x
SELECT c FROM (SELECT count(*) AS c FROM t) d WHERE c > 5; -- => empty
SELECT v FROM (SELECT CAST(s AS INT) AS v FROM t WHERE s <> 'x') d WHERE v > 20; -- => 30;50
SELECT s FROM t GROUP BY s HAVING min(n) <> 2 AND CAST(s AS INT) > 20; -- => 30
SELECT count(*) FROM (SELECT random() AS r FROM t) d WHERE r <> r; -- => 0
SELECT t.n FROM t AS u; -- => error NOT_FOUND: There is no column t.n
SELECT n FROM (SELECT n, n FROM t) d; -- => error INVALID_STATEMENT: Several columns
SELECT * FROM t AS u (a); -- => error INVALID_STATEMENT: u has 2 columns, but is given 1 names

-- case: Conditions that become a scan's domains
CREATE TABLE t (n SMALLINT, s VARCHAR, d DATE, INDEX i (s)) ORDER BY (n) PROPERTIES ('bloom_filter_columns' = 'n');
INSERT INTO t VALUES (-32768, 'ab', '2026-01-01'), (0, 'abc', '2026-01-02'), (32767, 'b', NULL), (NULL, NULL, '2026-02-01');
SELECT n FROM t WHERE n <> 0; -- => -32768;32767
SELECT n FROM t WHERE NOT (n > 0 OR n IS NULL); -- => -32768;0
SELECT n FROM t WHERE n NOT IN (0, NULL); -- => empty
SELECT n FROM t WHERE n = 0 AND n = 1; -- => empty
SELECT n FROM t WHERE n <> 0.5 AND n < 40000; -- => -32768;0;32767
SELECT n FROM t WHERE CAST(n AS BIGINT) >= '32767'; -- => 32767
SELECT n FROM t WHERE n > -1e0; -- => 0;32767
SELECT n FROM t WHERE s LIKE 'ab%' AND s NOT LIKE 'abc%'; -- => -32768
SELECT n FROM t WHERE s LIKE 'a%c' OR n > 0; -- => 0;32767
SELECT n FROM t WHERE d > '2026-01-01 00:00:01'; -- => 0;NULL
SELECT n FROM t WHERE d = '2026-01-01 10:00:00'; -- => empty
SELECT n FROM t WHERE d = '2026-13-01'; -- => error INVALID_VALUE: '2026-13-01'

-- case: Series
SELECT * FROM generate_series(1, 3); -- => 1;2;3
SELECT generate_series FROM TABLE(generate_series(10, 1, -4)); -- => 10;6;2
SELECT count(*) FROM generate_series(2, 1); -- => 0
SELECT count(*) FROM generate_series(1, NULL); -- => 0
SELECT * FROM generate_series(-9223372036854775808, 9223372036854775807, 9223372036854775807); -- => -9223372036854775808;-1;9223372036854775806
SELECT * FROM generate_series(1, 9000000000000) LIMIT 2 OFFSET 100000; -- => 100001;100002
SELECT * FROM generate_series(1, 2, 0); -- => error INVALID_VALUE: cannot be 0
SELECT * FROM generate_series(1.5, 2); -- => error TYPE_MISMATCH
SELECT * FROM generate_serie(1, 2); -- => error NOT_FOUND: did you mean generate_series?

-- case: Files
SELECT item, sum(price) FROM FILES('data/prices.csv') GROUP BY item; -- => tea|5.75;jam, red|4.00
SELECT count(*) FROM FILES("path" = "data/*.csv", "format" = "csv"); -- => 3
CREATE TABLE prices ORDER BY (day) AS SELECT * FROM FILES('data/prices.csv');
SELECT max(day) FROM prices; -- => 2026-01-03
SELECT * FROM FILES("format" = "csv"); -- => error INVALID_STATEMENT: FILES needs a path
SELECT * FROM FILES('data/absent.csv'); -- => error NOT_FOUND

-- case: Mistakes
CREATE TABLE t (amount INT);
SELEC 1; -- => error SYNTAX_ERROR: line 1, column 1: unexpected SELEC
SELECT 1 +; -- => error SYNTAX_ERROR: expected an expression
SELECT amount FORM t; -- => error SYNTAX_ERROR: column 20: unexpected t
SELECT 1,
FROM t; -- => error SYNTAX_ERROR: line 2, column 1: unexpected FROM
SELECT 'open; -- => error SYNTAX_ERROR: column 8: this ' is never closed
SELECT 1x; -- => error SYNTAX_ERROR: unexpected 1x
SELECT 1; SELECT 2; -- => error SYNTAX_ERROR: one statement at a time
CREATE TABLE order (a INT); -- => error SYNTAX_ERROR: a reserved word needs backticks
SELECT amout FROM t; -- => error NOT_FOUND: There is no column amout; did you mean amount? (line 1, column 8)
SELECT lenght('a'); -- => error NOT_FOUND: did you mean length?
SELECT *; -- => error INVALID_STATEMENT: needs a FROM
SELECT sum(*) FROM t; -- => error SYNTAX_ERROR: only count takes *
SELECT 1 FROM t WHERE amount = 1 || amount = 2; -- => error TYPE_MISMATCH: write OR
SELECT 1 FROM t WHERE (amount = 1) || (amount = 2); -- => error TYPE_MISMATCH: write OR
SELECT 1 FROM t WHERE 'yes'; -- => error TYPE_MISMATCH: must be BOOLEAN
SELECT INTERVAL 1 DAY; -- => error INVALID_STATEMENT
SELECT DEFAULT; -- => error INVALID_STATEMENT
SELECT ?; -- => error INVALID_STATEMENT: takes 1 parameters, but was given 0
EXPLAIN DROP TABLE t; -- => error INVALID_STATEMENT: no plan
EXPLAIN ANALYZE INSERT INTO t VALUES (1); -- => error NOT_SUPPORTED

-- case: SQL that Sheaf lacks is named
CREATE TABLE t (a INT);
BEGIN; -- => error NOT_SUPPORTED: BEGIN
CREATE TRIGGER v BEFORE INSERT ON t; -- => error NOT_SUPPORTED: CREATE TRIGGER
ALTER SYSTEM ADD BACKEND 'x'; -- => error NOT_SUPPORTED: ALTER
