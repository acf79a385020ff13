-- case: databases, tables, views and columns
CREATE DATABASE Shop;
CREATE TABLE Shop.Orders (
  id BIGINT NOT NULL COMMENT 'its number', day DATE, at DATETIME, city VARCHAR(40) DEFAULT 'Oslo', amount DECIMAL(10,2),
  INDEX by_city (city) USING BITMAP COMMENT 'few cities')
DUPLICATE KEY (id) COMMENT 'what was sold' PARTITION BY date_trunc('day', day);
INSERT INTO Shop.Orders (id, day) VALUES (1, '2026-09-01'), (2, '2026-09-01'), (3, '2026-09-02');
CREATE TABLE plain (a INT);
CREATE VIEW Shop.Cities AS SELECT city FROM Shop.Orders;
SELECT catalog_name, schema_name FROM information_schema.schemata;
-- => default_catalog|information_schema;default_catalog|main;default_catalog|Shop
SELECT table_schema, table_name, table_type, engine, table_rows, table_comment, create_time
FROM INFORMATION_SCHEMA.TABLES WHERE table_type <> 'SYSTEM VIEW';
-- => Shop|Cities|VIEW|NULL|NULL||NULL;Shop|Orders|BASE TABLE|Sheaf|3|what was sold|NULL;main|plain|BASE TABLE|Sheaf|0||NULL
SELECT column_name, ordinal_position, is_nullable, data_type, column_type, column_key, column_default, column_comment
FROM information_schema.columns WHERE table_name = 'Orders' AND ordinal_position IN (1, 4, 5) ORDER BY 2;
-- => id|1|NO|bigint|bigint|DUP|NULL|its number;city|4|YES|varchar|varchar(40)||'Oslo'|;amount|5|YES|decimal|decimal(10,2)||NULL|
SELECT character_maximum_length, character_octet_length, numeric_precision, numeric_scale, datetime_precision
FROM information_schema.columns WHERE table_name = 'Orders' ORDER BY ordinal_position;
-- => NULL|NULL|19|0|NULL;NULL|NULL|NULL|NULL|NULL;NULL|NULL|NULL|NULL|6;40|160|NULL|NULL|NULL;NULL|NULL|10|2|NULL
SELECT v.table_name, v.view_definition, c.column_name
FROM information_schema.views v JOIN information_schema.columns c USING (table_schema, table_name);
-- => Cities|SELECT city FROM Shop.Orders|city
SELECT table_name, partition_name, partition_ordinal_position, partition_method, partition_expression, table_rows
FROM information_schema.partitions;
-- => Orders|p20260901|1|RANGE|day|2;Orders|p20260902|2|RANGE|day|1;plain|NULL|NULL|NULL|NULL|0
SELECT table_name, index_name, column_name, index_type, index_comment FROM information_schema.statistics;
-- => Orders|by_city|city|BITMAP|few cities
ALTER TABLE Shop.Orders COMPACT;
SELECT t.data_length = sum(p.data_length), t.data_length > 0
FROM information_schema.tables t JOIN information_schema.partitions p ON p.table_name = t.table_name
WHERE t.table_name = 'Orders' GROUP BY t.data_length; -- => true|true
DROP DATABASE Shop;
SELECT count(*) FROM information_schema.columns WHERE table_schema = 'Shop'; -- => 0

-- case: it describes itself, and can be the current database
USE Information_Schema;
SELECT database(); -- => information_schema
SHOW TABLES LIKE '%variables'; -- => global_variables;session_variables
SELECT table_type FROM `tables` WHERE table_name = 'routines'; -- => SYSTEM VIEW
SELECT column_name FROM `columns` WHERE table_name = 'session_variables'; -- => VARIABLE_NAME;VARIABLE_VALUE
SELECT count(*) FROM table_constraints LEFT JOIN key_column_usage USING (constraint_name); -- => 0
SELECT routine_name FROM routines; -- => empty
SELECT s.maxlen, c.pad_attribute FROM character_sets s JOIN collations c ON c.collation_name = s.default_collate_name;
-- => 4|NO PAD
SET time_zone = 'Asia/Tokyo';
SELECT s.variable_value, g.variable_value FROM session_variables s JOIN global_variables g USING (variable_name)
WHERE variable_name = 'time_zone'; -- => Asia/Tokyo|UTC
SELECT * FROM tabels; -- => error NOT_FOUND: did you mean tables?

-- case: it is read-only
CREATE DATABASE INFORMATION_SCHEMA; -- => error
DROP DATABASE IF EXISTS information_schema; -- => error INVALID_STATEMENT: read-only
CREATE TABLE information_schema.t (a INT); -- => error INVALID_STATEMENT: read-only
CREATE TABLE information_schema.t AS SELECT 1 AS a; -- => error INVALID_STATEMENT: read-only
CREATE VIEW information_schema.v AS SELECT 1; -- => error INVALID_STATEMENT: read-only
DROP TABLE IF EXISTS information_schema.`tables`; -- => error INVALID_STATEMENT: read-only
INSERT INTO information_schema.engines (engine) VALUES ('x'); -- => error INVALID_STATEMENT: read-only

-- case: statistics follow every write
CREATE TABLE t (k INT, s VARCHAR, x DOUBLE, nothing INT, big LARGEINT, a ARRAY<INT>) DISTRIBUTED BY HASH(k) BUCKETS 3;
SELECT DISTINCT row_count, null_count, distinct_count, min_value FROM information_schema.column_statistics; -- => 0|0|0|NULL
INSERT INTO t VALUES (0, 'ab', -0.0, NULL, 170141183460469231731687303715884105727, [1]), (-7, NULL, 0.0, NULL, 1, [1]);
INSERT INTO t VALUES (0, 'abcd', 2.5, NULL, NULL, [2, 3]), (300, 'ab', NULL, NULL, 1, NULL);
SELECT column_name, row_count, null_count, distinct_count, min_value, max_value
FROM information_schema.column_statistics WHERE column_name <> 'x';
-- => k|4|0|3|-7|300;s|4|1|2|ab|abcd;nothing|4|4|0|NULL|NULL;big|4|1|2|1|170141183460469231731687303715884105727;a|4|1|2|NULL|NULL
SELECT column_name, distinct_count, round(avg_length * 3) FROM information_schema.column_statistics
WHERE column_name IN ('k', 's', 'x', 'big'); -- => k|3|6;s|2|8;x|2|24;big|2|48

-- case: a table and a view cannot share a name
CREATE TABLE t (a INT);
CREATE VIEW v AS SELECT 1 AS one;
CREATE VIEW T AS SELECT 1; -- => error ALREADY_EXISTS
CREATE OR REPLACE VIEW t AS SELECT 1; -- => error
CREATE TABLE V (a INT); -- => error ALREADY_EXISTS
CREATE TABLE v AS SELECT 1 AS a; -- => error ALREADY_EXISTS
DROP TABLE IF EXISTS v; -- => error INVALID_STATEMENT: a view
DROP VIEW IF EXISTS t; -- => error INVALID_STATEMENT: a table
DROP VIEW IF EXISTS absent;
CREATE VIEW IF NOT EXISTS v AS SELECT 2;
SELECT * FROM v; -- => 1
ALTER VIEW v AS SELECT 3;
SELECT * FROM v; -- => 3
ALTER VIEW absent AS SELECT 3; -- => error NOT_FOUND
DROP VIEW V;
CREATE TABLE v (a INT);
