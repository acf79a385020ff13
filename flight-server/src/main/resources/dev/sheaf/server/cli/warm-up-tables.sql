-- A column for each width, encoding and physical type, with and without NULLs.
CREATE TABLE large
DUPLICATE KEY (at, serial)
PARTITION BY date_trunc('day', at)
DISTRIBUTED BY HASH(n32) BUCKETS 2
AS SELECT
  microseconds_add(CAST('2000-01-01' AS DATETIME), n * 600000 + pmod(h, 500000)) AS at,
  n AS serial,
  pmod(h, 100) AS n8,
  CAST(pmod(h DIV 7, 3000) - 1000 AS SMALLINT) AS n12,
  CAST(pmod(h DIV 11, 60000) AS INT) AS n16,
  pmod(h DIV 13, 300000) AS n32,
  hash(n DIV 3) AS n64,
  n DIV 5000 AS run,
  CAST(if(pmod(h, 9) = 0, pmod(h DIV 17, 200000), 0) / 100 AS DECIMAL(12,2)) AS sparse,
  nullif(pmod(h DIV 19, 5), 0) AS optional,
  pmod(h DIV 23, 100000) / 100 AS measure,
  concat('kind ', pmod(h DIV 29, 7)) AS kind,
  concat('a longer label ', pmod(h DIV 31, 12)) AS label,
  concat('https://example.org/some/page/', pmod(h DIV 41, 20000)) AS page,
  concat('name ', pmod(h DIV 37, 1000000)) AS name
FROM (SELECT n, hash(n) AS h FROM generate_series(1, 280000) AS numbers(n)) AS hashed;

CREATE TABLE small
DUPLICATE KEY (at, serial)
PARTITION BY date_trunc('day', at)
DISTRIBUTED BY HASH(n32) BUCKETS 2
AS SELECT * FROM large WHERE serial % 700 = 0;

ALTER TABLE small COMPACT;

-- Too few for compaction to remove their marks.
DELETE FROM large WHERE serial % 10 = 3 AND serial < 60000;

CREATE TABLE keyed PRIMARY KEY (serial) AS SELECT serial, n32, sparse, kind, at FROM large WHERE serial <= 60000;
CREATE TABLE journal (serial BIGINT, n INT, amount DECIMAL(12,2), kind VARCHAR, day DATE) ORDER BY (serial);

CREATE TABLE watched PARTITION BY date_trunc('day', at) AS SELECT at, kind, sparse FROM large WHERE serial % 20 = 0;
CREATE MATERIALIZED VIEW hourly AS
SELECT date_trunc('hour', at) AS hour, kind, count(*) AS n, sum(sparse) AS total FROM watched GROUP BY 1, 2;
