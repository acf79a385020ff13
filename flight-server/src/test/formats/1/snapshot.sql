-- What the folder's snapshot holds. The folder is never written again: a new format gets a new one.
CREATE TABLE kinds (
  id INT NOT NULL, yes BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, large LARGEINT, single FLOAT, twice DOUBLE,
  money DECIMAL(10,2), wide DECIMAL(38,10), fixed CHAR(3), words VARCHAR(20) DEFAULT 'none' COMMENT 'a remark', bytes VARBINARY,
  day DATE, moment DATETIME, zoned TIMESTAMPTZ, clock TIME, doc JSON, list ARRAY<INT>, pairs MAP<VARCHAR, INT>, parts STRUCT<a INT, b VARCHAR>
) DUPLICATE KEY (id);
INSERT INTO kinds VALUES (1, true, -128, 32767, -9223372036854775807, 170141183460469231731687303715884105727, 1.5, -0.1,
  12345678.91, 1234567890123456789012345678.0123456789, 'abc', 'größe', x'00FF', '2026-09-01', '2026-09-01 09:30:00.123456',
  '2026-09-01 09:30:00+02:00', '23:59:59', '{"a": [1, null]}', [1, NULL], map('k', 1), named_struct('a', 1, 'b', 'x'));
INSERT INTO kinds (id) VALUES (2);
ALTER TABLE kinds COMPACT;

CREATE VIEW formulas AS SELECT n AS id, 7 AS constant, n * 7919 % 251 AS bytes, n * 7919 % 13 AS bits, n * 1000 + n * 7919 % 7 AS delta,
  n DIV 500 * 7919 % 100003 AS runs, if(n * n % 11 = 1, n * 104729 % 1000000007 * n, 0) AS sparse, n * 7919 % 251 * 1000000 AS scaled,
  if(n % 7 = 0, 1099511627776, 0) + if(n % 3 = 0, 1048576, 0) + n * 7919 % 2 AS shuffled, CAST(n AS LARGEINT) * 100000000000000000000 AS wide,
  sqrt(n) * 1e200 AS reals, n * 7919 % 1000 / 100 AS cents, 'word' || n % 5 AS coded, md5(CAST(n AS VARCHAR)) AS digest, CAST(n * 7919 AS VARCHAR) AS short,
  'https://example.com/a/long/path/that/repeats/' || n AS address
FROM generate_series(1, 3000) AS g(n);
CREATE TABLE encodings ORDER BY (id) PROPERTIES ('bloom_filter_columns' = 'digest') AS SELECT * FROM formulas;
CREATE INDEX by_bits ON encodings (bits);
CREATE TABLE squeezed ORDER BY (id) PROPERTIES ('compression' = 'ZSTD') AS SELECT * FROM formulas WHERE id <= 1000;
ALTER TABLE encodings COMPACT;
ALTER TABLE squeezed COMPACT;

CREATE TABLE by_primary (id BIGINT AUTO_INCREMENT, day DATE NOT NULL, n INT) PRIMARY KEY (id, day)
PARTITION BY date_trunc('month', day) DISTRIBUTED BY HASH (id) BUCKETS 2 ORDER BY (n) PROPERTIES ('store_row_column' = 'true');
INSERT INTO by_primary SELECT n, '2026-09-01', n FROM generate_series(1, 40) AS g(n);
CREATE MATERIALIZED VIEW totals AS SELECT day, sum(n) AS total FROM by_primary GROUP BY day;
ALTER TABLE by_primary COMPACT;
DELETE FROM by_primary WHERE id = 1;

CREATE TABLE by_unique (id INT, seen INT, n INT) UNIQUE KEY (id)
PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN (20))
PROPERTIES ('function_column.sequence_col' = 'seen', 'history_retention' = '1 HOUR');
INSERT INTO by_unique WITH LABEL first_load VALUES (1, 5, 1), (11, 5, 1);
ALTER TABLE by_unique COMPACT;
ALTER TABLE by_unique DROP PARTITION high;

CREATE TABLE by_aggregate (region VARCHAR, total BIGINT SUM, most INT MAX, latest INT REPLACE, users BITMAP BITMAP_UNION, about HLL HLL_UNION)
AGGREGATE KEY (region) PARTITION BY LIST (region) (PARTITION north VALUES IN ('NO', 'SE'));
INSERT INTO by_aggregate VALUES ('NO', 1, 1, 1, to_bitmap(1), hll_hash('a'));
ALTER TABLE by_aggregate COMPACT;

CREATE TABLE unflushed (n INT, UNIQUE INDEX one_each (n));
INSERT INTO unflushed VALUES (1);
CREATE TABLE dropped AS SELECT 42 AS n;
DROP TABLE dropped;
CREATE WORKLOAD GROUP light;
CREATE ROLE readers;
CREATE USER ann IDENTIFIED BY 'pw';
GRANT SELECT (id) ON kinds TO readers;
GRANT readers TO ann;
