-- case: Integers widen, and overflow is an error
CREATE TABLE t (a TINYINT, b INT, c BIGINT);
INSERT INTO t VALUES (127, 2147483647, 9223372036854775807), (-128, -2147483648, -9223372036854775808), (NULL, NULL, NULL);
SELECT a + a, a * a, -a, b * b, b - a FROM t; -- => 254|16129|-127|4611686014132420609|2147483520;-256|16384|128|4611686018427387904|-2147483520;NULL|NULL|NULL|NULL|NULL
SELECT c - a, c % -1 FROM t; -- => 9223372036854775680|0;-9223372036854775680|0;NULL|NULL
SELECT c + 1 FROM t; -- => error NUMERIC_OVERFLOW: 9223372036854775807 + 1 does not fit BIGINT
SELECT -c FROM t; -- => error NUMERIC_OVERFLOW: -9223372036854775808
SELECT c DIV -1 FROM t; -- => error NUMERIC_OVERFLOW
SELECT c + 1 FROM t WHERE c < 0; -- => -9223372036854775807
SELECT true + true, '2' * 3, NULL + 1; -- => 2|6|NULL
SELECT DATE '2031-01-09' + 1; -- => error TYPE_MISMATCH: INTERVAL

-- case: Division
CREATE TABLE t (x INT, y INT);
INSERT INTO t VALUES (7, 2), (-7, 2), (7, -2), (7, 0), (NULL, 0);
SELECT x / y, x DIV y, x % y, mod(x, y), pmod(x, y) FROM t; -- => 3.5|3|1|1|1;-3.5|-3|-1|-1|1;-3.5|-3|1|1|-1;NULL|NULL|NULL|NULL|NULL;NULL|NULL|NULL|NULL|NULL
SELECT 1.0 / 3, 2 / 3.0, -2.00 / 3, 1.5 / 0, 7.5 DIV 2, -7.5 % 2, 7 % 2.5, 1.5 % 0; -- => 0.3333333|0.666667|-0.66666667|NULL|3|-1.5|2.0|NULL
SELECT 7.5e0 DIV 2, -7.5e0 DIV 2, -7.5e0 % 2, 1e0 / -0e0, 1e0 % 0, pmod(-7.5e0, 2); -- => 3|-3|-1.5|NULL|NULL|0.5

-- case: Decimals are exact to 38 digits
CREATE TABLE t (price DECIMAL(10,2), big DECIMAL(38,4));
INSERT INTO t VALUES (0.10, 9999999999999999999999999999999998.9999), (-19.99, -0.0001);
SELECT price + 0.2, price * 3, price * price, big + 1, big / 1000000 FROM t WHERE price < 0; -- => -19.79|-59.97|399.6001|0.9999|-0.0000000001
SELECT big + 1, big % 7, price + 0.2 = 0.3 FROM t WHERE price > 0; -- => 9999999999999999999999999999999999.9999|2.9999|true
SELECT big + 2 FROM t; -- => error NUMERIC_OVERFLOW: does not fit DECIMAL(38,4)
SELECT big * price FROM t; -- => error NUMERIC_OVERFLOW
SELECT 12345678901234567890 * 1000000007, CAST(100000000000000000000000 AS DECIMAL(24,0)) / 30000000000000000000000; -- => 12345678987654320198641975230|3.333333
SELECT 0.00000000000000000001 * 0.00000000000000000001; -- => error NUMERIC_OVERFLOW: more than 38 decimal places

-- case: Exact numbers compare exactly
CREATE TABLE t (id BIGINT, whole DECIMAL(38,0), part DECIMAL(38,37));
INSERT INTO t VALUES (9007199254740993, 9007199254740992, 1.5), (2, 2, 2), (-3, -99999999999999999999999999999999999999, -2.9);
SELECT id FROM t WHERE id > whole; -- => 9007199254740993;-3
SELECT id FROM t WHERE whole = part OR whole < part; -- => 2;-3
SELECT id FROM t WHERE id > 1.5 AND id <> 9007199254740992.9; -- => 9007199254740993;2
SELECT id FROM t WHERE id IN (2.5, -3.0, 99999999999999999999); -- => -3
SELECT id FROM t WHERE part < 1000 AND part >= -2.9 AND id NOT BETWEEN 2.1 AND 1e30; -- => 2;-3
SELECT id FROM t WHERE id = '9007199254740993' AND id <> CAST(whole AS VARCHAR); -- => 9007199254740993
SELECT id FROM t WHERE id = 'two'; -- => error INVALID_VALUE: 'two'

-- case: NaN is the greatest number, and the zeros are equal
CREATE TABLE t (id INT, x DOUBLE, y DOUBLE);
INSERT INTO t VALUES (1, 'NaN', 'NaN'), (2, 'NaN', 'Infinity'), (3, '-0', 0), (4, 1, 'NaN'), (5, NULL, NULL), (6, NULL, 1);
SELECT x = y, x < y, x >= y, x <=> y, greatest(x, y) FROM t ORDER BY id; -- => true|false|true|true|NaN;false|false|true|false|NaN;true|false|true|true|-0;false|true|false|false|NaN;NULL|NULL|NULL|true|NULL;NULL|NULL|NULL|false|NULL

-- case: Three-valued logic
CREATE TABLE t (a BOOLEAN, b BOOLEAN);
INSERT INTO t VALUES (true, NULL), (false, NULL), (NULL, NULL), (NULL, false), (NULL, true);
SELECT a, b, a AND b, a OR b, NOT a FROM t; -- => true|NULL|NULL|true|false;false|NULL|false|NULL|true;NULL|NULL|NULL|NULL|NULL;NULL|false|false|NULL|NULL;NULL|true|NULL|true|NULL
SELECT a IN (true, NULL), a IN (b, false), a NOT IN (true), isnull(b) FROM t WHERE a IS NOT NULL; -- => true|NULL|false|true;NULL|true|true|true
SELECT a || b FROM t; -- => error TYPE_MISMATCH: OR

-- case: A branch raises no error for a row that does not reach it
CREATE TABLE t (kind VARCHAR, v VARCHAR, n BIGINT);
INSERT INTO t VALUES ('int', '12', 1), ('word', 'twelve', 9223372036854775807), ('int', NULL, NULL), ('int', '5', 2);
SELECT CASE WHEN kind = 'int' THEN CAST(v AS INT) ELSE -1 END FROM t; -- => 12;-1;NULL;5
SELECT if(n < 100, n * 10, 0), coalesce(nullif(kind, 'int'), CAST(CAST(v AS INT) + 1 AS VARCHAR)) FROM t; -- => 10|13;0|word;0|NULL;20|6
SELECT v FROM t WHERE kind = 'word' OR CAST(v AS INT) > 10; -- => 12;twelve
SELECT v FROM t WHERE kind = 'int' AND CAST(v AS INT) > 10; -- => 12
SELECT count(CASE WHEN n = 0 THEN CAST('never' AS INT) END) FROM t; -- => 0
SELECT CASE WHEN kind = 'word' THEN CAST(v AS INT) END FROM t; -- => error INVALID_VALUE: Cannot cast 'twelve' to INT

-- case: Conditionals take the common type
SELECT ifnull(NULL, 2), nvl(1, 2.50), coalesce(NULL, NULL, 'c'), nullif(1, 1), nullif(1, NULL), if(NULL, 1, 'b'), negative(3); -- => 2|1.00|c|NULL|1|b|-3
SELECT coalesce(DATE '2031-01-09', now()), greatest(1, 2.5, 2), least('b', 'ab'), least(1, NULL), greatest(-1, 99999999999999999999); -- => 2031-01-09 00:00:00|2.5|ab|NULL|99999999999999999999
SELECT coalesce(1, DATE '2031-01-09'); -- => error TYPE_MISMATCH: no common type
SELECT if(true, 1); -- => error TYPE_MISMATCH: if(condition, a, b)
SELECT count(*), count(CASE floor(rand() * 2) WHEN 0 THEN 'heads' WHEN 1 THEN 'tails' END) FROM generate_series(1, 1000); -- => 1000|1000
