-- case: A subquery in every clause
CREATE TABLE t (g INT, v INT);
CREATE TABLE u (g INT, w INT);
INSERT INTO t VALUES (1, 10), (1, 20), (2, 30), (3, NULL);
INSERT INTO u VALUES (1, 1), (1, 2), (2, 30), (NULL, 4);
SELECT g, (SELECT max(w) FROM u WHERE u.g = t.g) FROM t GROUP BY g; -- => 1|2;2|30;3|NULL
SELECT (SELECT count(*) FROM u WHERE u.g = t.g), count(*) FROM t GROUP BY (SELECT count(*) FROM u WHERE u.g = t.g); -- => 2|2;1|1;0|1
SELECT (SELECT count(*) FROM u WHERE u.g = t.g) AS n, sum((SELECT min(w) FROM u WHERE u.g = t.g)) FROM t GROUP BY n; -- => 2|2;1|30;0|NULL
SELECT g FROM t GROUP BY g HAVING EXISTS (SELECT 1 FROM u WHERE w = sum(t.v) AND u.g = t.g); -- => 2
SELECT g + 1 AS next FROM t GROUP BY next HAVING EXISTS (SELECT 1 FROM u WHERE w = next); -- => 2;4
SELECT g FROM t GROUP BY g HAVING sum(v) IN (SELECT w FROM u); -- => 1;2
SELECT (SELECT max(t.v)) FROM t; -- => 30
SELECT (SELECT (SELECT min(t.v) + max(u.w)) FROM u) FROM t; -- => 40
SELECT v FROM t WHERE v > 0 ORDER BY (SELECT sum(w) FROM u WHERE u.g = t.g) DESC, v; -- => 30;10;20
SELECT DISTINCT (SELECT count(*) FROM u WHERE u.g = t.g) FROM t ORDER BY (SELECT count(*) FROM u WHERE u.g = t.g); -- => 0;1;2
SELECT v FROM t QUALIFY row_number() OVER (ORDER BY v DESC) IN (SELECT g FROM u); -- => 30;20
SELECT sum(v) OVER (PARTITION BY g IN (SELECT g FROM u WHERE w < 3)) FROM t WHERE v > 10; -- => 20;30
VALUES (1), ((SELECT max(v) FROM t)); -- => 1;30
SELECT ((SELECT 1)) + 1, 2 IN ((SELECT 1) UNION (SELECT 2)), 2 IN ((SELECT 1), 2); -- => 2|true|true
SELECT 2 IN ((SELECT g FROM u)), EXISTS ((SELECT 1)), abs((SELECT -1)), (((SELECT 5)) UNION SELECT 5), ((SELECT g FROM u) ORDER BY 1 DESC LIMIT 1); -- => true|true|1|5|2
SELECT * FROM ((SELECT 1)) a, ((SELECT 2) b JOIN ((SELECT 3) UNION (SELECT 3)) c); -- => 1|2|3
SELECT (SELECT v) FROM t GROUP BY g; -- => error INVALID_STATEMENT: Column v is neither grouped nor aggregated
SELECT * FROM t WHERE v = (SELECT max(t.v)); -- => error INVALID_STATEMENT: The aggregate max cannot be used in WHERE
SELECT (SELECT g, w FROM u); -- => error INVALID_STATEMENT: The subquery should have one column, but has 2
SELECT (1, 2) IN (SELECT g FROM u); -- => error INVALID_STATEMENT: The subquery should have 2 columns, but has 1
SELECT current_date IN (SELECT g FROM u); -- => error TYPE_MISMATCH: Cannot compare DATE with INT
CREATE TABLE bad (a INT DEFAULT (SELECT 1)); -- => error INVALID_STATEMENT: A subquery cannot be used in DEFAULT
INSERT INTO u (w, g) VALUES ((SELECT max(v) + 1 FROM t), DEFAULT), (32, 9);
SELECT * FROM u WHERE w > 30; -- => NULL|31;9|32

-- case: Quantifiers and rows
CREATE TABLE t (a INT, b INT);
INSERT INTO t VALUES (1, 1), (2, NULL), (3, 5);
SELECT 3 >= ALL (SELECT a FROM t), 3 > ALL (SELECT a FROM t), 9 > ALL (SELECT b FROM t), 9 > ALL (SELECT b FROM t WHERE false); -- => true|false|NULL|true
SELECT 2 < ANY (SELECT b FROM t), 9 < SOME (SELECT b FROM t), 4 <> ALL (SELECT a FROM t), NULL <=> ANY (SELECT b FROM t); -- => true|NULL|true|true
SELECT (1, 1) IN (SELECT * FROM t), (2, 2) IN (SELECT * FROM t), (4, 2) NOT IN (SELECT * FROM t); -- => true|NULL|true
SELECT a FROM t WHERE (a, b) IN ((1, 1), (2, 2), (3, 5)); -- => 1;3
SELECT (1, 2) < (1, 3), (1, 2) >= (1, 2), (2, NULL) > (1, 9), (1, NULL) > (1, 9), (1, 2) <> (1, 3), (1, NULL) <=> (1, NULL); -- => true|true|true|NULL|true|true
SELECT (1, 2) = (1, 2, 3); -- => error TYPE_MISMATCH: A row of 2 values cannot be compared with one of 3
SELECT (1, 2); -- => error INVALID_STATEMENT: A list of values can only be compared

-- case: A subquery that no row reaches does not fail
CREATE TABLE t (g INT, v INT);
INSERT INTO t VALUES (1, 10), (1, 20), (2, 30);
SELECT CASE WHEN g = 2 THEN (SELECT v FROM t i WHERE i.g = t.g) ELSE 0 END FROM t; -- => 0;0;30
SELECT CASE WHEN g < 3 THEN g ELSE (SELECT v FROM t) END FROM t; -- => 1;1;2
SELECT coalesce(g, (SELECT v FROM t)), if(g > 5, (SELECT v FROM t), 0) FROM t WHERE g = 2; -- => 2|0
SELECT CASE WHEN g = 1 THEN (SELECT v FROM t i WHERE i.g = t.g) END FROM t; -- => error INVALID_VALUE

-- case: Set operations
CREATE TABLE a (x INT);
CREATE TABLE b (x DECIMAL(3,1));
INSERT INTO a VALUES (1), (1), (1), (2), (NULL), (NULL);
INSERT INTO b VALUES (1), (1), (2.5), (NULL);
SELECT x FROM a UNION SELECT x FROM b ORDER BY x DESC LIMIT 3; -- => 2.5;2.0;1.0
SELECT count(*) FROM (SELECT x FROM a UNION ALL SELECT x FROM b) both_tables; -- => 10
SELECT x FROM a INTERSECT SELECT x FROM b; -- => 1.0;NULL
SELECT x FROM a INTERSECT ALL SELECT x FROM b; -- => 1.0;1.0;NULL
SELECT x FROM a EXCEPT SELECT x FROM b; -- => 2.0
SELECT x FROM a MINUS SELECT 1 MINUS DISTINCT SELECT 2; -- => NULL
SELECT x FROM a EXCEPT ALL SELECT x FROM b; -- => 1.0;2.0;NULL
SELECT x FROM a EXCEPT ALL SELECT 1 EXCEPT ALL SELECT 1 EXCEPT ALL SELECT NULL; -- => 1;2;NULL
SELECT 1 UNION ALL SELECT 1 UNION SELECT 2 UNION ALL SELECT 2; -- => 1;2;2
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3; -- => 1
(SELECT 1 UNION SELECT 2) INTERSECT SELECT 2; -- => 2
SELECT 1 EXCEPT SELECT 1 UNION SELECT 1; -- => 1
SELECT 1 EXCEPT (SELECT 1 UNION SELECT 1); -- => empty
(SELECT x FROM a ORDER BY x DESC LIMIT 1) UNION ALL (VALUES (7)) ORDER BY x + 1 DESC; -- => 7;2
SELECT NULL UNION SELECT NULL; -- => NULL
SELECT x FROM a ORDER BY x OFFSET 4 ROWS FETCH NEXT 1 ROW ONLY; -- => 1
SELECT 1 UNION SELECT 1, 2; -- => error INVALID_STATEMENT: The queries of UNION must have as many columns, but have 1 and 2
SELECT 1 EXCEPT SELECT current_date; -- => error TYPE_MISMATCH: have no common type

-- case: Common tables
CREATE TABLE t (v INT);
INSERT INTO t VALUES (1), (2), (3);
WITH big AS (SELECT v FROM t WHERE v > 1), twice (w) AS (SELECT 2 * v FROM big) SELECT * FROM twice; -- => 4;6
WITH t AS (SELECT v + 10 AS v FROM t) SELECT t.v, o.v FROM t JOIN main.t o ON t.v = o.v + 12; -- => 13|1
WITH r AS (SELECT v, rand() AS x FROM t) SELECT count(*) FROM r a JOIN r b USING (v, x); -- => 3
WITH c AS (SELECT 1 AS n) SELECT * FROM c, (WITH c AS (SELECT n + 1 AS m FROM c) SELECT * FROM c) d; -- => 1|2
WITH unused AS (SELECT CAST('x' AS INT)) SELECT 1; -- => 1
SELECT (WITH c AS (SELECT i.v FROM t i WHERE i.v <= t.v), d AS (SELECT * FROM c) SELECT count(*) FROM c, d) FROM t; -- => 1;4;9
SELECT sum(v), (WITH c AS (SELECT sum(t.v) AS s) SELECT (WITH d AS (SELECT s FROM c) SELECT a.s + b.s FROM d a, d b)) FROM t; -- => 6|12
WITH c AS (SELECT 7) INSERT INTO t SELECT * FROM c;
INSERT INTO t WITH c AS (SELECT 8) SELECT * FROM c;
WITH c (n) AS (SELECT 9) INSERT INTO t VALUES ((SELECT n FROM c));
SELECT v FROM t WHERE v > 3; -- => 7;8;9
WITH c AS (SELECT nothing) SELECT 1; -- => error NOT_FOUND: There is no column nothing
WITH c AS (SELECT 1), C AS (SELECT 2) SELECT 1; -- => error INVALID_STATEMENT: WITH defines C twice
WITH c AS (SELECT * FROM d), d AS (SELECT 1) SELECT 1; -- => error NOT_FOUND: There is no table main.d

-- case: Recursion
CREATE TABLE edge (a INT, b INT);
INSERT INTO edge VALUES (1, 2), (2, 3), (3, 1), (8, 9);
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300) SELECT sum(i) FROM n; -- => 45150
WITH RECURSIVE seen (v) AS (SELECT 1 UNION SELECT b FROM seen JOIN edge ON a = v) SELECT * FROM seen; -- => 1;2;3
WITH RECURSIVE s (v) AS (VALUES (8) UNION SELECT 20 UNION SELECT b FROM s, edge WHERE a = v UNION SELECT v + 1 FROM s WHERE v = 20) SELECT * FROM s; -- => 8;9;20;21
WITH RECURSIVE p (s) AS (SELECT 'a' UNION ALL SELECT s || 'b' FROM p WHERE length(s) < 3) SELECT * FROM p x JOIN p y USING (s); -- => a;ab;abb
WITH RECURSIVE h (x) AS (SELECT 0 UNION ALL SELECT x + 0.5 FROM h WHERE x < 1) SELECT * FROM h; -- => 0.0;0.5;1.0
WITH RECURSIVE d (v) AS (VALUES (1), (1) UNION SELECT v FROM d) SELECT * FROM d; -- => 1
WITH RECURSIVE plain AS (SELECT 1 AS v UNION ALL SELECT 2), other AS (SELECT v FROM plain) SELECT * FROM other; -- => 1;2
WITH RECURSIVE c AS (SELECT * FROM c) SELECT 1; -- => error INVALID_STATEMENT: c can read itself only after the last UNION
WITH RECURSIVE c (x) AS (SELECT 1.0 UNION ALL SELECT x * 1.5 FROM c WHERE x < 9) SELECT 1; -- => error TYPE_MISMATCH: The types of c grow with every round
SET recursive_cte_max_depth = 5;
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n; -- => error LIMIT_EXCEEDED

-- case: Grouping sets
CREATE TABLE t (a VARCHAR, b INT, v INT);
SELECT a, count(*), sum(v), grouping(a) FROM t GROUP BY ROLLUP (a); -- => NULL|0|NULL|1
SELECT count(*) FROM t GROUP BY GROUPING SETS ((), ()); -- => 0;0
SELECT 1 FROM t GROUP BY (); -- => 1
INSERT INTO t VALUES ('x', 1, 10), ('x', 2, 20), (NULL, 1, 40);
SELECT a, b, sum(v), grouping_id(a, b) FROM t GROUP BY ROLLUP (a, b);
-- => x|1|10|0;x|2|20|0;NULL|1|40|0;x|NULL|30|1;NULL|NULL|40|1;NULL|NULL|70|3
SELECT a, sum(v) FROM t GROUP BY a WITH ROLLUP ORDER BY grouping(a), a; -- => NULL|40;x|30;NULL|70
SELECT b, sum(b), count(DISTINCT a) FROM t GROUP BY CUBE (a, b) HAVING grouping(a) = 1; -- => 1|2|1;2|2|1;NULL|4|1
SELECT a, b, count(*) FROM t GROUP BY a, GROUPING SETS (b, ()) HAVING a = 'x'; -- => x|1|1;x|2|1;x|NULL|2
SELECT count(*) FROM t GROUP BY ROLLUP ((a, b)); -- => 1;1;1;3
SELECT b + 1 AS c, grouping(b + 1), max(v) FROM t GROUP BY GROUPING SETS (1, ROLLUP (c)) HAVING max(v) > 20; -- => 2|0|40;2|0|40;NULL|1|40
SELECT upper(a), 7, sum(v) FROM t GROUP BY ALL; -- => X|7|30;NULL|7|40
SELECT a, grouping(a) FROM t GROUP BY a; -- => x|0;NULL|0
SELECT grouping(b) FROM t GROUP BY ROLLUP (a); -- => error INVALID_STATEMENT: The arguments of grouping must be keys of GROUP BY
SELECT 1 FROM t GROUP BY CUBE (a, b, v, a, b, v, a, b, v, a, b, v, a); -- => error LIMIT_EXCEEDED: more than 4096 grouping sets

-- case: What a call may have
CREATE TABLE t (g INT, s VARCHAR);
INSERT INTO t VALUES (1, '7'), (2, 'x'), (3, '5'), (3, '5');
SELECT count(*) FILTER (WHERE g > 1), sum(CAST(s AS INT)) FILTER (WHERE s <> 'x') FROM t; -- => 3|17
SELECT group_concat(s ORDER BY g DESC SEPARATOR '-'), group_concat(DISTINCT s ORDER BY 1) FROM t; -- => 5-5-x-7|5,7,x
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY g), percentile_cont(1) WITHIN GROUP (ORDER BY g DESC) FROM t; -- => 2.5|1
SELECT g, sum(count(*)) OVER w, rank() OVER (w ROWS 1 PRECEDING) FROM t GROUP BY g WINDOW w AS (ORDER BY g); -- => 1|1|1;2|2|2;3|4|3
SELECT array_agg((g + 1) ORDER BY g DESC) FROM t; -- => [4,4,3,2]
SELECT lag(nullif(g, 2) IGNORE NULLS) OVER w, lag(nullif(g, 2)) IGNORE NULLS OVER w FROM (SELECT DISTINCT g FROM t) d WINDOW w AS (ORDER BY g); -- => NULL|NULL;1|1;1|1
SELECT g, row_number() OVER (ORDER BY g) AS n FROM t QUALIFY n = 2; -- => 2|2
SELECT group_concat(DISTINCT s ORDER BY g) FROM t; -- => error INVALID_STATEMENT: can be ordered only by its arguments
SELECT abs(g) FILTER (WHERE true) FROM t; -- => error INVALID_STATEMENT: abs is no aggregate, so it takes no FILTER
SELECT abs(g) OVER () FROM t; -- => error INVALID_STATEMENT: so it takes no OVER
SELECT rank() FROM t; -- => error INVALID_STATEMENT: rank needs OVER
SELECT g FROM t WHERE rank() OVER () = 1; -- => error INVALID_STATEMENT: The window function rank cannot be used in WHERE
SELECT g FROM t GROUP BY g HAVING rank() OVER () = 1; -- => error INVALID_STATEMENT: filter on one with QUALIFY
SELECT sum(rank() OVER ()) OVER () FROM t; -- => error INVALID_STATEMENT: A window function cannot be used in another
SELECT rank() OVER w FROM t; -- => error NOT_FOUND: There is no window w
SELECT rank() OVER (w ORDER BY s) FROM t WINDOW w AS (ORDER BY g); -- => error INVALID_STATEMENT: can be added to window w
SELECT sum(g) OVER (ROWS UNBOUNDED FOLLOWING) FROM t; -- => error INVALID_STATEMENT: can neither start at UNBOUNDED FOLLOWING

-- case: The syntax of values
SELECT SUBSTRING('sheaf' FROM 2 FOR 3), SUBSTRING('sheaf' FROM 4), SUBSTRING('sheaf' FOR 1), POSITION('e' IN 'sheaf'); -- => hea|af|s|3
SELECT TRIM(LEADING 'x' FROM 'xax'), TRIM(TRAILING 'x' FROM 'xax'), TRIM(BOTH FROM ' a '), TRIM('x' FROM 'xax'); -- => ax|xa|a|a
SELECT TIMESTAMPTZ '2026-01-01 00:00:00' AT TIME ZONE 'Asia/Tokyo', 16 >> 2, 3 > 2; -- => 2026-01-01 09:00:00|4|true
CREATE TABLE t (p STRUCT<x INT, q: STRUCT<y ARRAY<ARRAY<INT>>>>, j JSON, big LARGEINT);
INSERT INTO t VALUES (row(1, row([[2, 3]])), '{"a": {"b": "c"}}', 170141183460469231731687303715884105727);
SELECT p.x, t.p.q.y[1][2], (p).x, j -> 'a' ->> 'b', big FROM t; -- => 1|3|1|c|170141183460469231731687303715884105727
SELECT (SELECT p.x + 1), (SELECT max(t.p.x)) FROM t GROUP BY p; -- => 2|1
SELECT ARRAY<DOUBLE>[1, 2][1], map{'a': 1, 'b': 2}['b'], cardinality([]); -- => 1|2|0
SELECT array_map(x -> x + p.x, [1, 2]), array_map((x, y) -> x * y, [2], [3]), array_map(x -> 'n' || x, [1])[1] FROM t; -- => [2,3]|[6]|n1
SELECT concat(array_join(array_map(x -> 'n' || x, [1, 2]), '+'), '!'); -- => n1+n2!
SELECT array_map(x -> x + max(p.x) + (SELECT 10), [1]) FROM t; -- => [12]
SELECT array_map(x -> (SELECT x), [1]); -- => error INVALID_STATEMENT: A subquery cannot read x, which is the parameter of a lambda
SELECT array_map(big -> max(big), [1]) FROM t; -- => error INVALID_STATEMENT: An aggregate cannot read big
SELECT p.z FROM t; -- => error NOT_FOUND
SELECT j FROM t GROUP BY j; -- => error TYPE_MISMATCH: GROUP BY cannot compare values of type JSON
SELECT DISTINCT j FROM t; -- => error TYPE_MISMATCH: DISTINCT cannot compare
SELECT j FROM t UNION SELECT j FROM t; -- => error TYPE_MISMATCH: UNION cannot compare
SELECT j FROM t ORDER BY 1; -- => error TYPE_MISMATCH: ORDER BY cannot compare
CREATE TABLE bad (a ARRAY<INT>) ORDER BY (a); -- => error TYPE_MISMATCH: Column a is ARRAY<INT>, which cannot be sorted
CREATE TABLE bad (h HLL) DISTRIBUTED BY HASH (h); -- => error TYPE_MISMATCH: Column h is HLL
SELECT DECIMAL '0.06', NUMERIC '-12345678901.5', DECIMAL '7', position('e', 'sheaf'); -- => 0.06|-12345678901.5|7|3
SELECT DECIMAL '1e-3'; -- => error INVALID_VALUE: no exponent
SELECT CAST(row(1) AS STRUCT<order INT>).order; -- => 1
SELECT CAST(NULL AS STRUCT<1 INT>); -- => error SYNTAX_ERROR: expected a name
SELECT 1 AS rows, 2 AS filter, 3 window, 4 at, 5 AS position; -- => 1|2|3|4|5
SHOW BUILTIN FUNCTIONS LIKE 'row\_n%'; -- => row_number
SHOW FULL FUNCTIONS LIKE 'explode_numbers'; -- => explode_numbers|explode_numbers(BIGINT)|TABLE|Table|So many rows, numbered from 0.
ANALYZE TABLE t;
ANALYZE SAMPLE TABLE t (j) WITH SYNC MODE;
ANALYZE TABLE t (k); -- => error NOT_FOUND: There is no column k
