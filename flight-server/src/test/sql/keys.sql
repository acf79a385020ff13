-- case: The same three rows under each model
CREATE TABLE d (k INT, v INT) DUPLICATE KEY (k);
CREATE TABLE u (k INT, v INT) UNIQUE KEY (k);
CREATE TABLE p (k INT PRIMARY KEY, v INT);
CREATE TABLE a (k INT, v INT SUM) AGGREGATE KEY (k);
INSERT INTO d VALUES (1001, 10), (1002, 20), (1001, 15);
INSERT INTO u VALUES (1001, 10), (1002, 20), (1001, 15);
INSERT INTO p VALUES (1001, 10), (1002, 20), (1001, 15);
INSERT INTO a VALUES (1001, 10), (1002, 20), (1001, 15);
SELECT * FROM d; -- => 1001|10;1002|20;1001|15
SELECT * FROM u; -- => 1001|15;1002|20
SELECT * FROM p; -- => 1001|15;1002|20
SELECT * FROM a; -- => 1001|25;1002|20

-- case: A bucket column outside the key
CREATE TABLE orders (order_id BIGINT, user_id BIGINT, country VARCHAR(8), amount DECIMAL(10,2), dt DATE) PRIMARY KEY (order_id, dt) PARTITION BY date_trunc('day', dt) DISTRIBUTED BY HASH(user_id) BUCKETS 8 ORDER BY (user_id) PROPERTIES ("replication_num" = "3");
INSERT INTO orders SELECT n, n, 'NO', 1, '2026-09-25' FROM generate_series(1, 20) AS s (n);
INSERT INTO orders SELECT 7, n, 'SE', n, '2026-09-25' FROM generate_series(100, 130) AS s (n);
SELECT user_id, amount FROM orders WHERE order_id = 7; -- => 130|130.00
SELECT user_id FROM orders WHERE order_id = 7 AND dt = '2026-09-25'; -- => 130
SELECT count(*) FROM orders WHERE user_id = 7; -- => 0
INSERT INTO orders (order_id, dt, user_id) VALUES (7, '2026-09-25', 12345);
SELECT country, amount FROM orders WHERE dt = '2026-09-25' AND user_id = 12345; -- => SE|130.00
INSERT INTO orders (order_id, dt, amount) VALUES (7, '2026-09-25', 5);
SELECT sum(amount) FROM orders WHERE dt = '2026-09-25' AND user_id = 12345; -- => 5.00
UPDATE orders SET user_id = 8 WHERE order_id = 7;
SELECT order_id FROM orders WHERE user_id = 8; -- => 7;8
INSERT INTO orders (order_id, dt, __op) VALUES (7, '2026-09-25', 1);
SELECT count(*), min(order_id), max(user_id) FROM orders; -- => 19|1|20
INSERT INTO orders VALUES (NULL, 1, 'NO', 1, '2026-09-25'); -- => error INVALID_VALUE: order_id

-- case: Every kind of aggregation
CREATE TABLE t (k VARCHAR, s DECIMAL(9,2) SUM, lo DATE MIN, hi VARCHAR MAX, r ARRAY<INT> REPLACE, n INT REPLACE_IF_NOT_NULL, h HLL HLL_UNION, b BITMAP BITMAP_UNION);
INSERT INTO t VALUES ('a', 1.5, '2026-01-02', 'x', [1], 7, hll_hash('p'), to_bitmap(1)), (NULL, 1, NULL, NULL, [9], 1, hll_hash('p'), to_bitmap(1));
INSERT INTO t VALUES ('a', NULL, '2026-01-01', 'w', [2, 3], 8, hll_hash('q'), to_bitmap(2)), ('a', 2, NULL, 'a string too long for a view', NULL, NULL, hll_hash('q'), to_bitmap(2));
INSERT INTO t (k, s) VALUES (NULL, 2);
SELECT k, s, lo, hi, r, n, hll_cardinality(h), bitmap_count(b) FROM t; -- => a|3.50|2026-01-01|x|NULL|8|2|2;NULL|3.00|NULL|NULL|NULL|1|1|1
DELETE FROM t WHERE s > 3.2;
INSERT INTO t (k, s) VALUES ('a', 1);
UPDATE t SET s = s * 2 WHERE k IS NULL;
SELECT k, s FROM t; -- => a|1.00;NULL|6.00

-- case: A sum that does not fit fails its statement
CREATE TABLE t (k INT, n TINYINT SUM) AGGREGATE KEY (k);
INSERT INTO t VALUES (1, 100), (2, 1);
INSERT INTO t VALUES (2, 1), (1, 100); -- => error NUMERIC_OVERFLOW: n
SELECT * FROM t; -- => 1|100;2|1

-- case: Keys of every kind, and not first
CREATE TABLE t (v INT, s VARCHAR, big LARGEINT, x DOUBLE) UNIQUE KEY (s, big, x) ORDER BY (v);
INSERT INTO t VALUES (1, 'a key that is longer than the prefix index keeps: 1', 170141183460469231731687303715884105727, 0.0), (2, NULL, NULL, CAST('NaN' AS DOUBLE)), (3, '', 1, 1);
INSERT INTO t VALUES (4, 'a key that is longer than the prefix index keeps: 2', 170141183460469231731687303715884105727, 0.0), (5, NULL, NULL, CAST('NaN' AS DOUBLE));
INSERT INTO t VALUES (6, 'a key that is longer than the prefix index keeps: 1', 170141183460469231731687303715884105727, CAST('-0.0' AS DOUBLE));
SELECT v FROM t; -- => 3;4;5;6
SELECT v FROM t WHERE s = '' AND big = 1 AND x = 1; -- => 3
SELECT v FROM t WHERE s IS NULL AND big IS NULL; -- => 5

-- case: Deletes inside a load
CREATE TABLE t (k INT, v INT NOT NULL) UNIQUE KEY (k);
INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
INSERT INTO t (k, v, __op) VALUES (1, NULL, 1), (1, 10, 0), (2, 20, 'upsert'), (2, NULL, 'DELETE'), (9, NULL, 1);
SELECT * FROM t; -- => 1|10;3|3
INSERT INTO t (k, __DORIS_DELETE_SIGN__) SELECT 3, true;
SELECT count(*), min(v), max(k) FROM t; -- => 1|10|1
INSERT INTO t (k, v, __op) VALUES (4, 4, 2); -- => error INVALID_VALUE: 0 or 1
INSERT INTO t (k, __op) VALUES (4, 0); -- => error INVALID_VALUE: v
CREATE TABLE d (k INT);
INSERT INTO d (k, __op) VALUES (1, 1); -- => error NOT_FOUND: only a UNIQUE KEY or PRIMARY KEY table

-- case: A sequence column
CREATE TABLE t (k INT, seq INT, v VARCHAR) UNIQUE KEY (k) PROPERTIES ("function_column.sequence_col" = "seq");
INSERT INTO t VALUES (1, 5, 'five'), (1, 4, 'four'), (2, 1, 'a'), (2, 1, 'b'), (3, NULL, 'none');
INSERT INTO t VALUES (1, 3, 'three'), (2, 1, 'c'), (3, -1, 'some');
SELECT * FROM t; -- => 1|5|five;2|1|c;3|-1|some
INSERT INTO t (k, seq, __op) VALUES (1, 9, 1), (2, 0, 1), (7, 7, 1);
DELETE FROM t WHERE k = 3;
INSERT INTO t VALUES (1, 8, 'late'), (3, -2, 'late'), (7, 6, 'late');
SELECT count(*), max(seq), min(k), count(v) FROM t; -- => 1|1|2|1
INSERT INTO t VALUES (1, 9, 'again');
UPDATE t SET seq = 0 WHERE k = 1;
SELECT * FROM t; -- => 1|0|again;2|1|c
INSERT INTO t (k, v) VALUES (2, 'x'); -- => error INVALID_VALUE: sequence
DELETE FROM t;
INSERT INTO t VALUES (2, 0, 'late');
SELECT * FROM t; -- => empty
TRUNCATE TABLE t;
INSERT INTO t VALUES (2, 0, 'new');
SELECT * FROM t; -- => 2|0|new

-- case: Partial upserts
CREATE TABLE p (k INT, a INT NOT NULL, b VARCHAR DEFAULT 'new', j JSON, PRIMARY KEY (k));
INSERT INTO p VALUES (1, 1, 'one', '{"x": 1}'), (2, 2, NULL, NULL);
INSERT INTO p (k, a) VALUES (1, 10), (2, 19), (2, 20), (3, 30);
SELECT k, a, b, j ->> '$.x' FROM p; -- => 1|10|one|1;2|20|NULL|NULL;3|30|new|NULL
INSERT INTO p (b, k) VALUES ('uno', 1);
INSERT INTO p (b, k) VALUES ('dos', 2), ('cuatro', 4); -- => error INVALID_VALUE: a
SELECT k, a, b FROM p WHERE k < 3; -- => 1|10|uno;2|20|NULL
CREATE TABLE u (k INT, a INT, b INT) UNIQUE KEY (k);
INSERT INTO u VALUES (1, 1, 1), (2, 2, 2);
INSERT INTO u (k, a) VALUES (1, 10);
SET enable_unique_key_partial_update = true;
INSERT INTO u (k, a) VALUES (2, 20);
SELECT * FROM u; -- => 1|10|NULL;2|20|2

-- case: Partial upserts under a sequence column
CREATE TABLE t (k INT PRIMARY KEY, seq INT, a INT, b INT) PROPERTIES ("function_column.sequence_col" = "seq");
INSERT INTO t VALUES (1, 5, 1, 1), (2, 5, 2, 2), (3, 5, 3, 3);
INSERT INTO t (k, seq, a) VALUES (1, 4, 10), (2, 6, 20);
INSERT INTO t (k, b) VALUES (1, 11);
INSERT INTO t (k, __op) VALUES (3, 1);
INSERT INTO t VALUES (3, 4, 0, 0);
SELECT * FROM t; -- => 1|5|1|11;2|6|20|2
INSERT INTO t (k, seq, a) VALUES (3, 5, 30);
SELECT * FROM t WHERE k = 3; -- => 3|5|30|NULL

-- case: A copy of each row
CREATE TABLE t (k INT PRIMARY KEY, a VARCHAR, b DOUBLE, c LARGEINT, d ARRAY<INT>, e STRUCT<x INT, y VARCHAR>) ORDER BY (a) PROPERTIES ("store_row_column" = "true");
INSERT INTO t VALUES (1, 'a string too long for a view', 0.5, 170141183460469231731687303715884105727, [1, NULL], row(1, 'y')), (2, NULL, NULL, NULL, NULL, NULL);
ALTER TABLE t ADD COLUMN f INT DEFAULT 6, DROP COLUMN b;
SELECT k, a, c, d, e.y, cardinality(d), f FROM t WHERE k = 1; -- => 1|a string too long for a view|170141183460469231731687303715884105727|[1,null]|y|2|6
SELECT * FROM t WHERE k = 2; -- => 2|NULL|NULL|NULL|NULL|6

-- case: Automatic numbers
CREATE TABLE t (id BIGINT AUTO_INCREMENT PRIMARY KEY, v VARCHAR);
INSERT INTO t (v) VALUES ('a'), ('b');
INSERT INTO t VALUES (NULL, 'c'), (10, 'd'), (DEFAULT, 'e');
SELECT * FROM t; -- => 1|a;2|b;11|c;10|d;12|e
UPDATE t SET v = 'z' WHERE id = 1;
CREATE TABLE names (name VARCHAR PRIMARY KEY, id TINYINT AUTO_INCREMENT(125));
INSERT INTO names (name) VALUES ('x');
INSERT INTO names (name) VALUES ('x'), ('y');
SELECT * FROM names; -- => x|125;y|127
INSERT INTO names (name) VALUES ('z'); -- => error NUMERIC_OVERFLOW: run out
CREATE TABLE c (id INT AUTO_INCREMENT, v INT) AS SELECT NULL, 5;
SELECT * FROM c; -- => 1|5

-- case: Labels
CREATE TABLE t (n INT);
CREATE TABLE other (n INT);
INSERT INTO t WITH LABEL first VALUES (1);
INSERT INTO t WITH LABEL first (n) VALUES (1);
INSERT INTO t (n) WITH LABEL 'second' WITH label AS (SELECT 2) SELECT * FROM label;
INSERT INTO t WITH LABEL failed VALUES ('x'); -- => error
INSERT INTO t WITH LABEL failed VALUES (3);
SELECT * FROM t; -- => 1;2;3
INSERT INTO other WITH LABEL first VALUES (1); -- => error ALREADY_EXISTS: another table

-- case: Definitions that make no sense
CREATE TABLE t (k INT, d DATE) PRIMARY KEY (k) PARTITION BY (d); -- => error INVALID_STATEMENT: Partition column d must be part of the PRIMARY KEY
CREATE TABLE t (k INT, v INT) AGGREGATE KEY (k); -- => error INVALID_STATEMENT: needs SUM
CREATE TABLE t (k INT, v INT SUM) UNIQUE KEY (k); -- => error INVALID_STATEMENT: takes no SUM
CREATE TABLE t (k INT, v VARCHAR SUM); -- => error TYPE_MISMATCH
CREATE TABLE t (k INT, v INT SUM) AGGREGATE KEY (k) DISTRIBUTED BY HASH (v); -- => error INVALID_STATEMENT: Bucket column v
CREATE TABLE t (k INT PRIMARY KEY, v INT PRIMARY KEY); -- => error SYNTAX_ERROR: already has a key
CREATE TABLE t (k INT, UNIQUE (k)); -- => error NOT_SUPPORTED
CREATE TABLE t (k INT, s INT) PROPERTIES ("function_column.sequence_col" = "s"); -- => error INVALID_STATEMENT
CREATE TABLE t (k VARCHAR AUTO_INCREMENT); -- => error INVALID_STATEMENT
CREATE TABLE t (k INT) PROPERTIES ("store_row_column" = "true"); -- => error INVALID_STATEMENT

-- case: A join on a whole key adds no row
CREATE TABLE dim (k INT PRIMARY KEY, v INT);
CREATE TABLE fact (k INT);
INSERT INTO dim VALUES (1, 1), (2, 1);
INSERT INTO dim VALUES (1, 1);
INSERT INTO fact VALUES (1), (1), (3);
SELECT count(*) FROM fact LEFT JOIN dim ON fact.k = dim.k; -- => 3
SELECT count(*) FROM fact LEFT JOIN dim ON fact.k = dim.v; -- => 5

-- case: Keys are listed as constraints
CREATE TABLE listed_p (v INT, b INT, a INT) PRIMARY KEY (a, b);
CREATE TABLE listed_u (k INT, v INT) UNIQUE KEY (k);
CREATE TABLE listed_d (k INT, v INT) DUPLICATE KEY (k);
SELECT table_name, constraint_type, column_name, ordinal_position
FROM information_schema.table_constraints JOIN information_schema.key_column_usage USING (table_schema, table_name, constraint_name)
WHERE table_schema = database(); -- => listed_p|PRIMARY KEY|a|1;listed_p|PRIMARY KEY|b|2;listed_u|UNIQUE|k|1
