-- What applications send many times a second. %d is a number that changes.
SELECT * FROM keyed WHERE serial = %d;
INSERT INTO journal VALUES (%d, 3, 12.50, 'kind 1', '2000-01-02');
SELECT kind, sparse FROM keyed WHERE serial = %d;
INSERT INTO keyed VALUES (%d, 70000, 1.25, 'kind 2', '2000-01-01 10:00:00');
