-- revenue-by-month
SELECT year(o_orderdate) AS y, month(o_orderdate) AS m, count(*) + :small, sum(l_extendedprice)
FROM orders JOIN lineitem ON l_orderkey = o_orderkey GROUP BY y, m ORDER BY y, m;
-- best-customers
SELECT c_name, sum(o_totalprice) AS total FROM customer JOIN orders ON o_custkey = c_custkey
GROUP BY c_name ORDER BY total DESC, c_name LIMIT :limit;
-- busiest-clerks
SELECT o_clerk, count(*) AS taken, count(DISTINCT o_custkey) FROM orders
GROUP BY o_clerk ORDER BY taken DESC, o_clerk LIMIT :limit;
-- brand-and-mode
SELECT p_brand, l_shipmode, sum(l_quantity) + :small FROM lineitem JOIN part ON p_partkey = l_partkey
GROUP BY p_brand, l_shipmode ORDER BY p_brand, l_shipmode;
-- margin-by-nation
SELECT n_name, sum(l_extendedprice - ps_supplycost * l_quantity) FROM lineitem
JOIN partsupp ON ps_partkey = l_partkey AND ps_suppkey = l_suppkey
JOIN supplier ON s_suppkey = l_suppkey JOIN nation ON n_nationkey = s_nationkey
WHERE l_shipdate >= :year AND l_shipdate < :next_year GROUP BY n_name ORDER BY n_name;
-- trade-between-nations
SELECT s_nationkey, c_nationkey, count(*) AS items FROM lineitem JOIN orders ON o_orderkey = l_orderkey
JOIN customer ON c_custkey = o_custkey JOIN supplier ON s_suppkey = l_suppkey
GROUP BY s_nationkey, c_nationkey ORDER BY items DESC, s_nationkey, c_nationkey LIMIT :limit;
-- unsold-parts
SELECT count(*) FROM part WHERE NOT EXISTS (
  SELECT 1 FROM lineitem WHERE l_partkey = p_partkey AND l_shipdate >= :year AND l_shipdate < :next_year);
-- orders-without-customers
SELECT o_orderstatus, count(*) + :small, count(c_custkey) FROM orders LEFT JOIN customer ON c_custkey = o_custkey
GROUP BY o_orderstatus ORDER BY o_orderstatus;
-- lines-per-order
SELECT items, count(*) + :small FROM (SELECT count(*) AS items FROM lineitem GROUP BY l_orderkey) AS sizes
GROUP BY items ORDER BY items;
-- one-order
SELECT l_linenumber, p_name, l_quantity FROM lineitem LEFT JOIN part ON p_partkey = l_partkey
WHERE l_orderkey = :order ORDER BY l_linenumber;
-- one-customer
SELECT o_orderdate, count(*), sum(l_extendedprice) FROM orders JOIN lineitem ON l_orderkey = o_orderkey
WHERE o_custkey = :customer GROUP BY o_orderdate ORDER BY o_orderdate;
-- latest-order-of-each-customer
SELECT count(*), sum(o_totalprice) FROM (
  SELECT o_totalprice, row_number() OVER (PARTITION BY o_custkey ORDER BY o_orderdate DESC, o_orderkey) AS place
  FROM orders) AS ranked WHERE place <= :small;
-- above-the-customers-average
SELECT count(*) FROM orders JOIN (
  SELECT o_custkey AS buyer, sum(o_totalprice) AS total, count(*) AS taken FROM orders GROUP BY o_custkey) AS buyers
ON buyer = o_custkey WHERE o_totalprice * taken > total + :small;
-- bought-together
SELECT a.l_shipmode AS one, b.l_shipmode AS other, count(*) FROM lineitem a JOIN lineitem b
ON a.l_orderkey = b.l_orderkey AND a.l_linenumber < b.l_linenumber
WHERE a.l_shipdate >= :year AND a.l_shipdate < :next_year GROUP BY one, other ORDER BY one, other;
-- suppliers-of-each-size
SELECT p_size, count(DISTINCT l_suppkey) + :small FROM lineitem JOIN part ON p_partkey = l_partkey
WHERE l_returnflag = 'R' GROUP BY p_size ORDER BY p_size;
-- comments-in-both
SELECT count(*) + :small FROM orders JOIN lineitem ON l_orderkey = o_orderkey
WHERE o_comment LIKE '%deposits%' AND l_comment LIKE '%ironic%';
-- customers-of-two-years
SELECT count(*) FROM (
  SELECT o_custkey FROM orders WHERE o_orderdate >= :year AND o_orderdate < :next_year
  INTERSECT DISTINCT SELECT o_custkey FROM orders WHERE o_orderdate >= :next_year) AS loyal;
-- stock-by-supplier
SELECT s_name, s_address, sum(ps_availqty * ps_supplycost) AS worth FROM partsupp JOIN supplier ON s_suppkey = ps_suppkey
GROUP BY s_name, s_address ORDER BY worth DESC, s_name LIMIT :limit;
-- dearest-lines
SELECT l_extendedprice, o_orderkey, l_linenumber, o_clerk FROM lineitem JOIN orders ON o_orderkey = l_orderkey
ORDER BY l_extendedprice DESC, o_orderkey, l_linenumber LIMIT :limit;
-- subtotals
SELECT l_returnflag, l_linestatus, count(*) + :small, sum(l_tax) FROM lineitem
GROUP BY ROLLUP (l_returnflag, l_linestatus) ORDER BY l_returnflag, l_linestatus;
