-- case: Filters and outer joins
CREATE TABLE l (k INT, v INT);
CREATE TABLE r (k INT, w INT);
INSERT INTO l VALUES (1, 10), (2, 20), (3, NULL), (NULL, 40);
INSERT INTO r VALUES (2, 5), (3, NULL), (4, 7), (NULL, 8);
SELECT l.k, w FROM l LEFT JOIN r ON l.k = r.k AND v = 20 ORDER BY 1; -- => NULL|NULL;1|NULL;2|5;3|NULL
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE w IS NULL ORDER BY 1; -- => NULL;1;3
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE coalesce(w, 0) = 0 AND l.k > 1; -- => 3
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE w <=> NULL AND v > 0 ORDER BY 1; -- => NULL;1
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE w > 0 OR v = 10 ORDER BY 1; -- => 1;2
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE NOT (w > 9 AND v > 30) ORDER BY 1; -- => 1;2
SELECT l.k, r.k FROM l FULL JOIN r ON l.k = r.k WHERE w > 4 ORDER BY w; -- => 2|2;NULL|4;NULL|NULL
SELECT count(*), count(l.k), count(r.k) FROM l FULL JOIN r ON l.k = r.k AND r.k = 2; -- => 7|3|3
SELECT count(*), count(w) FROM l FULL JOIN r ON false; -- => 8|3
SELECT v, w FROM l JOIN r ON l.k <=> r.k WHERE l.k IS NULL; -- => 40|8
SELECT k FROM l WHERE k < 3 AND k NOT IN (SELECT k FROM r); -- => empty
SELECT k FROM l WHERE k > 0 AND k NOT IN (SELECT k FROM r WHERE k > 0); -- => 1
SELECT count(*) FROM l WHERE k NOT IN (SELECT k FROM r WHERE false); -- => 4
SELECT l.k FROM l LEFT JOIN (SELECT k, 1 AS one FROM r) d ON l.k = d.k WHERE one IS NULL ORDER BY 1; -- => NULL;1
SELECT count(*) FROM l LEFT JOIN (SELECT DISTINCT k % 2 AS odd, w FROM r) d ON l.k = odd + 1; -- => 5

-- case: Keys of different types
CREATE TABLE whole (n BIGINT);
CREATE TABLE fine (d DECIMAL(38,30));
INSERT INTO whole VALUES (1), (2), (9000000000000000000), (NULL);
INSERT INTO fine VALUES (1), (1.5), (NULL);
SELECT n FROM whole JOIN fine ON n = d; -- => 1
SELECT n FROM whole JOIN fine ON n <=> d ORDER BY 1; -- => NULL;1
SELECT n FROM whole JOIN fine ON n = d WHERE d < 1.2; -- => 1

-- case: Text is parsed only where it is meant as a number
CREATE TABLE kinds (id INT, name VARCHAR);
CREATE TABLE facts (kind INT, body VARCHAR);
INSERT INTO kinds VALUES (1, 'number'), (2, 'word');
INSERT INTO facts VALUES (1, '7'), (1, '1'), (2, 'seven');
SELECT body FROM facts JOIN kinds ON kind = id AND name = 'number' WHERE CAST(body AS INT) > 3; -- => 7
SELECT body FROM facts, kinds WHERE kind = id AND name = 'number' AND CAST(body AS INT) > 3; -- => 7
SELECT body, name FROM facts LEFT JOIN kinds ON kind = 1 AND CAST(body AS INT) = id ORDER BY 1; -- => 1|number;7|NULL;seven|NULL
SELECT sum(CAST(body AS INT)) FROM facts JOIN kinds ON kind = id AND name = 'number'; -- => 8
SELECT body FROM facts JOIN kinds ON kind = id WHERE CAST(body AS INT) > 3; -- => error INVALID_VALUE

-- case: Aggregation below joins, unions and grouping sets
CREATE TABLE sale (item INT, n BIGINT, tag VARCHAR);
CREATE TABLE item (id INT, kind VARCHAR);
INSERT INTO sale SELECT nullif(i % 4, 0), i, 'x' || (i % 3) FROM generate_series(1, 4000) s (i);
INSERT INTO item VALUES (1, 'a'), (2, 'a'), (2, 'b'), (9, 'c'), (NULL, 'd');
SELECT kind, count(*), sum(n), min(tag) FROM sale JOIN item ON item = id GROUP BY 1 ORDER BY 1; -- => a|2000|3999000|x0;b|1000|2000000|x0
SELECT kind, count(*), count(n), max(n) FROM item LEFT JOIN sale ON item = id GROUP BY 1 ORDER BY 1; -- => a|2000|2000|3998;b|1000|1000|3998;c|1|0|NULL;d|1|0|NULL
SELECT kind, count(coalesce(n, 0)) FROM item LEFT JOIN sale ON item = id GROUP BY 1 ORDER BY 1; -- => a|2000;b|1000;c|1;d|1
SELECT kind, count(*) FILTER (WHERE n <= 8) FROM sale FULL JOIN item ON item = id GROUP BY 1 ORDER BY 1; -- => NULL|4;a|4;b|2;c|0;d|0
SELECT count(*), sum(n) FROM sale JOIN item ON item = id AND kind = 'c'; -- => 0|NULL
SELECT count(*), min(n), any_value(n) > 0 FROM (SELECT n FROM sale WHERE tag = 'none' UNION ALL SELECT id FROM item WHERE id > 1) d; -- => 3|2|true
SELECT item, tag, count(*), sum(n) FROM sale WHERE item = 1 GROUP BY ROLLUP (item, tag) ORDER BY 1, 2; -- => NULL|NULL|1000|1999000;1|NULL|1000|1999000;1|x0|333|666333;1|x1|334|667666;1|x2|333|665001
SELECT item, count(*) FROM sale GROUP BY ROLLUP (item) HAVING item IS NULL ORDER BY 2; -- => NULL|1000;NULL|4000
SELECT item, sum(item) FROM sale GROUP BY ROLLUP (item) ORDER BY 2 DESC LIMIT 2; -- => NULL|6000;3|3000
SELECT (SELECT tag FROM sale WHERE n = id) FROM item ORDER BY id; -- => NULL;x1;x2;x2;x0

-- case: Only a whole sum has to fit
CREATE TABLE entry (account INT, amount BIGINT);
CREATE TABLE account (id INT, owner VARCHAR);
INSERT INTO entry SELECT i % 3, (i % 3 - 1) * 4000000000000000000 FROM generate_series(1, 3000) s (i);
INSERT INTO account VALUES (0, 'ann'), (1, 'bo'), (2, 'ann');
SELECT owner, sum(amount) FROM entry JOIN account ON account = id GROUP BY 1 ORDER BY 1; -- => ann|0;bo|0
SELECT id, sum(amount) FROM entry JOIN account ON account = id GROUP BY 1; -- => error NUMERIC_OVERFLOW

-- case: Limits, windows and shared tables
CREATE TABLE t (g INT, n INT);
INSERT INTO t SELECT i % 3, i FROM generate_series(1, 12) s (i);
SELECT n FROM (SELECT n FROM t ORDER BY n LIMIT 3, 5) d LIMIT 3, 9; -- => 7;8
SELECT a.n, b.n FROM t a LEFT JOIN t b ON a.g = b.g AND b.n > 6 ORDER BY a.n, b.n LIMIT 1, 2; -- => 1|10;2|8
SELECT a.n FROM t a LEFT JOIN t b ON a.g = b.g AND b.n > 6 ORDER BY a.n LIMIT 1, 2; -- => 1;2
SELECT n FROM t UNION ALL SELECT n * 2 FROM t ORDER BY 1 DESC LIMIT 5, 3; -- => 14;12;12
SELECT a.n FROM (SELECT n FROM t ORDER BY n LIMIT 2) a JOIN t b ON a.n = b.n AND b.g = 0; -- => empty
SELECT r FROM (SELECT n, rank() OVER (PARTITION BY g ORDER BY n) r FROM t) d WHERE n = 8; -- => 3
SELECT n FROM t QUALIFY rank() OVER (ORDER BY g) <= 2 ORDER BY 1; -- => 3;6;9;12
WITH w AS (SELECT g, max(n) m FROM t GROUP BY g) SELECT a.m, b.m FROM w a, w b WHERE a.g = 1 AND b.m = 12; -- => 10|12
CREATE VIEW totals AS SELECT g, sum(n) AS s FROM t GROUP BY g;
SELECT g FROM totals WHERE s = (SELECT max(s) FROM totals); -- => 0

-- case: Parts of nested columns
CREATE TABLE n (p STRUCT<x INT, q STRUCT<y VARCHAR, l ARRAY<INT>>>);
INSERT INTO n VALUES (row(1, row('a', [1, 2]))), (row(2, NULL)), (NULL);
SELECT p.x, p.q.y, cardinality(p.q.l) FROM n ORDER BY 1; -- => NULL|NULL|NULL;1|a|2;2|NULL|NULL
SELECT count(*) FROM n WHERE p.x > 0 AND p.q IS NULL; -- => 1

-- case: Keys that depend on others, and shifted sums
CREATE TABLE t (a SMALLINT, b INT, x DOUBLE);
INSERT INTO t VALUES (1, 10, 0e0), (1, 20, -0e0), (2, NULL, 1), (NULL, 5, 1);
SELECT a - 1, 'c', a, coalesce(a, 9), count(*) FROM t GROUP BY 1, 2, 3, 4 ORDER BY a; -- => NULL|c|NULL|9|1;0|c|1|1|2;1|c|2|2|1
SELECT a + b, count(*) FROM t WHERE a = 1 GROUP BY a, a + b ORDER BY 1; -- => 11|1;21|1
SELECT 'c' AS k, count(*) FROM t WHERE b > 99 GROUP BY k; -- => empty
SELECT sum(b + 1), sum(b - 2), sum(a + 3), max(a) FROM t; -- => 38|29|13|2
SELECT a, sum(b + 1), sum(b + 2) FROM t GROUP BY a ORDER BY a; -- => NULL|6|7;1|32|34;2|NULL|NULL
SELECT sum(b + 1), sum(b + 2) FROM t WHERE b > 99; -- => NULL|NULL

-- case: The first groups by a key
CREATE TABLE t (k INT, j INT, n INT);
INSERT INTO t SELECT nullif(pmod(i * 7, 50), 49), i % 2, 1 FROM generate_series(1, 200) s (i);
SELECT k, sum(n) FROM t GROUP BY k ORDER BY k LIMIT 3; -- => NULL|4;0|4;1|4
SELECT k, sum(n) FROM t GROUP BY k ORDER BY k DESC LIMIT 1, 2; -- => 47|4;46|4
SELECT j, k, count(*) FROM t GROUP BY j, k ORDER BY j DESC, k DESC LIMIT 2; -- => 1|47|4;1|45|4
SELECT k FROM t GROUP BY k HAVING max(j) = 1 AND k > 20 ORDER BY k LIMIT 2; -- => 21;23
SELECT DISTINCT k FROM t WHERE j + n = 1 ORDER BY k LIMIT 2; -- => 0;2
