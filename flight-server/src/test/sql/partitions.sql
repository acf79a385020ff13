-- case: Partitions by day, with NULL and the ends of the calendar
CREATE TABLE t (at DATETIME, n INT) PARTITION BY date_trunc('day', at) DISTRIBUTED BY HASH (n) BUCKETS 2;
INSERT INTO t VALUES ('2026-03-01 00:00:00', 1), ('2026-02-28 23:59:59.999999', 2), (NULL, 3), ('1969-12-31 12:00:00', 4);
INSERT INTO t VALUES ('9999-12-31 23:59:59.999999', 5), ('0000-01-01 00:00:00', 6), (NULL, 7);
SELECT n FROM t WHERE at < '2026-03-01'; -- => 2;4;6
SELECT n FROM t WHERE at >= '2026-03-01'; -- => 1;5
SELECT n FROM t WHERE at IS NULL; -- => 3;7
SELECT n FROM t WHERE NOT (at <=> '2026-03-01') AND n < 4; -- => 2;3
SELECT n FROM t WHERE CAST(at AS DATE) = '1969-12-31'; -- => 4
SELECT n FROM t WHERE year(at) IN (0, 9999, 10000); -- => 5;6
SELECT n FROM t WHERE date_trunc('month', at) = '2026-02-15'; -- => empty
SELECT n FROM t WHERE at > '9999-12-31 23:59:59.999999'; -- => empty

-- case: Weeks and slices
CREATE TABLE weeks (d DATE) PARTITION BY date_trunc('week', d);
INSERT INTO weeks VALUES ('2026-01-04'), ('2026-01-05'), ('0000-01-01'), ('0000-01-03'), ('9999-12-31');
SELECT count(*) FROM weeks WHERE d BETWEEN '0000-01-01' AND '2026-01-04'; -- => 3
CREATE TABLE slices (at TIMESTAMPTZ) PARTITION BY time_slice(at, INTERVAL 6 HOUR);
SET time_zone = 'Asia/Tokyo';
INSERT INTO slices VALUES ('2026-01-01 08:59:59'), ('2026-01-01 09:00:00');
SELECT count(*) FROM slices WHERE at >= '2026-01-01 00:00:00+00:00'; -- => 1
SELECT count(*) FROM slices WHERE date(at) = '2026-01-01'; -- => 2

-- case: A partition for each value
CREATE TABLE t (city VARCHAR, open BOOLEAN, n INT) PARTITION BY (city, open);
INSERT INTO t VALUES ('oslo', true, 1), ('Oslo', true, 2), ('os lo', true, 3), ('', false, 4), (NULL, NULL, 5), ('NULL', NULL, 6);
INSERT INTO t VALUES ('oslo', true, 7), ('oslo', false, 8);
SELECT n FROM t WHERE city = 'oslo' AND open; -- => 1;7
SELECT n FROM t WHERE city IS NULL OR city = ''; -- => 4;5
SELECT n FROM t WHERE open IS NULL; -- => 5;6
SELECT n FROM t WHERE city LIKE 'os%'; -- => 1;3;7;8

-- case: Listed values
CREATE TABLE t (city VARCHAR, n INT) PARTITION BY LIST (city) (PARTITION north VALUES IN ("Oslo", "Turku"), PARTITION rest VALUES IN ('Rome', NULL));
INSERT INTO t VALUES ('Turku', 1), ('Rome', 2), (NULL, 3);
INSERT INTO t VALUES ('Oslo', 4), ('Paris', 5); -- => error INVALID_VALUE: No partition of table t holds the row with city = 'Paris'
SELECT n FROM t WHERE city <> 'Rome'; -- => 1
SELECT n FROM t WHERE city IS NULL; -- => 3
SELECT count(*) FROM t; -- => 3

-- case: Ranges with a gap
CREATE TABLE t (k INT) PARTITION BY RANGE (k) (PARTITION a VALUES [("0"), ("10")), PARTITION b VALUES LESS THAN (20), PARTITION c VALUES [(30), (MAXVALUE)));
INSERT INTO t VALUES (0), (9), (10), (19), (30), (2147483647);
INSERT INTO t VALUES (20); -- => error INVALID_VALUE: k = 20
INSERT INTO t VALUES (5), (-1); -- => error INVALID_VALUE: k = -1
INSERT INTO t VALUES (NULL); -- => error INVALID_VALUE: k = NULL
SELECT k FROM t WHERE k > 9 AND k <= 30; -- => 10;19;30
SELECT k FROM t WHERE k < 9.5; -- => 0;9
SELECT count(*) FROM t WHERE k < 99999999999999999999; -- => 6

-- case: Ranges over two columns
CREATE TABLE t (a INT, b INT) PARTITION BY RANGE (a, b) (PARTITION p VALUES LESS THAN (1, 5), PARTITION q VALUES LESS THAN (1, 9), PARTITION r VALUES LESS THAN (3), PARTITION s VALUES LESS THAN MAXVALUE);
INSERT INTO t VALUES (0, 99), (1, NULL), (1, 5), (1, 9), (2, 0), (3, NULL), (NULL, 7);
SELECT b FROM t WHERE a = 1; -- => NULL;5;9
SELECT a FROM t WHERE b IS NULL; -- => 1;3
SELECT a FROM t WHERE b > 6; -- => 0;1;NULL

-- case: Runs of ranges
CREATE TABLE days (d DATE) PARTITION BY RANGE (d) (START ("2026-01-31") END ("2026-04-15") EVERY (INTERVAL 1 MONTH));
INSERT INTO days VALUES ('2026-01-31'), ('2026-04-14');
INSERT INTO days VALUES ('2026-04-15'); -- => error INVALID_VALUE: d = '2026-04-15'
CREATE TABLE numbers (n BIGINT) PARTITION BY RANGE (n) (FROM (-10) TO (10) INTERVAL 5, PARTITION rest VALUES LESS THAN (MAXVALUE));
INSERT INTO numbers SELECT * FROM generate_series(-10, 12);
SELECT count(*) FROM numbers WHERE n BETWEEN -6 AND 10; -- => 17

-- case: Buckets
CREATE TABLE t (a BIGINT, b VARCHAR, c DOUBLE, d DECIMAL(30,2)) DISTRIBUTED BY HASH (a, b, c, d) BUCKETS 16;
INSERT INTO t VALUES (1, 'a string of more than twelve bytes', -0e0, 1.5), (NULL, NULL, NULL, NULL), (-70000, '', 'NaN', -9999999999999999999999.99);
SELECT count(*) FROM t WHERE a = 1 AND b = 'a string of more than twelve bytes' AND c = 0 AND d = 1.500; -- => 1
SELECT count(*) FROM t WHERE a IS NULL AND b IS NULL AND c IS NULL AND d IS NULL; -- => 1
SELECT count(*) FROM t WHERE a IN (1, -70000) AND b = '' AND c = CAST('NaN' AS DOUBLE) AND d = -9999999999999999999999.99; -- => 1

-- case: Partitions that are refused
CREATE TABLE t (k INT) PARTITION BY RANGE (k) (PARTITION a VALUES [(0), (10)), PARTITION b VALUES [(9), (20))); -- => error INVALID_STATEMENT: Partitions a and b overlap
CREATE TABLE t (k INT) PARTITION BY LIST (k) (PARTITION a VALUES IN (1), PARTITION b VALUES IN (2, 1)); -- => error INVALID_STATEMENT: overlap
CREATE TABLE t (k INT) PARTITION BY RANGE (k) (PARTITION a VALUES LESS THAN (5), PARTITION b VALUES LESS THAN (5)); -- => error INVALID_STATEMENT: Partition b is empty
CREATE TABLE t (k INT) PARTITION BY RANGE (k) (PARTITION a VALUES LESS THAN MAXVALUE, PARTITION b VALUES LESS THAN (5)); -- => error INVALID_STATEMENT: follow MAXVALUE
CREATE TABLE t (k INT) PARTITION BY RANGE (k) (PARTITION a VALUES LESS THAN (1), PARTITION A VALUES LESS THAN (5)); -- => error INVALID_STATEMENT: Two partitions are named A
CREATE TABLE t (k INT) PARTITION BY RANGE (k) (PARTITION a VALUES LESS THAN ("soon")); -- => error INVALID_VALUE: 'soon'
CREATE TABLE t (k INT) PARTITION BY RANGE (k) (PARTITION a VALUES IN (1)); -- => error INVALID_STATEMENT
CREATE TABLE t (k INT) PARTITION BY RANGE (k) (START (0) END (2000000000) EVERY (1)); -- => error LIMIT_EXCEEDED
CREATE TABLE t (k INT) PARTITION BY date_trunc('day', k); -- => error TYPE_MISMATCH
CREATE TABLE t (k DATE) PARTITION BY date_trunc('hour', k); -- => error INVALID_STATEMENT: cannot be partitioned by hour
CREATE TABLE t (k DOUBLE) PARTITION BY (k); -- => error INVALID_STATEMENT
CREATE TABLE t (k DATE) PARTITION BY year(k); -- => error NOT_SUPPORTED
SHOW TABLES; -- => empty
