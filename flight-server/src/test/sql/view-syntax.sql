-- case: Defining views
CREATE TABLE t (a INT, b VARCHAR);
INSERT INTO t VALUES (1, 'x'), (2, 'y');
CREATE VIEW v (n COMMENT 'A number', s) COMMENT 'Large' AS SELECT * FROM t WHERE a > 1;
CREATE VIEW w AS WITH c AS (SELECT n FROM v) SELECT x.n + y.n AS twice FROM c x, c y;
SELECT main.v.n, s, twice FROM v, w; -- => 2|y|4
SHOW FULL TABLES; -- => t|BASE TABLE;v|VIEW;w|VIEW
SHOW FULL COLUMNS FROM v; -- => n|INT|YES|false|NULL||A number;s|VARCHAR|YES|false|NULL||
SHOW CREATE VIEW v; -- => v|CREATE VIEW `v` (`n` COMMENT 'A number', `s`) COMMENT 'Large' AS SELECT * FROM t WHERE a > 1
CREATE VIEW v AS SELECT 1; -- => error ALREADY_EXISTS
CREATE VIEW IF NOT EXISTS v AS SELECT 1;
ALTER VIEW v AS SELECT a AS n FROM t WHERE a = 1;
SELECT * FROM w; -- => 2
CREATE OR REPLACE VIEW v AS SELECT twice AS n FROM w; -- => error INVALID_STATEMENT: A view cannot read itself: main.v reads main.w reads main.v
CREATE OR REPLACE VIEW t AS SELECT 1; -- => error ALREADY_EXISTS
CREATE TABLE v (a INT); -- => error ALREADY_EXISTS
ALTER VIEW missing AS SELECT 1; -- => error NOT_FOUND: There is no view main.missing
CREATE VIEW bad AS SELECT a, a FROM t; -- => error INVALID_STATEMENT: Several columns are named a
CREATE VIEW bad AS SELECT ?; -- => error INVALID_STATEMENT: The query of a view cannot have a ?
INSERT INTO v VALUES (1); -- => error INVALID_STATEMENT: main.v is a view, not a table
DROP TABLE IF EXISTS v; -- => error INVALID_STATEMENT: main.v is a view, not a table
DROP VIEW t; -- => error INVALID_STATEMENT: main.t is a table, not a view
DROP TABLE t;
SELECT * FROM v; -- => error NOT_FOUND: in view main.v
CREATE TABLE t (a DOUBLE);
SELECT * FROM v; -- => error INVALID_STATEMENT: The columns that view main.v reads have changed
DROP VIEW v;
DROP VIEW IF EXISTS v;
DROP VIEW IF EXISTS nowhere.v;
DROP VIEW v; -- => error NOT_FOUND: There is no view main.v

-- case: A view means what it meant to its author
CREATE TABLE t (a INT);
INSERT INTO t VALUES (1);
CREATE DATABASE other;
CREATE VIEW other.named AS SELECT "a" FROM t;
SET sql_mode = '';
CREATE VIEW other.quoted AS SELECT "it's" AS s, "t".a FROM t;
USE other;
CREATE TABLE t (a INT);
SELECT * FROM named; -- => 1
SET sql_mode = DEFAULT;
WITH t AS (SELECT 5 AS a) SELECT * FROM quoted; -- => it's|1
SHOW CREATE TABLE quoted; -- => quoted|CREATE VIEW `quoted` (`s`, `a`) AS SELECT 'it''s' AS s, "t".a FROM t

-- case: information_schema is read-only
SHOW FULL TABLES FROM information_schema LIKE 'views'; -- => views|SYSTEM VIEW
SELECT schemata.schema_name FROM information_schema.schemata; -- => information_schema;main
CREATE TABLE information_schema.t (a INT); -- => error INVALID_STATEMENT: information_schema is read-only
CREATE VIEW information_schema.v AS SELECT 1; -- => error INVALID_STATEMENT: information_schema is read-only
INSERT INTO information_schema.views SELECT 1; -- => error INVALID_STATEMENT: information_schema is read-only
DROP TABLE IF EXISTS information_schema.views; -- => error INVALID_STATEMENT: information_schema is read-only
DROP DATABASE information_schema; -- => error INVALID_STATEMENT: information_schema is read-only
