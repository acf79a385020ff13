-- What applications send many times a second. %d is a number that changes.
SELECT * FROM keyed WHERE serial = %d;
INSERT INTO journal VALUES (%d, 3, 12.50, 'kind 1', '2000-01-02');
SELECT kind, sparse FROM keyed WHERE serial = %d;
INSERT INTO keyed VALUES (%d, 70000, 1.25, 'kind 2', '2000-01-01 10:00:00');
INSERT INTO watched VALUES ('2000-01-02 10:00:00', 'kind 1', %d);
SELECT date_trunc('day', at) AS day, kind, count(*), sum(sparse) FROM watched
WHERE at >= '2000-01-01' AND kind <> 'kind %d' GROUP BY 1, 2 HAVING count(*) > 1 ORDER BY 1, 2;
