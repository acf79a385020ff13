-- case: A correlated subquery keeps its one group of no rows
CREATE TABLE o (k INT);
CREATE TABLE i (k INT);
INSERT INTO o VALUES (5);
INSERT INTO i VALUES (1);
SELECT k, v FROM o, LATERAL (SELECT DISTINCT max(i.k) AS v FROM i WHERE i.k = o.k) l; -- => 5|NULL
SELECT k, v FROM o, LATERAL (SELECT sum(i.k) AS v FROM i WHERE i.k > o.k ORDER BY v) l; -- => 5|NULL
SELECT v FROM o, LATERAL (SELECT min(i.k) AS v FROM i WHERE i.k = o.k UNION ALL SELECT k FROM i) l; -- => NULL;1
SELECT k FROM o, LATERAL (SELECT 1 FROM i WHERE i.k > o.k GROUP BY GROUPING SETS ((i.k), (), ())) l; -- => 5;5
SELECT k < ALL (SELECT DISTINCT max(i.k) FROM i WHERE i.k = o.k) FROM o; -- => NULL

-- case: Rows in IN are unknown only if no column differs
CREATE TABLE pairs (a INT, b INT);
INSERT INTO pairs VALUES (0, 0), (8, 5), (NULL, 0);
SELECT a, (a, b) IN (SELECT 8, NULL), (a, b) IN (SELECT 0, 1) FROM pairs; -- => 0|false|false;8|NULL|false;NULL|NULL|false
SELECT (sum(a) OVER (), b) IN (SELECT 0, 0) FROM pairs; -- => false;false;false

-- case: NOT IN of no rows is true
CREATE TABLE sought (k INT, v INT);
INSERT INTO sought VALUES (1, NULL);
SELECT n FROM generate_series(1, 2) s (n) WHERE n NOT IN (SELECT v FROM sought WHERE k = n GROUP BY v); -- => 2

-- case: A range that ends 0 before the row has its peers, and a default keeps its places
SELECT count(*) OVER (PARTITION BY v ORDER BY v RANGE BETWEEN UNBOUNDED PRECEDING AND 0 PRECEDING) FROM (VALUES (0.5), (0.5)) t (v); -- => 2;2
SELECT lag(v, 1, 0.004) OVER (ORDER BY v) FROM (VALUES (0.5)) t (v); -- => 0.004

-- case: The column of USING in an inner join is the left side's own
SELECT l.k FROM (SELECT 4 AS k) l JOIN (SELECT 4 AS k) r USING (k) GROUP BY ROLLUP (k, l.k); -- => 4;4;NULL
