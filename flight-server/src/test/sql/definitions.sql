-- The format is described in SqlCase.java.

-- case: Databases
SHOW DATABASES; -- => information_schema;main
CREATE DATABASE Shop;
CREATE DATABASE shop; -- => error ALREADY_EXISTS
CREATE DATABASE IF NOT EXISTS SHOP;
SHOW DATABASES LIKE 's%'; -- => Shop
USE shopp; -- => error NOT_FOUND: There is no database shopp; did you mean Shop?
USE default_catalog.shop;
SELECT database(), catalog(); -- => Shop|default_catalog
CREATE TABLE Items (Id INT);
INSERT INTO internal.SHOP.items VALUES (7);
USE main;
SHOW TABLES; -- => empty
SHOW FULL TABLES FROM shop; -- => Items|BASE TABLE
SELECT id, items.id, shop.items.id, default_catalog.shop.items.id FROM shop.items; -- => 7|7|7|7
SELECT * FROM hive.shop.items; -- => error NOT_FOUND: There is no catalog hive
SELECT * FROM shop.item; -- => error NOT_FOUND: There is no table Shop.item; did you mean Items?
USE shop;
DROP DATABASE shop;
SELECT * FROM items; -- => error NOT_FOUND: no longer exists
DROP DATABASE shop; -- => error NOT_FOUND
DROP DATABASE IF EXISTS shop;
DROP TABLE IF EXISTS shop.items;
SHOW DATABASES; -- => information_schema;main

-- case: Tables come and go
CREATE TABLE t (a INT);
INSERT INTO t VALUES (1);
CREATE TABLE T (b INT); -- => error ALREADY_EXISTS
CREATE TABLE IF NOT EXISTS t AS SELECT 2 AS a;
SELECT * FROM t; -- => 1
DROP TABLE t FORCE;
DROP TABLE t; -- => error NOT_FOUND
CREATE TABLE t (a STRING);
SELECT count(*), min(a), count(a) FROM t; -- => 0|NULL|0

-- case: Every clause, in StarRocks' spelling
CREATE TABLE visits (
  day DATE NOT NULL COMMENT "when",
  site INT DEFAULT "7",
  page VARCHAR(20) DEFAULT 'it''s' COMMENT 'where',
  INDEX by_page (page) USING BITMAP COMMENT 'few pages'
) ENGINE = OLAP DUPLICATE KEY (day, site) COMMENT "log"
PARTITION BY date_trunc('month', day) DISTRIBUTED BY HASH (site) BUCKETS 3 ORDER BY (site)
PROPERTIES ("replication_num" = "1", "bloom_filter_columns" = "site, page", "compression" = "ZSTD", "in_memory" = "false");
DESCRIBE visits; -- => day|DATE|NO|false|NULL|;site|INT|YES|true|"7"|BLOOM_FILTER;page|VARCHAR(20)|YES|false|'it''s'|BLOOM_FILTER
SHOW FULL COLUMNS FROM visits FROM main LIKE 'd%'; -- => day|DATE|NO|false|NULL||when
INSERT INTO visits (day) VALUES ('2026-01-31');
INSERT INTO visits VALUES ("2026-02-01", DEFAULT, NULL);
SELECT * FROM visits ORDER BY day; -- => 2026-01-31|7|it's;2026-02-01|7|NULL

-- case: Every clause, in Doris' spelling
CREATE TABLE visits (`at` DATETIMEV2(3) NOT NULL, site INT(11), seen DATETIME DEFAULT CURRENT_TIMESTAMP)
DUPLICATE KEY (`at`) AUTO PARTITION BY RANGE (date_trunc(`at`, 'day')) ()
DISTRIBUTED BY RANDOM BUCKETS AUTO PROPERTIES ("replication_allocation" = "tag.location.default: 1");
INSERT INTO visits (site, `at`) VALUES (1, '2026-01-31 10:00:00');
SELECT site, seen > '2020-01-01' FROM visits; -- => 1|true

-- case: CREATE TABLE AS
CREATE TABLE squares PARTITION BY (parity) DISTRIBUTED BY HASH (n) BUCKETS 2 ORDER BY (n)
AS SELECT n, n * n AS square, n % 2 AS parity, NULL AS note FROM generate_series(1, 5) AS s (n);
SHOW COLUMNS FROM squares LIKE 'n%'; -- => n|BIGINT|YES|true|NULL|;note|VARCHAR|YES|false|NULL|
SELECT sum(square) FROM squares WHERE parity = 1; -- => 35
CREATE TABLE named (x, y DECIMAL(4,1) NOT NULL) AS SELECT n, square FROM squares ORDER BY n DESC LIMIT 2;
SELECT x, y FROM named; -- => 5|25.0;4|16.0
CREATE TABLE nothing AS SELECT * FROM squares WHERE n > 9;
SELECT count(*) FROM nothing; -- => 0
INSERT INTO squares SELECT * FROM squares;
SELECT count(*) FROM squares; -- => 10

-- case: Definitions that are refused
CREATE TABLE t; -- => error INVALID_STATEMENT: 1 to 4096 columns
CREATE TABLE t (a); -- => error INVALID_STATEMENT: Column a needs a type
CREATE TABLE t (a INT, A INT); -- => error INVALID_STATEMENT: Two columns are named A
CREATE TABLE `` (a INT); -- => error INVALID_STATEMENT: 1 to 256 characters
CREATE TABLE t (a VARCHR); -- => error NOT_FOUND: did you mean VARCHAR?
CREATE TABLE t (a DECIMAL(39,0)); -- => error INVALID_STATEMENT: the precision is 1 to 38
CREATE TABLE t (a DATE(3)); -- => error INVALID_STATEMENT: DATE(3) is not a type
CREATE TABLE t (a INT DEFAULT 'x'); -- => error INVALID_VALUE
CREATE TABLE t (a INT NOT NULL DEFAULT NULL); -- => error INVALID_VALUE
CREATE TABLE t (amount INT) ORDER BY (amout); -- => error NOT_FOUND: did you mean amount?
CREATE TABLE t (a INT) ORDER BY (a, a); -- => error INVALID_STATEMENT: listed twice
CREATE TABLE t (a INT) ORDER BY (a) ORDER BY (a); -- => error SYNTAX_ERROR: already has such a clause
CREATE TABLE t (a INT) DISTRIBUTED BY HASH (a) BUCKETS 0; -- => error INVALID_STATEMENT: from 1 to 1024
CREATE TABLE t (a INT, INDEX i (a) USING INVERTED); -- => error NOT_SUPPORTED
CREATE TABLE t (a INT) PROPERTIES ("compresion" = "zstd"); -- => error NOT_FOUND: did you mean compression?
CREATE TABLE t (a INT) PROPERTIES ("compression" = "rar"); -- => error INVALID_VALUE: LZ4, ZSTD or NONE
CREATE TABLE t (a INT) PROPERTIES ("dynamic_partition.enable" = "true"); -- => error INVALID_STATEMENT: ranges of one date
CREATE TABLE t (a, b) AS SELECT 1; -- => error INVALID_STATEMENT: has 2 columns, but the query has 1
SHOW TABLES; -- => empty

-- case: Settings
SHOW VARIABLES LIKE 'time%'; -- => time_zone|UTC
SET time_zone = '+08:00', @@session.max_threads = 1;
SELECT @@time_zone, @@max_threads; -- => +08:00|1
SET time_zone = DEFAULT, max_threads = 'many'; -- => error INVALID_VALUE: max_threads takes a number
SELECT @@time_zone; -- => +08:00
SET time_zone = 'Mars/Olympus'; -- => error INVALID_VALUE
SET timezone = 'UTC'; -- => error NOT_FOUND: did you mean time_zone?
SET SESSION pipeline_dop = 4;
SET NAMES utf8mb4;
SET autocommit = 0; -- => error NOT_SUPPORTED
SET GLOBAL time_zone = 'UTC'; -- => error NOT_SUPPORTED
SET sql_mode = 'ERROR_IF_OVERFLOW'; -- => error NOT_SUPPORTED
SET enable_top_n = off;
SELECT @@enable_top_n; -- => false
