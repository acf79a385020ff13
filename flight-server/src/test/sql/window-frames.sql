-- case: Rankings
CREATE TABLE t (id INT, p VARCHAR, k INT);
INSERT INTO t VALUES (1, 'a', 5), (2, 'a', 5), (3, 'a', NULL), (4, 'a', 9), (5, 'b', 1);
INSERT INTO t VALUES (6, NULL, 2), (7, NULL, 2), (8, 'a', 7);
SELECT id, row_number() OVER (PARTITION BY p ORDER BY k, id), rank() OVER (PARTITION BY p ORDER BY k), dense_rank() OVER (PARTITION BY p ORDER BY k DESC) FROM t ORDER BY id;
-- => 1|2|2|3;2|3|2|3;3|1|1|4;4|5|5|1;5|1|1|1;6|1|1|1;7|2|1|1;8|4|4|2
SELECT id, CAST(100 * percent_rank() OVER w AS INT), CAST(100 * cume_dist() OVER w AS INT) FROM t WINDOW w AS (PARTITION BY p ORDER BY k NULLS LAST) ORDER BY id;
-- => 1|0|40;2|0|40;3|100|100;4|75|80;5|0|100;6|0|100;7|0|100;8|50|60
SELECT ntile(3) OVER w, ntile(9223372036854775807) OVER w, ntile(NULL) OVER w FROM t WINDOW w AS (ORDER BY id) ORDER BY id;
-- => 1|1|NULL;1|2|NULL;1|3|NULL;2|4|NULL;2|5|NULL;2|6|NULL;3|7|NULL;3|8|NULL
SELECT DISTINCT rank() OVER (), dense_rank() OVER (), count(*) OVER () FROM t; -- => 1|1|8
SELECT sum(n) FROM (SELECT row_number() OVER () AS n FROM t) AS numbered; -- => 36
SELECT row_number() OVER (ORDER BY id), sum(k) OVER () FROM t WHERE id > 99; -- => empty
SELECT row_number() OVER (), count(*) OVER (); -- => 1|1
SELECT p, rank() OVER (ORDER BY sum(k) DESC), sum(count(*)) OVER () FROM t GROUP BY p ORDER BY 2; -- => a|1|8;NULL|2|8;b|3|8
SELECT ntile(0) OVER () FROM t; -- => error INVALID_VALUE: ntile takes a number from 1 up, not 0
SELECT ntile('a') OVER () FROM t; -- => error TYPE_MISMATCH: it is called as ntile(BIGINT)
SELECT rank(k) OVER () FROM t; -- => error TYPE_MISMATCH

-- case: The first rows of each partition
CREATE TABLE t (id INT, p INT, k INT);
INSERT INTO t VALUES (1, 1, 5), (2, 1, 5), (3, 1, 6), (4, 1, 9), (5, 2, 1), (6, NULL, 2), (7, NULL, NULL), (8, 1, 6);
SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY p ORDER BY k, id) = 1 ORDER BY id; -- => 1;5;7
SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY p ORDER BY k, id) = 2 ORDER BY id; -- => 2;6
SELECT id FROM t QUALIFY rank() OVER (PARTITION BY p ORDER BY k) < 2 ORDER BY id; -- => 1;2;5;7
SELECT id FROM t QUALIFY dense_rank() OVER (PARTITION BY p ORDER BY k DESC) <= 2 ORDER BY id; -- => 3;4;5;6;7;8
SELECT id, n FROM (SELECT id, count(*) OVER w AS n, row_number() OVER w AS place FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)) AS ranked WHERE place <= 2 ORDER BY id;
-- => 1|8;2|7

-- case: Values of other rows
CREATE TABLE t (id INT, n INT, s VARCHAR);
INSERT INTO t VALUES (1, NULL, 'a string that is not inlined'), (2, 2, NULL), (3, NULL, 'c'), (4, 1, NULL), (5, -1, 'e');
SELECT lag(s) OVER w, lead(s, 2, 'end') OVER w, lag(id, 0) OVER w FROM t WINDOW w AS (ORDER BY id) ORDER BY id;
-- => NULL|c|1;a string that is not inlined|NULL|2;NULL|e|3;c|end|4;NULL|end|5
SELECT lag(id, n, -id) OVER (ORDER BY id) FROM t WHERE n IS NOT NULL ORDER BY id; -- => -2;2;-5
SELECT lag(id, n, 0) OVER w, lead(id, 9223372036854775807) OVER w FROM t WINDOW w AS (ORDER BY id) ORDER BY id; -- => NULL|NULL;0|NULL;NULL|NULL;3|NULL;0|NULL
SELECT lag(id, 1, 0.5) OVER (ORDER BY id) FROM t WHERE id < 3 ORDER BY id; -- => 0.5;1.0
SELECT lag(n IGNORE NULLS) OVER w, lead(n IGNORE NULLS) OVER w, first_value(n IGNORE NULLS) OVER w, last_value(n IGNORE NULLS) OVER w FROM t WINDOW w AS (ORDER BY id) ORDER BY id;
-- => NULL|2|NULL|NULL;NULL|1|2|2;2|1|2|2;2|-1|2|1;1|NULL|2|-1
SELECT first_value(id) OVER w, last_value(id) OVER w, nth_value(id, 2) OVER w FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 3 FOLLOWING) ORDER BY id;
-- => 3|4|4;4|5|5;5|5|NULL;NULL|NULL|NULL;NULL|NULL|NULL
SELECT nth_value(id, 0) OVER () FROM t; -- => error INVALID_VALUE: nth_value takes a number from 1 up

-- case: Frames of rows and of groups
CREATE TABLE t (id INT, k INT, v INT);
INSERT INTO t VALUES (1, 1, 1), (2, 1, 10), (3, 2, NULL), (4, 4, 100), (5, 4, 1), (6, NULL, 1000);
SELECT sum(v) OVER (ORDER BY k), sum(v) OVER (ORDER BY k, id ROWS UNBOUNDED PRECEDING), sum(v) OVER (ORDER BY k RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM t ORDER BY id;
-- => 1011|1001|112;1011|1011|112;1011|1011|101;1112|1111|101;1112|1112|101;1000|1000|1112
SELECT count(v) OVER w, min(v) OVER w FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING) ORDER BY id;
-- => 0|NULL;0|NULL;1|1;2|1;1|10;1|100
SELECT DISTINCT count(*) OVER w, sum(v) OVER w FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 PRECEDING);
-- => 0|NULL
SELECT sum(v) OVER (ORDER BY k GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM t ORDER BY id; -- => 1011;1011;112;101;101;1011
SELECT DISTINCT count(*) OVER (ORDER BY id ROWS BETWEEN 9223372036854775807 PRECEDING AND 9223372036854775807 FOLLOWING) FROM t; -- => 6
SELECT sum(v) FILTER (WHERE id <> 2) OVER (ORDER BY id ROWS 2 PRECEDING) FROM t ORDER BY id; -- => 1;1;1;100;101;1101
SELECT count(DISTINCT v) OVER (), sum(DISTINCT v) OVER (ORDER BY id), count(DISTINCT k) OVER (ORDER BY id ROWS 2 PRECEDING), sum(DISTINCT v) FILTER (WHERE id > 1) OVER (ORDER BY k) FROM t ORDER BY id;
-- => 4|1|1|1010;4|11|1|1010;4|11|2|1010;4|111|3|1111;4|111|2|1111;4|1111|1|1000
SELECT group_concat(CAST(id AS VARCHAR)) OVER (ORDER BY id ROWS 1 PRECEDING), CAST(2 * median(v) OVER (ORDER BY id) AS INT), max_by(id, v) OVER (ORDER BY id ROWS 1 PRECEDING) FROM t ORDER BY id;
-- => 1|2|1;1,2|11|2;2,3|11|2;3,4|20|4;4,5|11|4;5,6|20|6
SELECT sum(v) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW) FROM t; -- => error INVALID_STATEMENT: starts after it ends
SELECT sum(v) OVER (ORDER BY id ROWS -1 PRECEDING) FROM t; -- => error INVALID_STATEMENT: a number from 0 up, not -1
SELECT sum(v) OVER (ORDER BY id ROWS NULL PRECEDING) FROM t; -- => error INVALID_STATEMENT: a number from 0 up
SELECT sum(v) OVER (ORDER BY id ROWS 1.5 PRECEDING) FROM t; -- => error INVALID_STATEMENT: takes a whole number

-- case: Frames of a range of numbers
CREATE TABLE t (id INT, k BIGINT, m DECIMAL(6,2), x DOUBLE);
INSERT INTO t VALUES (1, 1, 1.00, 1), (2, 2, 1.25, 1.5), (3, 4, 1.50, CAST('NaN' AS DOUBLE)), (4, NULL, NULL, NULL);
INSERT INTO t VALUES (5, 9223372036854775807, 2.01, CAST('Infinity' AS DOUBLE)), (6, -9223372036854775807, NULL, CAST('NaN' AS DOUBLE));
SELECT sum(id) OVER (ORDER BY m RANGE 0.5 PRECEDING), sum(id) OVER (ORDER BY m DESC RANGE 0.5 PRECEDING) FROM t ORDER BY id;
-- => 1|6;3|5;6|3;10|10;5|5;10|10
SELECT sum(id) OVER (ORDER BY k RANGE BETWEEN 2 PRECEDING AND 2 FOLLOWING) FROM t ORDER BY id; -- => 3;6;5;4;5;6
SELECT sum(id) OVER (ORDER BY k RANGE BETWEEN 1.5 FOLLOWING AND 3.5 FOLLOWING) FROM t ORDER BY id; -- => 3;3;NULL;4;NULL;NULL
SELECT sum(id) OVER (ORDER BY x RANGE BETWEEN 0.5 PRECEDING AND 0.5 FOLLOWING) FROM t ORDER BY id; -- => 3;3;9;4;5;9
SELECT sum(id) OVER (ORDER BY k, id RANGE 1 PRECEDING) FROM t; -- => error INVALID_STATEMENT: exactly one expression
SELECT sum(id) OVER (ORDER BY k RANGE INTERVAL 1 DAY PRECEDING) FROM t; -- => error TYPE_MISMATCH: RANGE cannot measure INTERVAL 1 DAY PRECEDING

-- case: Frames of a range of times
CREATE TABLE t (id INT, moment DATETIME);
INSERT INTO t VALUES (1, '2026-02-28 12:00:00'), (2, '2026-03-30 23:00:00'), (4, '2026-03-31 01:00:00'), (8, '2026-04-01 01:00:00');
SELECT sum(id) OVER (ORDER BY moment RANGE INTERVAL 24 HOUR PRECEDING) FROM t ORDER BY id; -- => 1;2;6;12
SELECT sum(id) OVER (ORDER BY moment RANGE INTERVAL 1 MONTH PRECEDING) FROM t ORDER BY id; -- => 1;2;7;14
SELECT sum(id) OVER (ORDER BY CAST(moment AS DATE) DESC RANGE BETWEEN INTERVAL 36 HOUR FOLLOWING AND INTERVAL 1 YEAR FOLLOWING) FROM t ORDER BY id;
-- => NULL;1;1;3
SELECT sum(id) OVER (ORDER BY moment RANGE INTERVAL 99999 YEAR PRECEDING) FROM t ORDER BY id; -- => 1;3;7;15
SELECT sum(id) OVER (ORDER BY moment RANGE 1 PRECEDING) FROM t; -- => error TYPE_MISMATCH

-- case: A sliding sum forgets what has left its frame
CREATE TABLE t (id INT, x DOUBLE, n BIGINT);
INSERT INTO t VALUES (1, 1e300, 9223372036854775807), (2, CAST('NaN' AS DOUBLE), -5), (3, 0.25, 9223372036854775807), (4, 0.5, -7);
SELECT total FROM (SELECT id, sum(x) OVER (ORDER BY id ROWS 1 PRECEDING) AS total FROM t) AS sums WHERE id = 4; -- => 0.75
SELECT sum(n) OVER (ORDER BY id ROWS 1 PRECEDING) FROM t ORDER BY id; -- => 9223372036854775807;9223372036854775802;9223372036854775802;9223372036854775800
SELECT sum(n) OVER (ORDER BY id) FROM t; -- => error NUMERIC_OVERFLOW

-- case: Sorts and windows that spill
SET query_mem_limit = 1;
CREATE VIEW numbers AS SELECT n, n % 3 AS p, concat('a number as text: ', 100000 + n) AS s FROM TABLE(generate_series(1, 30000)) AS series (n);
SELECT s FROM numbers ORDER BY s DESC LIMIT 2 OFFSET 20000; -- => a number as text: 110000;a number as text: 109999
SELECT count(*) FROM (SELECT n, lag(n) OVER (PARTITION BY p ORDER BY s) AS earlier FROM numbers) AS pairs WHERE n - earlier = 3; -- => 29997
SELECT count(*) FROM (SELECT n, sum(n) OVER (ORDER BY n) AS total FROM numbers) AS sums WHERE 2 * total = n * (n + 1); -- => 30000
SELECT DISTINCT count(DISTINCT n % 1000) OVER (PARTITION BY p) FROM numbers; -- => 1000

-- case: Aggregates give over a frame what they give over the same rows joined to it
CREATE TABLE t AS SELECT n, n % 2 AS p, nullif(n * 37 % 101, 7) AS v, concat('a long enough text ', n * 13 % 50) AS s FROM generate_series(1, 700) AS series (n);
CREATE VIEW framed AS
  SELECT n, round(stddev_samp(v) OVER w, 6) AS deviation, round(corr(v, n) OVER w, 6) AS correlation, round(avg(v) OVER w, 6) AS mean,
    max_by(s, n * 31 % 701) OVER w AS best, bit_xor(v) OVER w AS bits, median(v) OVER w AS middle, approx_count_distinct(s) OVER w AS texts,
    bitmap_union_count(to_bitmap(v)) OVER w AS numbers, array_agg(v) OVER w AS list, count(DISTINCT s, v) OVER w AS pairs
  FROM t WINDOW w AS (PARTITION BY p ORDER BY n RANGE BETWEEN 600 PRECEDING AND 4 PRECEDING);
CREATE VIEW joined AS
  SELECT own.n, round(stddev_samp(t.v), 6), round(corr(t.v, t.n), 6), round(avg(t.v), 6),
    max_by(t.s, t.n * 31 % 701), bit_xor(t.v), median(t.v), approx_count_distinct(t.s),
    bitmap_union_count(to_bitmap(t.v)), array_agg(t.v ORDER BY t.n), count(DISTINCT t.s, t.v)
  FROM t AS own JOIN t ON t.p = own.p AND t.n BETWEEN own.n - 600 AND own.n - 4 GROUP BY own.n;
SELECT count(*) FROM (SELECT * FROM framed INTERSECT SELECT * FROM joined) AS same; -- => 696
SELECT mean, best, texts, list, pairs FROM framed WHERE n = 4; -- => NULL|NULL|0|NULL|0

-- case: Totals over whole partitions keep every row, with NULL as a key like any other
CREATE TABLE shares (k INT, v INT);
INSERT INTO shares VALUES (1, 1), (1, 1), (1, 3), (NULL, 5), (NULL, NULL), (2, NULL);
SELECT k, v, sum(v) OVER w, count(DISTINCT v) OVER w, count(*) OVER () FROM shares WINDOW w AS (PARTITION BY k); -- => 1|1|5|2|6;1|1|5|2|6;1|3|5|2|6;NULL|5|5|1|6;NULL|NULL|5|1|6;2|NULL|NULL|0|6
SELECT count(*) OVER (ROWS CURRENT ROW) FROM shares WHERE k = 1; -- => 1;1;1
SELECT count(*) OVER () FROM shares WHERE k > 5; -- => empty
