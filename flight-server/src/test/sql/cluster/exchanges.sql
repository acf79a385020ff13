-- case: Tablets that only other nodes have
CREATE TABLE t (k BIGINT, v BIGINT) DISTRIBUTED BY HASH(k) BUCKETS 12 PROPERTIES ('replication_num' = '1');
INSERT INTO t SELECT n, n % 7 FROM generate_series(1, 300000) AS s(n);
SELECT count(*), sum(k), count(DISTINCT v), avg(v) > 2.9 FROM t; -- => 300000|45000150000|7|true
SELECT k, v FROM t WHERE k IN (1, 2, 3, 4, 5, 6, 7, 8) ORDER BY k DESC LIMIT 2 OFFSET 1; -- => 7|0;6|6
SELECT count(*) FROM (SELECT k FROM t LIMIT 250000) AS u; -- => 250000
SELECT count(*) FROM (SELECT k, row_number() OVER () AS r FROM (SELECT k FROM t ORDER BY k LIMIT 299999) AS u) AS w WHERE k = r; -- => 299999
SELECT count(*) FROM t AS a JOIN t AS b ON a.k = b.v; -- => 257143
SELECT count(*) FROM t AS a JOIN (SELECT k FROM t WHERE v > 7) AS b ON a.v = b.k; -- => 0
DELETE FROM t WHERE v = 0;
SELECT count(*), min(v) FROM t; -- => 257143|1
SELECT sum(CAST(CASE WHEN k = 299999 + v - v + 1 THEN 'x' ELSE '1' END AS INT)) FROM t; -- => error INVALID_VALUE

-- case: Long strings cross in several messages
CREATE TABLE t (k BIGINT, s VARCHAR) DISTRIBUTED BY HASH(k) BUCKETS 6;
INSERT INTO t SELECT n, repeat(CAST(n % 1000 AS VARCHAR), 2000) FROM generate_series(1, 6000) AS s(n);
SET distribution_threshold = 0, join_distribution = 'shuffle';
SELECT count(*), sum(length(a.s)) FROM t AS a JOIN t AS b ON a.s = b.s AND a.k + 1000 = b.k; -- => 5000|28900000

-- case: The settings check their values
SET join_distribution = 'nearby'; -- => error INVALID_VALUE: auto, colocated, broadcast
SET distribution_threshold = -1; -- => error INVALID_VALUE: a number of rows
