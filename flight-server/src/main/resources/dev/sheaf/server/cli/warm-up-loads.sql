-- Large writes: in order and not, into many tablets and one, and from files.
CREATE TABLE copy DUPLICATE KEY (serial) AS SELECT * FROM large;
CREATE TABLE shuffled DUPLICATE KEY (n12, n64) AS SELECT n12, n64, n32, kind, page, optional, sparse FROM large;
INSERT INTO FILES('events.csv', 'overwrite' = 'true') SELECT * FROM events LIMIT 40000;
INSERT INTO FILES('events.jsonl', 'overwrite' = 'true') SELECT * FROM events LIMIT 20000;
INSERT INTO FILES('events.parquet', 'overwrite' = 'true') SELECT * FROM events LIMIT 40000;
INSERT INTO events SELECT * FROM FILES('events.csv');
INSERT INTO events SELECT * FROM FILES('events.jsonl');
INSERT INTO events SELECT * FROM FILES('events.parquet');
DROP TABLE copy FORCE;
DROP TABLE shuffled FORCE;
TRUNCATE TABLE events;
