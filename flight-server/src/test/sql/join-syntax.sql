-- case: Every kind of join
CREATE TABLE l (k INT, a VARCHAR);
CREATE TABLE r (k BIGINT, b VARCHAR);
INSERT INTO l VALUES (1, 'one'), (2, 'two'), (NULL, 'none');
INSERT INTO r VALUES (2, 'zwei'), (3, 'drei'), (NULL, 'keins');
SELECT * FROM l, r WHERE l.k = r.k; -- => 2|two|2|zwei
SELECT a, b FROM l INNER JOIN r ON l.k <=> r.k; -- => two|zwei;none|keins
SELECT count(*) FROM l CROSS JOIN r JOIN l again; -- => 27
SELECT a, b FROM l LEFT OUTER JOIN r ON l.k = r.k; -- => one|NULL;two|zwei;none|NULL
SELECT a, b FROM l RIGHT JOIN r ON l.k = r.k; -- => two|zwei;NULL|drei;NULL|keins
SELECT count(*), count(a), count(b) FROM l FULL OUTER JOIN r ON l.k = r.k; -- => 5|3|3
SELECT * FROM l LEFT SEMI JOIN r ON l.k < r.k; -- => 1|one;2|two
SELECT * FROM l LEFT ANTI JOIN r USING (k); -- => 1|one;NULL|none
SELECT * FROM l RIGHT SEMI JOIN r USING (k); -- => 2|zwei
SELECT b FROM l RIGHT ANTI JOIN r ON l.k = r.k; -- => drei;keins
SELECT b FROM l LEFT SEMI JOIN r USING (k); -- => error NOT_FOUND: There is no column b
SELECT l.a, m.a, b FROM l LEFT JOIN (l m JOIN r ON m.k = r.k) ON l.k = m.k - 1 WHERE l.k > 0; -- => one|two|zwei;two|NULL|NULL
SELECT j.a, j.b FROM (l JOIN r USING (k)) AS j; -- => two|zwei
SELECT x, y.* FROM l AS t (x, unused) JOIN ((r)) y ON x = y.k; -- => 2|2|zwei
SELECT main.l.a, default_catalog.main.r.b FROM l JOIN r ON l.k = r.k; -- => two|zwei
SELECT * EXCEPT (k) FROM l JOIN r ON l.k = r.k; -- => two|zwei
SELECT r.* EXCLUDE (b), a FROM l JOIN r ON l.k = r.k; -- => 2|two
SELECT * EXCEPT (c) FROM l; -- => error NOT_FOUND: There is no column c
SELECT * EXCEPT (k, a) FROM l; -- => error INVALID_STATEMENT: Every column of * is left out
SELECT k FROM l, r; -- => error INVALID_STATEMENT: Several tables have a column k
SELECT l.k FROM l t; -- => error NOT_FOUND: an alias hides a table's own name
SELECT * FROM l LEFT JOIN r; -- => error SYNTAX_ERROR: this join needs ON or USING
SELECT * FROM l, r JOIN r s ON l.k = s.k; -- => error NOT_FOUND: There is no column l.k
SELECT * FROM l JOIN r ON count(*) > 0; -- => error INVALID_STATEMENT: The aggregate count cannot be used in ON
SELECT * FROM l JOIN r ON a; -- => error TYPE_MISMATCH: A condition must be BOOLEAN

-- case: USING and NATURAL merge columns
CREATE TABLE l (a VARCHAR, k INT);
CREATE TABLE r (b VARCHAR, k BIGINT);
INSERT INTO l VALUES ('one', 1), ('two', 2);
INSERT INTO r VALUES ('zwei', 2), ('drei', 3);
SELECT * FROM l JOIN r USING (k); -- => 2|two|zwei
SELECT * FROM l NATURAL LEFT JOIN r; -- => 1|one|NULL;2|two|zwei
SELECT k FROM l RIGHT JOIN r USING (k); -- => 2;3
SELECT k, l.k, r.k FROM l FULL JOIN r USING (k); -- => 1|1|NULL;2|2|2;3|NULL|3
SELECT r.* FROM l JOIN r USING (k); -- => zwei|2
SELECT * FROM l FULL JOIN r USING (k) FULL JOIN (VALUES (3, 'tre'), (4, 'fire')) n (k, c) USING (k);
-- => 1|one|NULL|NULL;2|two|zwei|NULL;3|NULL|drei|tre;4|NULL|NULL|fire
SELECT k, count(*) FROM l JOIN r USING (k) GROUP BY l.k; -- => 2|1
SELECT count(*) FROM l NATURAL JOIN (SELECT b FROM r) unrelated; -- => 4
SELECT * FROM l JOIN r USING (a); -- => error NOT_FOUND: The right side of the join has no column a
SELECT * FROM l JOIN r USING (k, K); -- => error INVALID_STATEMENT: Column K is listed twice
SELECT * FROM l NATURAL JOIN r USING (k); -- => error SYNTAX_ERROR: a NATURAL join takes neither

-- case: A subquery in ON
CREATE TABLE l (k INT);
CREATE TABLE r (j INT);
CREATE TABLE link (k INT, j INT);
INSERT INTO l VALUES (1), (2), (2), (NULL);
INSERT INTO r VALUES (10), (20), (30);
INSERT INTO link VALUES (1, 10), (1, 20), (5, 30);
SELECT * FROM l JOIN r ON EXISTS (SELECT 1 FROM link WHERE link.k = l.k AND link.j = r.j); -- => 1|10;1|20
SELECT * FROM l LEFT JOIN r ON (l.k, r.j) IN (SELECT * FROM link); -- => 1|10;1|20;2|NULL;2|NULL;NULL|NULL
SELECT * FROM l RIGHT JOIN r ON j = (SELECT max(j) FROM link WHERE link.k = l.k); -- => NULL|10;1|20;NULL|30
SELECT * FROM l FULL JOIN r ON j = (SELECT max(j) FROM link WHERE link.k = l.k);
-- => NULL|10;1|20;NULL|30;2|NULL;2|NULL;NULL|NULL
SELECT * FROM l LEFT SEMI JOIN r ON (l.k, r.j) IN (SELECT * FROM link); -- => 1
SELECT * FROM l LEFT ANTI JOIN r ON (l.k, r.j) IN (SELECT * FROM link); -- => 2;2;NULL
SELECT * FROM l RIGHT ANTI JOIN r ON (l.k, r.j) IN (SELECT * FROM link); -- => 30
SELECT * FROM l LEFT JOIN r ON j = k * 10 AND j > (SELECT min(j) FROM link); -- => 1|NULL;2|20;2|20;NULL|NULL

-- case: LATERAL
CREATE TABLE t (g INT, v INT);
INSERT INTO t VALUES (1, 5), (1, 7), (2, 9);
SELECT n, v FROM (VALUES (1), (2), (3)) x (n), LATERAL (SELECT v FROM t WHERE g = n ORDER BY v DESC LIMIT 1) top; -- => 1|7;2|9
SELECT n, v FROM (VALUES (1), (3)) x (n) LEFT JOIN LATERAL (SELECT v FROM t WHERE g = n) d ON v > 5; -- => 1|7;3|NULL
SELECT w FROM t, LATERAL (VALUES (v + 1), (0)) d (w) WHERE g = 2; -- => 10;0
SELECT z FROM t, LATERAL (SELECT v * 2 AS y) a, LATERAL (SELECT y + g AS z) b; -- => 11;15;20
SELECT * FROM t, (SELECT v) d; -- => error NOT_FOUND: There is no column v
SELECT * FROM t RIGHT JOIN LATERAL (SELECT v AS w) d ON true; -- => error INVALID_STATEMENT: cannot read its left side

-- case: ASOF
CREATE TABLE trade (symbol VARCHAR, at INT);
CREATE TABLE quote (symbol VARCHAR, at DECIMAL(5,1), price INT);
INSERT INTO trade VALUES ('a', 10), ('a', 20), ('b', 1);
INSERT INTO quote VALUES ('a', 9.5, 100), ('a', 20, 200), ('b', 2, 300);
SELECT t.at, price FROM trade t ASOF JOIN quote q ON t.symbol = q.symbol AND t.at >= q.at; -- => 10|100;20|200
SELECT t.at, price FROM trade t ASOF LEFT JOIN quote q ON q.at < t.at AND q.symbol = t.symbol; -- => 10|100;20|100;1|NULL
SELECT t.at, price FROM trade t ASOF JOIN quote q ON t.at + 1 <= q.at; -- => 10|200;1|300
SELECT * FROM trade ASOF JOIN quote USING (symbol, at); -- => a|10|100;a|20|200
SELECT * FROM trade t ASOF JOIN quote q ON t.symbol = q.symbol; -- => error INVALID_STATEMENT: exactly one of
SELECT * FROM trade t ASOF JOIN quote q ON t.at > q.at AND price = 100; -- => error INVALID_STATEMENT: An ASOF join compares

-- case: Hints
CREATE TABLE t (k INT);
INSERT INTO t VALUES (1);
SELECT /*+ SET_VAR(pipeline_dop = 1, 'enable_spill' = true) LEADING(a b) */ * FROM t a JOIN [BROADCAST] t b USING (k); -- => 1
SELECT * FROM t a JOIN [brodcast] t b USING (k); -- => error NOT_FOUND: There is no hint brodcast; did you mean broadcast?
SELECT /*+ SET_VAR(time_zone = 'Asia/Tokyo') */ 1; -- => error NOT_SUPPORTED: A hint cannot change time_zone; use SET
SELECT /*+ SET_VAR(time_zon = 'Asia/Tokyo') */ 1; -- => error NOT_FOUND: did you mean time_zone?

-- case: UNNEST and its kin
CREATE TABLE t (id INT, xs ARRAY<INT>, csv VARCHAR, m MAP<VARCHAR,INT>);
INSERT INTO t VALUES (1, [5, 6], 'a,b', map{'k': 1}), (2, [], NULL, NULL);
SELECT id, unnest FROM t, unnest(xs); -- => 1|5;1|6
SELECT id, x FROM t CROSS JOIN LATERAL unnest(xs) AS x; -- => 1|5;1|6
SELECT * FROM unnest([1, 2], ['a']) WITH ORDINALITY AS u (n, s, i); -- => 1|a|1;2|NULL|2
SELECT id, x FROM t LEFT JOIN unnest(xs) u (x) ON true; -- => 1|5;1|6;2|NULL
SELECT id, x FROM t LEFT JOIN unnest(xs) u (x) ON x > 5; -- => 1|6;2|NULL
SELECT id, x FROM t JOIN unnest(xs) u (x) ON x > 5; -- => 1|6
SELECT id, (SELECT sum(x) FROM unnest(xs) u (x)) FROM t; -- => 1|11;2|NULL
SELECT x, n FROM t, unnest(xs) u (x) JOIN (VALUES (6, 'six')) v (k, n) ON k = x; -- => 6|six
SELECT y FROM unnest([[1, 2], [3]]) a (x), unnest(x) b (y); -- => 1;2;3
SELECT id, x FROM t LATERAL VIEW explode(xs) e AS x; -- => 1|5;1|6
SELECT id, x FROM t LATERAL VIEW OUTER explode(xs) e AS x; -- => 1|5;1|6;2|NULL
SELECT id, x FROM t LATERAL VIEW explode_outer(xs) e AS x; -- => 1|5;1|6;2|NULL
SELECT p, x, s FROM t LATERAL VIEW posexplode(xs) e AS p, x LATERAL VIEW explode_split(csv, ',') f AS s;
-- => 0|5|a;0|5|b;1|6|a;1|6|b
SELECT k, v FROM t LATERAL VIEW explode_map(m) e AS k, v; -- => k|1
SELECT id, n FROM t LATERAL VIEW explode_numbers(2 * id - 2) e AS n; -- => 2|0;2|1
SELECT id, n FROM t, generate_series(2, id) s (n); -- => 2|2
SELECT key, value FROM json_each(parse_json('{"a": 1, "b": [2]}')); -- => a|1;b|[2]
SELECT n FROM t LATERAL VIEW explode_json_array_int('[4, 5]') e AS n WHERE id = 1; -- => 4;5
SELECT count(*) FROM unnest(NULL); -- => 0
SELECT * FROM t, unnest(id); -- => error TYPE_MISMATCH: unnest takes arrays and maps, not INT
SELECT * FROM t, unnest(xs) u (a, b); -- => error INVALID_STATEMENT: u has 1 columns, but is given 2 names
SELECT * FROM t, unest(xs); -- => error NOT_FOUND: did you mean unnest?
