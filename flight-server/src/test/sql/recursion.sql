-- case: counting
WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 100000) SELECT count(*), sum(n), max(n) FROM c;
-- => 100000|5000050000|100000
WITH RECURSIVE c(n) AS (SELECT 1 WHERE false UNION ALL SELECT n + 1 FROM c) SELECT count(*) FROM c; -- => 0

-- case: the depth is limited
SET recursive_cte_max_depth = 4;
WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n < 4) SELECT count(*) FROM c; -- => 5
WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n < 5) SELECT count(*) FROM c;
-- => error LIMIT_EXCEEDED: recursive_cte_max_depth

-- case: walking a graph that has a cycle
CREATE TABLE edges (a INT, b INT, label VARCHAR);
INSERT INTO edges VALUES (1, 2, 'a label that is long'), (2, 3, NULL), (3, 1, 'x'), (3, 4, NULL), (2, 3, NULL), (8, 9, 'y');
WITH RECURSIVE r(n, label) AS (
  SELECT CAST(1 AS INT), CAST(NULL AS VARCHAR) UNION SELECT b, edges.label FROM r JOIN edges ON a = n)
SELECT * FROM r; -- => 1|NULL;2|a label that is long;3|NULL;1|x;4|NULL
WITH RECURSIVE r(n) AS (SELECT CAST(1 AS INT) UNION SELECT b FROM edges RIGHT JOIN r ON a = n)
SELECT * FROM r; -- => 1;2;3;4;NULL
WITH RECURSIVE r(n) AS (SELECT CAST(1 AS INT) UNION SELECT b FROM r JOIN edges ON a = n AND a > 100)
SELECT * FROM r; -- => 1
WITH RECURSIVE e AS (SELECT DISTINCT a, b FROM edges),
r(n, depth) AS (SELECT min(a), 0 FROM e UNION ALL SELECT b, depth + 1 FROM r JOIN e ON a = n WHERE depth < 4)
SELECT x.n, x.depth FROM r x JOIN r y ON x.n = y.n AND x.depth > y.depth; -- => 1|3;2|4

-- case: wide rounds, in memory and spilled
CREATE TABLE tree AS SELECT n AS id, n DIV 8 AS parent FROM generate_series(1, 60000) AS g(n);
WITH RECURSIVE r(id, depth) AS (SELECT CAST(0 AS BIGINT), 0 UNION ALL SELECT tree.id, depth + 1 FROM r JOIN tree ON parent = r.id)
SELECT count(*), sum(id), max(depth) FROM r; -- => 60001|1800030000|6
SET query_mem_limit = 1;
WITH RECURSIVE r(id, depth) AS (SELECT CAST(0 AS BIGINT), 0 UNION ALL SELECT tree.id, depth + 1 FROM r JOIN tree ON parent = r.id)
SELECT count(*), sum(id), max(depth) FROM r; -- => 60001|1800030000|6
WITH RECURSIVE r(id) AS (SELECT id FROM tree WHERE id > 30000 UNION SELECT id DIV 2 FROM r)
SELECT count(*), count(DISTINCT id) FROM r; -- => 60001|60001
WITH s AS (SELECT id, concat('a name that is long: ', id) AS name FROM tree)
SELECT count(*), sum(length(x.name)) FROM s x JOIN s y USING (name); -- => 60000|1548894

-- case: unions stream, and a limit stops them
SELECT * FROM (SELECT 0 AS n UNION ALL SELECT * FROM generate_series(1, 1000000000000) UNION ALL SELECT -1) u LIMIT 3;
-- => 0;1;2
SELECT count(*) FROM (
  (SELECT * FROM generate_series(1, 1000000000000) LIMIT 70000) UNION ALL (SELECT * FROM generate_series(1, 1000000000000) LIMIT 5 OFFSET 2)
  UNION ALL SELECT * FROM generate_series(1, 300000)) u; -- => 370005
