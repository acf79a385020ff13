-- case: An outer row that finds no group still has its aggregate
CREATE TABLE shop (id INT, town INT);
CREATE TABLE sale (shop INT, amount INT);
INSERT INTO shop VALUES (1, 10), (2, 10), (3, NULL), (NULL, 20);
INSERT INTO sale VALUES (1, 5), (1, 7), (2, NULL), (NULL, 9), (8, 1);
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop = shop.id) FROM shop; -- => 1|2;2|1;3|0;NULL|0
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop <=> shop.id) FROM shop; -- => 1|2;2|1;3|0;NULL|1
SELECT id FROM shop WHERE (SELECT count(amount) FROM sale WHERE sale.shop = shop.id) = 0; -- => 2;3;NULL
SELECT id, (SELECT coalesce(sum(amount), -1) + town FROM sale WHERE sale.shop = shop.id) FROM shop; -- => 1|22;2|9;3|NULL;NULL|19
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop = shop.id HAVING count(*) < 2) FROM shop; -- => 1|NULL;2|1;3|0;NULL|0
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop = shop.id GROUP BY sale.shop) FROM shop; -- => 1|2;2|1;3|NULL;NULL|NULL
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop < shop.id OR shop.id IS NULL) FROM shop; -- => 1|0;2|2;3|3;NULL|5
SELECT id, (SELECT count(*) FROM sale WHERE town = 10) FROM shop; -- => 1|5;2|5;3|0;NULL|0
SELECT id, (SELECT sum(amount * town) FROM sale WHERE sale.shop = shop.id) FROM shop; -- => 1|120;2|NULL;3|NULL;NULL|NULL
SELECT id, (SELECT count(*) FROM (SELECT 1 FROM sale WHERE sale.shop = shop.id GROUP BY ROLLUP (amount)) g) FROM shop; -- => 1|3;2|2;3|1;NULL|1
SELECT id FROM shop WHERE EXISTS (SELECT max(amount) FROM sale WHERE sale.shop = shop.id); -- => 1;2;3;NULL
SELECT id, (SELECT 'found' FROM sale WHERE sale.shop = shop.id AND amount = 5) FROM shop; -- => 1|found;2|NULL;3|NULL;NULL|NULL

-- case: IN, ANY and ALL have three values
CREATE TABLE probe (g INT, x INT);
CREATE TABLE pool (g INT, y INT);
INSERT INTO probe VALUES (1, 1), (1, 5), (1, NULL), (2, 1), (2, 5), (3, 1), (3, NULL);
INSERT INTO pool VALUES (1, 1), (1, 2), (2, 1), (2, NULL);
SELECT g, x, x IN (SELECT y FROM pool WHERE pool.g = probe.g) FROM probe; -- => 1|1|true;1|5|false;1|NULL|NULL;2|1|true;2|5|NULL;3|1|false;3|NULL|false
SELECT g, x FROM probe WHERE x NOT IN (SELECT y FROM pool WHERE pool.g = probe.g); -- => 1|5;3|1;3|NULL
SELECT g, x FROM probe WHERE x NOT IN (SELECT y FROM pool WHERE pool.g >= probe.g); -- => 3|1;3|NULL
SELECT g, x, x > ALL (SELECT y FROM pool WHERE pool.g = probe.g) FROM probe; -- => 1|1|false;1|5|true;1|NULL|NULL;2|1|false;2|5|NULL;3|1|true;3|NULL|true
SELECT g, x, x <> ANY (SELECT y FROM pool WHERE pool.g = probe.g) FROM probe; -- => 1|1|true;1|5|true;1|NULL|NULL;2|1|NULL;2|5|true;3|1|false;3|NULL|false
SELECT DISTINCT x, x IN (SELECT y + 0.0 FROM pool), x < ANY (SELECT y FROM pool WHERE g > 5) FROM probe; -- => 1|true|false;5|NULL|false;NULL|NULL|false
SELECT g, x, (g, x) IN (SELECT g, y FROM pool) FROM probe; -- => 1|1|true;1|5|false;1|NULL|NULL;2|1|true;2|5|NULL;3|1|false;3|NULL|false

-- case: Outer rows reach through every operator
CREATE TABLE n (v INT);
INSERT INTO n VALUES (1), (2), (2), (4), (NULL);
SELECT v, (SELECT i.v FROM n i WHERE i.v > n.v ORDER BY i.v DESC LIMIT 1 OFFSET 1) FROM n; -- => 1|2;2|NULL;2|NULL;4|NULL;NULL|NULL
SELECT v, (SELECT max(r) FROM (SELECT rank() OVER (ORDER BY i.v) AS r FROM n i WHERE i.v <= n.v) w) FROM n; -- => 1|1;2|2;2|2;4|4;NULL|NULL
SELECT v, (SELECT count(*) FROM (SELECT i.v FROM n i WHERE i.v = n.v UNION ALL SELECT 7) u) FROM n; -- => 1|2;2|3;2|3;4|2;NULL|1
SELECT v, (SELECT count(*) FROM (SELECT i.v FROM n i EXCEPT SELECT n.v) u) FROM n; -- => 1|3;2|3;2|3;4|3;NULL|3
SELECT v, (SELECT count(*) FROM n a FULL JOIN n b ON a.v = b.v AND a.v = n.v) FROM n; -- => 1|9;2|10;2|10;4|9;NULL|10
SELECT v, (SELECT count(a.v) FROM (SELECT * FROM n i WHERE i.v < n.v) a RIGHT JOIN n b ON a.v = b.v) FROM n; -- => 1|0;2|1;2|1;4|5;NULL|0
SELECT v, (WITH c AS (SELECT i.v FROM n i WHERE i.v >= n.v) SELECT count(*) FROM c a, c b WHERE a.v = b.v) FROM n; -- => 1|6;2|5;2|5;4|1;NULL|0
SELECT v, (WITH RECURSIVE r (k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM r WHERE k < n.v) SELECT sum(k) FROM r) FROM n; -- => 1|1;2|3;2|3;4|10;NULL|1
SELECT v, (SELECT sum(e) FROM unnest([v, v, 1]) AS u (e)) FROM n; -- => 1|3;2|5;2|5;4|9;NULL|1
SELECT v FROM n WHERE EXISTS (SELECT 1 FROM n a WHERE EXISTS (SELECT 1 FROM n b WHERE a.v + b.v = n.v)); -- => 2;2;4
SELECT n.v, x.c FROM n LEFT JOIN LATERAL (SELECT count(*) AS c FROM n i WHERE i.v = n.v) x ON x.c > 1; -- => 1|NULL;2|2;2|2;4|NULL;NULL|NULL

-- case: Rows that no outer row asks for raise no error
CREATE TABLE asked (k INT);
CREATE TABLE reading (k INT, text VARCHAR, big BIGINT);
CREATE TABLE label (k INT, name VARCHAR);
INSERT INTO asked VALUES (1), (3);
INSERT INTO reading VALUES (1, '40', 2), (2, 'broken', 9223372036854775807), (2, '7', 1);
INSERT INTO label VALUES (1, 'one'), (2, 'two'), (2, 'deux');
SELECT k, (SELECT CAST(text AS INT) FROM reading r WHERE r.k = asked.k) FROM asked; -- => 1|40;3|NULL
SELECT k, (SELECT sum(CAST(text AS INT)) FROM reading r WHERE r.k = asked.k) FROM asked; -- => 1|40;3|NULL
SELECT k, (SELECT max(big * 2) FROM reading r WHERE r.k = asked.k) FROM asked; -- => 1|4;3|NULL
SELECT k FROM asked WHERE EXISTS (SELECT 1 FROM reading r WHERE r.k = asked.k AND CAST(text AS INT) > 5); -- => 1
SELECT k, (SELECT max((SELECT name FROM label l WHERE l.k = r.k)) FROM reading r WHERE r.k = asked.k) FROM asked; -- => 1|one;3|NULL
SELECT k FROM reading WHERE k = 1 AND (SELECT name FROM label l WHERE l.k = reading.k) = 'one'; -- => 1
SELECT k, (SELECT name FROM label l WHERE l.k = reading.k) FROM reading; -- => error
SELECT (SELECT name FROM label) FROM asked; -- => error
SELECT (SELECT name FROM label) FROM asked WHERE k > 5; -- => empty

-- case: What chance decides is decided once
CREATE TABLE coin (side INT);
INSERT INTO coin VALUES (0), (1);
SELECT count(*) FROM generate_series(1, 200) WHERE floor(rand() * 2) IN (SELECT side FROM coin); -- => 200
SELECT count(m) FROM (SELECT (SELECT min(side) FROM coin WHERE side < r + 1) AS m FROM (SELECT rand() AS r FROM generate_series(1, 200)) d) e; -- => 200

-- case: A window sees the one group of no rows
CREATE TABLE parent (id INT);
CREATE TABLE child (parent INT);
INSERT INTO parent VALUES (1), (2);
INSERT INTO child VALUES (1);
SELECT id, (SELECT row_number() OVER (ORDER BY max(parent)) FROM child WHERE child.parent = id) FROM parent; -- => 1|1;2|1

-- case: An outer column is not replaced by its equal where that would overflow on rows that do not match
CREATE TABLE extremes (a INT, low BIGINT, high BIGINT);
INSERT INTO extremes VALUES (4, 0, 9223372036854775807);
SELECT a FROM extremes o WHERE EXISTS (SELECT 1 FROM extremes i WHERE i.high = o.low AND i.a + o.low > 0); -- => empty
SELECT o.a FROM extremes o JOIN extremes i ON i.high = o.low AND i.a + o.low > 0; -- => empty
