-- What every later release must find in the folder.
SELECT id, yes, tiny, small, big, large, single, twice, money, wide, later FROM kinds WHERE id = 1 LIMIT 1;
-- => 1|true|-128|32767|-9223372036854775807|170141183460469231731687303715884105727|1.5|-0.1|12345678.91|1234567890123456789012345678.0123456789|9
SELECT DISTINCT fixed, words, bytes, day, moment, zoned, clock, CAST(doc AS VARCHAR), list, pairs['k'], parts.a, parts.b FROM kinds WHERE id = 1;
-- => abc|größe|00FF|2026-09-01|2026-09-01 09:30:00.123456|2026-09-01 07:30:00+00:00|23:59:59|{"a": [1, null]}|[1,null]|1|1|x
SELECT count(*), count(yes), count(list), count(doc), min(words) FROM kinds WHERE id = 2; -- => 2|0|0|0|none

SELECT count(*) FROM encodings; -- => 3000
SELECT * FROM formulas EXCEPT SELECT * FROM encodings; -- => empty
SELECT count(*) FROM (SELECT * FROM formulas INTERSECT SELECT * FROM squeezed) AS same; -- => 1000
SELECT id FROM encodings WHERE digest = md5('1234'); -- => 1234
SELECT count(*) FROM encodings WHERE bits = 0; -- => 230
SELECT count(*) FROM encodings WHERE id BETWEEN 1500 AND 2499; -- => 1000

SELECT count(*), sum(n) FROM by_primary; -- => 39|917
SELECT * FROM by_primary WHERE id = 7 AND day = '2026-09-01'; -- => 7|2026-09-01|7
SELECT * FROM totals; -- => 2026-09-01|917
SELECT * FROM other.manual; -- => 3000
SELECT * FROM by_unique WHERE id < 10; -- => 1|5|1;2|1|3
SELECT region, total, most, latest, bitmap_to_string(users), hll_cardinality(about) FROM by_aggregate; -- => NO|3|1|3|1,2|2
SELECT * FROM unflushed; -- => 1;2
INSERT INTO unflushed VALUES (2); -- => error INVALID_VALUE
SHOW GRANTS FOR ann; -- => ann|GRANT `readers` TO `ann`;ann|GRANT SELECT ON `other`.* TO `ann`
