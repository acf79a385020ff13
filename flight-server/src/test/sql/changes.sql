-- case: UPDATE
CREATE TABLE t (k INT PRIMARY KEY, a INT NOT NULL DEFAULT 0, b VARCHAR(3));
CREATE TABLE s (k INT, a INT);
INSERT INTO t VALUES (1, 1, 'x'), (2, 2, 'y'), (3, 3, NULL);
INSERT INTO s VALUES (1, 100), (2, 200), (2, 201);
UPDATE t SET a = a + 10, b = CAST(a AS VARCHAR) WHERE b IS NOT NULL;
SELECT * FROM t; -- => 1|11|1;2|12|2;3|3|NULL
UPDATE t AS x SET x.a = (SELECT max(a) FROM s WHERE s.k = x.k) WHERE k IN (SELECT k FROM s);
SELECT a FROM t; -- => 100;201;3
UPDATE t SET a = s.a + 1 FROM s WHERE s.k = t.k; -- => error INVALID_VALUE: several rows
UPDATE t SET a = s.a + 1 FROM s WHERE s.k = t.k AND s.a < 201;
WITH low AS (SELECT min(a) AS a FROM t) UPDATE t SET a = DEFAULT WHERE a = (SELECT a FROM low);
SELECT a FROM t; -- => 101;201;0
UPDATE t SET b = 'long'; -- => error INVALID_VALUE
UPDATE t SET a = NULL WHERE k = 3; -- => error INVALID_VALUE
UPDATE t SET k = 9; -- => error INVALID_STATEMENT: part of the key
UPDATE t SET a = 1, a = 2; -- => error INVALID_STATEMENT: twice
UPDATE t SET c = 1; -- => error NOT_FOUND
UPDATE t SET a = sum(a); -- => error INVALID_STATEMENT
UPDATE t SET a = 5 WHERE false;
SELECT * FROM t; -- => 1|101|1;2|201|2;3|0|NULL

-- case: A Duplicate table, whose rows may move
CREATE TABLE t (day DATE, n INT) PARTITION BY date_trunc('day', day) DISTRIBUTED BY HASH (n) BUCKETS 2;
INSERT INTO t VALUES ('2026-01-01', 1), ('2026-01-01', 1), ('2026-01-02', 2);
UPDATE t SET day = day + INTERVAL 1 DAY, n = n * 10;
SELECT * FROM t; -- => 2026-01-02|10;2026-01-02|10;2026-01-03|20
DELETE FROM t PARTITION (p20260102) WHERE n > 0;
INSERT INTO t VALUES ('2026-01-02', 10);
SELECT count(*), sum(n), min(day) FROM t; -- => 2|30|2026-01-02
DELETE FROM t PARTITION p20260103;
SELECT * FROM t; -- => 2026-01-02|10

-- case: DELETE
CREATE TABLE t (k INT, v VARCHAR, INDEX by_v (v));
CREATE TABLE s (k INT);
INSERT INTO t SELECT n, if(n % 2 = 0, 'even', 'odd') FROM generate_series(1, 10) AS s (n);
INSERT INTO t VALUES (NULL, NULL);
INSERT INTO s VALUES (1), (1), (2), (NULL);
DELETE FROM t USING s WHERE s.k = t.k;
DELETE FROM t WHERE k NOT IN (SELECT k FROM s);
SELECT count(*), count(k), min(k), max(k) FROM t; -- => 9|8|3|10
SELECT count(*) FROM t WHERE v = 'even'; -- => 4
DELETE FROM t AS x WHERE EXISTS (SELECT 1 FROM t WHERE t.k = x.k + 7) OR k > (SELECT avg(k) + 3 FROM t);
SELECT k FROM t ORDER BY k DESC LIMIT 2; -- => 9;8
SELECT k FROM t WHERE k IS NOT NULL ORDER BY k LIMIT 1; -- => 4
DELETE FROM t WHERE CAST(v AS INT) = 1; -- => error INVALID_VALUE
SELECT count(*) FROM t; -- => 7
DELETE FROM t;
SELECT count(*), max(k) FROM t; -- => 0|NULL

-- case: MERGE
CREATE TABLE t (k INT PRIMARY KEY, n INT, note VARCHAR DEFAULT 'new');
CREATE TABLE s (k INT, n INT);
INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b'), (3, 3, 'c'), (4, 4, 'd');
INSERT INTO s VALUES (1, 10), (2, 0), (3, NULL), (5, 50), (6, -1);
MERGE INTO t USING s ON t.k = s.k
WHEN MATCHED AND s.n = 0 THEN DELETE
WHEN MATCHED AND s.n > 0 THEN UPDATE SET n = t.n + s.n, note = (SELECT max(note) FROM t)
WHEN NOT MATCHED AND s.n > 0 THEN INSERT (k, n) VALUES (k, n)
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET note = 'alone';
SELECT * FROM t; -- => 1|11|d;3|3|c;4|4|alone;5|50|new
MERGE INTO t AS x USING (SELECT 4 AS k, 40 AS n, 'p' AS note UNION ALL SELECT 7, 70, 'q') AS y ON x.k = y.k
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM t WHERE k > 3; -- => 4|40|p;5|50|new;7|70|q
MERGE INTO t USING (VALUES (1), (1)) AS s (k) ON t.k = s.k WHEN MATCHED THEN UPDATE SET n = 0; -- => error INVALID_VALUE: several rows
MERGE INTO t USING (VALUES (1, 'x'), (3, '33')) AS s (k, text) ON t.k = s.k
WHEN MATCHED AND s.k = 3 THEN UPDATE SET n = text WHEN MATCHED THEN UPDATE SET note = text;
MERGE INTO t USING s ON t.k = s.k WHEN NOT MATCHED BY SOURCE THEN DELETE;
SELECT * FROM t; -- => 1|11|x;3|33|c;5|50|new
MERGE INTO t USING s ON t.k = s.k WHEN MATCHED THEN INSERT *; -- => error SYNTAX_ERROR
MERGE INTO t USING s ON t.k = s.k WHEN NOT MATCHED THEN INSERT VALUES (1); -- => error INVALID_STATEMENT: 3 values

-- case: OVERWRITE and TRUNCATE
CREATE TABLE t (p INT, k INT, v INT) PRIMARY KEY (p, k) PARTITION BY (p);
INSERT INTO t VALUES (1, 1, 1), (1, 2, 2), (2, 1, 3), (3, 1, 4);
INSERT OVERWRITE t PARTITION (p1) VALUES (1, 2, 20), (1, 2, 21);
SELECT * FROM t; -- => 1|2|21;2|1|3;3|1|4
INSERT OVERWRITE t PARTITION (p1) VALUES (2, 2, 2); -- => error INVALID_VALUE: partition p2
INSERT INTO t PARTITION (p1) VALUES (9, 2, 2); -- => error INVALID_VALUE: partition p9
INSERT OVERWRITE TABLE t PARTITION (*) VALUES (2, 5, 5), (4, 6, 6);
SELECT * FROM t; -- => 1|2|21;2|5|5;3|1|4;4|6|6
TRUNCATE TABLE t PARTITION (p3);
INSERT OVERWRITE t SELECT p, k, v + 1 FROM t WHERE p < 4;
SELECT * FROM t; -- => 1|2|22;2|5|6
INSERT OVERWRITE t SELECT 1, 1, 'x'; -- => error INVALID_VALUE
INSERT OVERWRITE t (p, k) VALUES (1, 2);
SELECT * FROM t; -- => 1|2|NULL
INSERT OVERWRITE t SELECT * FROM t WHERE false;
SELECT count(*) FROM t; -- => 0

-- case: New keywords are still names
CREATE TABLE data (label INT, `update` INT, merge INT, of INT, tablet INT, keys INT, after INT, matched INT);
INSERT INTO data (label, update) VALUES (1, 2);
UPDATE data SET merge = truncate(2.5, 0);
SELECT label, update, merge FROM data AS column; -- => 1|2|2
