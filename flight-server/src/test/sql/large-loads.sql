-- case: Strings that repeat at first, and then turn out to be many
CREATE TABLE t (n BIGINT, late VARCHAR, few VARCHAR, absent VARCHAR, same VARCHAR) DUPLICATE KEY (n) DISTRIBUTED BY HASH (n) BUCKETS 3;
CREATE VIEW made AS SELECT n,
  if(n % 7 = 0, NULL, concat('a string that is not short ', if(n < 17000, n % 5, n))) AS late,
  if(n < 9000, NULL, repeat('x', n % 20)) AS few, CAST(NULL AS VARCHAR) AS absent, 'always the same one' AS same
FROM generate_series(1, 34000) s (n);
INSERT INTO t SELECT * FROM made;
SELECT count(*) FROM (SELECT * FROM t INTERSECT SELECT * FROM made) AS kept; -- => 34000
SELECT count(*), count(DISTINCT late), count(DISTINCT few), count(absent), min(same) FROM t; -- => 34000|14577|20|0|always the same one

-- case: Repeated strings with indexes, in a table with a key
CREATE TABLE t (n BIGINT, marked VARCHAR, filtered VARCHAR, INDEX by_mark (marked) USING BITMAP) PRIMARY KEY (n) PROPERTIES ('bloom_filter_columns' = 'filtered');
INSERT INTO t SELECT n % 3000, nullif(concat('mark ', n DIV 1000), 'mark 4'), concat('filter ', n DIV 1000) FROM generate_series(0, 5999) s (n);
SELECT marked, filtered, count(*) FROM t GROUP BY 1, 2; -- => mark 3|filter 3|1000;NULL|filter 4|1000;mark 5|filter 5|1000
SELECT min(n), max(n) FROM t WHERE marked = 'mark 5'; -- => 2000|2999
SELECT min(n), max(n) FROM t WHERE filtered = 'filter 4'; -- => 1000|1999
SELECT count(*) FROM t WHERE marked = 'mark 1' OR filtered = 'filter 1'; -- => 0
