-- Each runs on both tables of warm-up-tables.sql, in place of `sample`.
SELECT count(*), sum(n8), sum(n12), sum(n16), sum(sparse), avg(n32), sum(measure), sum(serial) FROM sample;
SELECT min(n8), max(n12), max(n32), min(n64), max(measure), count(optional) FROM sample WHERE n8 <> 3;
SELECT count(*), min(at), max(serial) FROM sample WHERE at < '2000-01-05';
SELECT * FROM sample WHERE serial = 7000;
SELECT at, kind, n16, sparse FROM sample WHERE n32 = 1234 AND at >= '2000-01-01 06:00:00' ORDER BY at, serial;
SELECT count(*), avg(sparse) FROM sample WHERE n16 IN (5, 500) OR n12 > n8;
SELECT sum(sparse * n8), sum(n16 + n12), sum(measure * 2 - 1) FROM sample WHERE measure BETWEEN 10 AND 500;
SELECT kind, count(*), sum(sparse), max(at) FROM sample
  WHERE at >= TIMESTAMP '2000-01-01 03:20:00' AND at < TIMESTAMP '2000-01-02 09:00:00' GROUP BY kind ORDER BY kind;
SELECT label, count(*) AS n, avg(optional) FROM sample
  WHERE kind IN ('kind 1', 'kind 4') AND sparse >= 2.5 GROUP BY label HAVING n > 1 ORDER BY label;
SELECT kind, sum(CASE WHEN label = 'a longer label 3' THEN 1 ELSE 0 END), sum(if(n12 > 0, sparse, 0))
  FROM sample GROUP BY kind ORDER BY 1;
SELECT date_trunc('hour', at) AS slot, kind, count(*) FROM sample GROUP BY slot, kind ORDER BY slot, kind LIMIT 9;
SELECT run, optional, sum(n16) FROM sample WHERE n16 < 6000 GROUP BY run, optional ORDER BY 3 DESC LIMIT 5;
SELECT n32, count(*), sum(sparse) AS total FROM sample GROUP BY n32 ORDER BY total DESC, n32 LIMIT 5;
SELECT n32, serial, count(*) AS n FROM sample GROUP BY n32, serial ORDER BY n DESC, n32, serial LIMIT 5;
SELECT name, count(*) FROM sample WHERE name LIKE '%12%' GROUP BY name ORDER BY 2 DESC, 1 LIMIT 5;
SELECT page, count(*), min(label) FROM sample WHERE page LIKE '%/12%' OR n8 > 20 GROUP BY page ORDER BY 2 DESC, 1 LIMIT 5;
SELECT n64, page, count(*) FROM sample WHERE sparse <> 0 GROUP BY n64, page ORDER BY 3 DESC, 1, 2 LIMIT 5;
SELECT count(DISTINCT n64), avg(length(page)) FROM sample WHERE name <> '' AND n12 IN (1, 9, 50, 300, 700, 1100) OR run > 0;
SELECT kind, count(DISTINCT n16) / 2 FROM sample GROUP BY kind ORDER BY kind;
SELECT * FROM sample ORDER BY sparse DESC, serial LIMIT 5;
SELECT * FROM sample WHERE kind = 'kind 2' ORDER BY at DESC LIMIT 5;
SELECT b.kind, count(*), sum(a.sparse) FROM sample a JOIN sample b ON a.n32 = b.serial
  WHERE b.n8 < 20 GROUP BY b.kind ORDER BY b.kind;
SELECT count(b.label), sum(a.n12) FROM sample a LEFT JOIN sample b
  ON a.n64 = b.n64 AND a.kind = b.kind AND b.n8 < 10 AND a.n16 >= b.n12;
SELECT count(*) FROM sample a WHERE n8 < 5 AND EXISTS (SELECT 1 FROM sample b WHERE b.n32 = a.n32 AND b.n8 <> a.n8)
  AND n16 NOT IN (SELECT n16 FROM sample WHERE n12 > 1900);
WITH recent AS (SELECT n12, measure FROM sample WHERE n8 < 30)
  SELECT count(*) FROM recent a WHERE measure < (SELECT avg(measure) FROM recent b WHERE b.n12 = a.n12)
  UNION ALL SELECT count(*) FROM recent;
SELECT max(place), max(running), max(earlier) FROM (
  SELECT rank() OVER w AS place, sum(sparse) OVER w AS running, lag(n16) OVER w AS earlier
  FROM sample WHERE n8 < 20 WINDOW w AS (PARTITION BY n12 ORDER BY at)) AS ranked;
SELECT kind, serial FROM sample QUALIFY row_number() OVER (PARTITION BY kind ORDER BY measure DESC, serial) <= 2;
