-- Large writes: in order and not, into many tablets and one, and from a file.
CREATE TABLE copy DUPLICATE KEY (serial) AS SELECT * FROM large;
CREATE TABLE shuffled DUPLICATE KEY (n12, n64) AS SELECT n12, n64, n32, kind, page, optional, sparse FROM large;
INSERT INTO events SELECT * FROM FILES('events.csv');
DROP TABLE copy FORCE;
DROP TABLE shuffled FORCE;
TRUNCATE TABLE events;
