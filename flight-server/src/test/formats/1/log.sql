-- What only the folder's log holds, after its snapshot.
INSERT INTO kinds SELECT * FROM kinds;
ALTER TABLE kinds ADD COLUMN later INT DEFAULT 9;
UPDATE by_primary SET n = 100 WHERE id = 2;
INSERT INTO by_unique VALUES (1, 4, 2), (2, 1, 3);
INSERT INTO by_aggregate VALUES ('NO', 2, 0, 3, to_bitmap(2), hll_hash('b'));
INSERT INTO unflushed VALUES (2);
CREATE DATABASE other;
CREATE MATERIALIZED VIEW other.manual REFRESH MANUAL AS SELECT count(*) AS n FROM main.encodings;
GRANT SELECT ON other.* TO ann;
