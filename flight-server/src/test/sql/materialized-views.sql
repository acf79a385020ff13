-- case: A synchronous view follows every kind of write
CREATE TABLE sales (day DATE, shop INT, item VARCHAR, amount BIGINT) PARTITION BY (day);
INSERT INTO sales VALUES ('2026-01-01', 1, 'tea', 10), ('2026-01-01', 1, 'jam', 5), ('2026-01-02', 2, 'tea', NULL);
CREATE MATERIALIZED VIEW by_shop AS
  SELECT shop, count(*) AS n, sum(amount) AS total, avg(amount) AS mean, min(amount) AS least FROM sales GROUP BY shop;
SELECT * FROM by_shop; -- => 1|2|15|7.5|5;2|1|NULL|NULL|NULL
INSERT INTO sales VALUES ('2026-01-03', 2, 'tea', 7), ('2026-01-01', NULL, 'tea', 1);
SELECT shop, sum(amount), count(amount) FROM sales GROUP BY shop; -- => 1|15|2;2|7|1;NULL|1|1
DELETE FROM sales WHERE amount = 5;
SELECT shop, min(amount) FROM sales GROUP BY shop; -- => 1|10;2|7;NULL|1
UPDATE sales SET shop = 3 WHERE amount = 7;
SELECT shop, n, total FROM by_shop; -- => 1|1|10;2|1|NULL;3|1|7;NULL|1|1
ALTER TABLE sales DROP PARTITION p20260101;
SELECT count(*), sum(amount) FROM sales; -- => 2|7
RECOVER PARTITION p20260101 FROM sales;
SELECT count(*), sum(amount) FROM sales; -- => 4|18
TRUNCATE TABLE sales;
SELECT count(*), sum(amount), min(amount) FROM sales; -- => 0|NULL|NULL
SELECT * FROM by_shop; -- => empty

-- case: Deleted rows leave no group and no sum behind
CREATE TABLE t (k INT PRIMARY KEY, g INT, v INT);
CREATE MATERIALIZED VIEW sums AS SELECT g, sum(v) AS total FROM t GROUP BY g;
INSERT INTO t VALUES (1, 1, 5), (2, 1, NULL), (3, 2, 4), (4, 3, 1), (5, 3, 1), (6, 3, 1), (7, 3, 1), (8, 3, 1), (9, 3, 1);
DELETE FROM t WHERE k = 1;
INSERT INTO t VALUES (3, 3, 2);
SELECT g, sum(v) FROM t GROUP BY g; -- => 1|NULL;3|8
SELECT DISTINCT g FROM t; -- => 1;3
SELECT count(DISTINCT g), min(g), max(g) FROM t WHERE g < 3; -- => 1|1|1

-- case: Distinct counts, with negative numbers and NULL
CREATE TABLE visits (page INT, who INT);
CREATE MATERIALIZED VIEW people AS
  SELECT page, count(DISTINCT who) AS exact, approx_count_distinct(who) AS near FROM visits GROUP BY page;
INSERT INTO visits VALUES (1, 7), (1, 7), (1, -1), (2, 0), (2, 7), (3, NULL);
INSERT INTO visits VALUES (1, 7), (2, -1);
SELECT page, count(DISTINCT who) FROM visits GROUP BY page; -- => 1|2;2|3;3|0
SELECT count(DISTINCT who), approx_count_distinct(who) FROM visits; -- => 3|3

-- case: The peers' views of bitmaps and sketches
CREATE TABLE visits (page INT, who INT);
INSERT INTO visits VALUES (1, 7), (1, 7), (1, 8), (2, 7);
CREATE MATERIALIZED VIEW sets AS
  SELECT page, bitmap_union(to_bitmap(who)) AS exact, hll_union(hll_hash(who)) AS near FROM visits GROUP BY page;
SELECT page, bitmap_count(exact), hll_cardinality(near) FROM sets; -- => 1|2|2;2|1|1
SELECT count(DISTINCT who) FROM visits; -- => 2

-- case: Rollups
CREATE TABLE hits (site INT, page INT, n BIGINT SUM, worst INT MAX, latest INT REPLACE) AGGREGATE KEY (site, page);
INSERT INTO hits VALUES (1, 1, 1, 5, 1), (1, 2, 2, 6, 1), (2, 1, 4, 7, 1);
ALTER TABLE hits ADD ROLLUP by_site (site, n, worst);
ALTER TABLE hits ADD ROLLUP by_page (page, site, latest);
ALTER TABLE hits ADD ROLLUP bad (site, latest); -- => error INVALID_STATEMENT: needs all the table's keys
ALTER TABLE hits ADD ROLLUP bad (nothing); -- => error NOT_FOUND
INSERT INTO hits VALUES (1, 1, 10, 2, 9), (2, 2, 1, 8, 9);
SELECT * FROM by_site; -- => 1|13|6;2|5|8
SELECT site, latest FROM hits WHERE page = 1; -- => 1|9;2|1
ALTER TABLE hits DROP ROLLUP by_site;
ALTER TABLE hits DROP ROLLUP by_site; -- => error NOT_FOUND: has no rollup
ALTER TABLE hits DROP ROLLUP IF EXISTS by_site;
DROP MATERIALIZED VIEW by_page ON hits;
SHOW TABLES; -- => hits

-- case: A view goes, and comes back, with its table, and follows its name
CREATE TABLE t (g INT, v INT, spare INT);
INSERT INTO t VALUES (1, 2, 0), (1, 3, 0);
CREATE MATERIALIZED VIEW sums AS SELECT t.g, sum(v) AS total FROM t GROUP BY t.g;
ALTER TABLE t DROP COLUMN v; -- => error INVALID_STATEMENT: Materialized view sums reads column v
ALTER TABLE t RENAME COLUMN g TO h; -- => error INVALID_STATEMENT: Materialized view sums reads column g
ALTER TABLE t DROP COLUMN spare;
ALTER TABLE t MODIFY COLUMN g VARCHAR;
SELECT g || '!', total FROM sums; -- => 1!|5
ALTER TABLE t RENAME u;
INSERT INTO u VALUES ('1', 1);
SELECT * FROM sums; -- => 1|6
DROP TABLE u;
SHOW TABLES; -- => empty
RECOVER TABLE u;
SELECT * FROM sums; -- => 1|6

-- case: A view over a join is never stale, whichever table changes
CREATE TABLE orders (day INT, customer INT, amount INT) PARTITION BY (day);
CREATE TABLE customers (id INT PRIMARY KEY, region VARCHAR);
INSERT INTO customers VALUES (1, 'north'), (2, 'south');
INSERT INTO orders VALUES (1, 1, 10), (1, 1, 20), (1, 2, 1), (2, 2, 2), (2, 2, 3), (2, 3, 100);
CREATE MATERIALIZED VIEW by_region REFRESH MANUAL AS
  SELECT region, sum(amount) AS total FROM orders JOIN customers ON id = customer GROUP BY region;
SELECT region, sum(amount) FROM customers, orders WHERE customer = id GROUP BY 1; -- => north|30;south|6
INSERT INTO orders VALUES (2, 1, 5), (3, 2, 4);
SELECT * FROM by_region; -- => north|35;south|10
INSERT INTO customers VALUES (3, 'north');
SELECT * FROM by_region; -- => north|135;south|10
REFRESH MATERIALIZED VIEW by_region;
SELECT * FROM by_region; -- => north|135;south|10
SELECT sum(amount) FROM orders LEFT JOIN customers ON id = customer AND region = 'south'; -- => 145
DROP TABLE customers;
SELECT * FROM by_region; -- => error NOT_FOUND: There is no table main.customers
REFRESH MATERIALIZED VIEW by_region; -- => error NOT_FOUND: There is no table main.customers

-- case: Times roll up, and a filter that cuts a unit reads the table
CREATE TABLE ticks (seen DATETIME, v INT);
INSERT INTO ticks VALUES ('2026-01-31 10:00:00', 1), ('2026-01-31 10:30:00', 2), ('2026-01-31 23:59:59', 4), ('2026-02-01 00:00:00', 8);
CREATE MATERIALIZED VIEW hourly AS SELECT date_trunc('hour', seen) AS hour, sum(v) AS total FROM ticks GROUP BY 1;
SELECT month(seen), sum(v) FROM ticks GROUP BY 1; -- => 1|7;2|8
SELECT sum(v) FROM ticks WHERE seen >= '2026-01-31 11:00:00' AND seen < '2026-02-01'; -- => 4
SELECT sum(v) FROM ticks WHERE seen >= '2026-01-31 10:15:00'; -- => 14
SELECT sum(v) FROM ticks WHERE seen <= '2026-01-31 10:00:00'; -- => 1

-- case: Units of time that hold a whole partition, and those that cut one
CREATE TABLE ticks (seen DATETIME, v INT) PARTITION BY date_trunc('week', seen);
INSERT INTO ticks VALUES ('2026-01-05 00:00:00', 1), ('2026-01-11 23:59:59', 2), ('2026-01-31 12:00:00', 4), ('2026-01-31 13:00:00', 8), (NULL, 16);
CREATE MATERIALIZED VIEW monthly AS SELECT date_trunc('month', seen) AS month, sum(v) AS total FROM ticks GROUP BY 1;
INSERT INTO ticks VALUES ('2026-02-01 00:00:00', 32), ('2026-02-02 00:00:00', 64), ('2026-01-06 00:00:00', 128);
DELETE FROM ticks WHERE v = 2;
SELECT * FROM monthly; -- => 2026-01-01 00:00:00|141;2026-02-01 00:00:00|96;NULL|16
DELETE FROM ticks WHERE v = 64;
SELECT * FROM monthly; -- => 2026-01-01 00:00:00|141;2026-02-01 00:00:00|32;NULL|16

-- case: A view of one time zone does not answer for another
CREATE TABLE ticks (seen TIMESTAMPTZ, v INT);
INSERT INTO ticks VALUES ('2026-01-01 23:00:00+00', 1), ('2026-01-01 23:30:00+00', 2), ('2026-01-01 01:00:00+00', 4);
CREATE MATERIALIZED VIEW daily AS SELECT CAST(seen AS DATE) AS day, sum(v) AS total FROM ticks GROUP BY 1;
SET time_zone = '+03:00';
INSERT INTO ticks VALUES ('2026-01-01 22:00:00+00', 8);
SELECT * FROM daily; -- => 2026-01-01|4;2026-01-02|11
SET time_zone = 'UTC';
SELECT * FROM daily; -- => 2026-01-01|15

-- case: A row that a view cannot take is still written
CREATE TABLE t (text VARCHAR);
CREATE MATERIALIZED VIEW numbers AS SELECT sum(CAST(text AS INT)) AS total FROM t;
INSERT INTO t VALUES ('1'), ('x');
SELECT count(*) FROM t; -- => 2
REFRESH MATERIALIZED VIEW numbers; -- => error INVALID_VALUE
CREATE MATERIALIZED VIEW again AS SELECT sum(CAST(text AS INT)) AS total FROM t; -- => error INVALID_VALUE
SHOW TABLES; -- => numbers;t
DELETE FROM t WHERE text = 'x';
SELECT * FROM numbers; -- => 1

-- case: The peers' ways to say when a view is refreshed
CREATE TABLE t (g INT, v INT);
CREATE MATERIALIZED VIEW a PARTITION BY g DISTRIBUTED BY HASH (g) BUCKETS 4 REFRESH ASYNC AS SELECT g, sum(v) AS s FROM t GROUP BY g;
CREATE MATERIALIZED VIEW b (k, s) COMMENT 'hourly' ORDER BY (k) REFRESH ASYNC EVERY (INTERVAL 1 HOUR)
  PROPERTIES ('replication_num' = '1') AS SELECT g, sum(v) FROM t GROUP BY g;
CREATE MATERIALIZED VIEW c BUILD DEFERRED REFRESH AUTO ON MANUAL AS SELECT g FROM t;
CREATE MATERIALIZED VIEW d BUILD IMMEDIATE REFRESH COMPLETE ON SCHEDULE EVERY 10 MINUTE AS SELECT g FROM t;
CREATE MATERIALIZED VIEW IF NOT EXISTS d REFRESH ON COMMIT AS SELECT v FROM t;
ALTER MATERIALIZED VIEW a REFRESH MANUAL;
REFRESH MATERIALIZED VIEW c COMPLETE;
REFRESH MATERIALIZED VIEW a FORCE WITH SYNC MODE;
SHOW CREATE MATERIALIZED VIEW b;
-- => b|CREATE MATERIALIZED VIEW `b` (`k`, `s`) COMMENT 'hourly' ORDER BY (`k`) REFRESH ASYNC EVERY (INTERVAL 1 HOUR) PROPERTIES ('compression' = 'LZ4', 'replication_num' = '1') AS SELECT g, sum(v) FROM t GROUP BY g
SHOW MATERIALIZED VIEWS LIKE 'z%'; -- => empty
SELECT table_name, refresh_type, state FROM information_schema.materialized_views;
-- => a|MANUAL|FRESH;b|ASYNC EVERY (INTERVAL 1 HOUR)|FRESH;c|DEFERRED MANUAL|FRESH;d|ASYNC EVERY (INTERVAL 10 MINUTE)|FRESH

-- case: What cannot be a materialized view
CREATE TABLE t (g INT, seen DATE);
CREATE VIEW plain AS SELECT g FROM t;
CREATE MATERIALIZED VIEW m AS SELECT g FROM t WHERE seen > current_date(); -- => error NOT_SUPPORTED: depend on the time
CREATE MATERIALIZED VIEW m AS SELECT g FROM t WHERE rand() < 0.5; -- => error NOT_SUPPORTED: depend on chance
CREATE MATERIALIZED VIEW m AS SELECT 1 AS one; -- => error NOT_SUPPORTED: read no table
CREATE MATERIALIZED VIEW m AS SELECT g FROM t LIMIT 1; -- => error NOT_SUPPORTED: limit rows
CREATE MATERIALIZED VIEW m AS SELECT g FROM t, information_schema.tables; -- => error NOT_SUPPORTED: system tables
CREATE MATERIALIZED VIEW m AS SELECT a.g FROM t AS a JOIN t AS b USING (g); -- => error NOT_SUPPORTED: REFRESH ASYNC
CREATE MATERIALIZED VIEW m REFRESH MANUAL ASYNC AS SELECT g FROM t; -- => error SYNTAX_ERROR: REFRESH takes one of
CREATE MATERIALIZED VIEW m PROPERTIES ('mv_rewrite_staleness_second' = '60') AS SELECT g FROM t; -- => error NOT_SUPPORTED
CREATE MATERIALIZED VIEW t AS SELECT g FROM plain; -- => error ALREADY_EXISTS
REFRESH MATERIALIZED VIEW plain; -- => error INVALID_STATEMENT: not materialized
DROP MATERIALIZED VIEW plain; -- => error INVALID_STATEMENT: not materialized
DROP MATERIALIZED VIEW IF EXISTS m;
CREATE MATERIALIZED VIEW m AS SELECT g FROM t;
CREATE OR REPLACE VIEW m AS SELECT g FROM t; -- => error INVALID_STATEMENT: drop it first
ALTER MATERIALIZED VIEW m REFRESH MANUAL; -- => error NOT_SUPPORTED: to or from SYNC
INSERT INTO m VALUES (1); -- => error INVALID_STATEMENT: is a view

-- case: The SQL cache follows writes, schema changes and the time zone
SET enable_sql_cache = true;
CREATE TABLE t (seen TIMESTAMPTZ, text VARCHAR);
INSERT INTO t VALUES ('2026-01-01 23:00:00+00', 'a string that is too long to lie in its view');
SELECT CAST(seen AS DATE), text FROM t; -- => 2026-01-01|a string that is too long to lie in its view
SELECT CAST(seen AS DATE), text FROM t; -- => 2026-01-01|a string that is too long to lie in its view
SET time_zone = '+03:00';
SELECT CAST(seen AS DATE), text FROM t; -- => 2026-01-02|a string that is too long to lie in its view
UPDATE t SET text = '1';
SELECT CAST(seen AS DATE), text FROM t; -- => 2026-01-02|1
CREATE TABLE u LIKE t;
ALTER TABLE t SWAP WITH u;
SELECT CAST(seen AS DATE), text FROM t; -- => empty
