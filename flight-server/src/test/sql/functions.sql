-- case: Mathematics
SELECT abs(-128), abs(-1.50), abs(-2e0), sign(-0.1), sign(0), pow(2, 10), sqrt(16), cbrt(27), exp(0); -- => 128|1.50|2|-1|0|1024|4|3|1
SELECT ln(e()), log(1), log(10, 1000), log2(1024), log10(0.01), degrees(pi()), radians(180) = pi(); -- => 1|0|3|10|-2|180|true
SELECT sin(0), cos(0), tan(0), round(cot(1), 4), asin(1) * 2 = pi(), acos(1), atan(1) = atan2(2, 2); -- => 0|1|0|0.6421|true|0|true
SELECT sqrt(-1), ln(0), log(1, 5), asin(2), pow(-8, 0.5), pow(0, -1), cot(0); -- => NULL|NULL|NULL|NULL|NULL|NULL|NULL
SELECT abs(-9223372036854775808); -- => error NUMERIC_OVERFLOW: abs(-9223372036854775808)
SELECT pow(10, 400); -- => error NUMERIC_OVERFLOW: pow(10, 400)
SELECT min(r) >= 0, max(r) < 1, count(DISTINCT r) > 990 FROM (SELECT rand() AS r FROM generate_series(1, 1000)) t; -- => true|true|true

-- case: Rounding
SELECT round(2.5), round(-2.5e0), round(9.995, 2), round(1.005e0, 2), round(1.5, 3), round(1250, -2), round(-1250.5, -2), round(7, -99); -- => 3|-3|10.00|1.01|1.5|1300|-1300|0
SELECT floor(-1.5), ceil(-1.5), floor(-1.5e0), ceil(1.2e0), floor(9007199254740993), ceiling(99.9); -- => -2|-1|-2|2|9007199254740993|100
SELECT truncate(-1.999, 2), truncate(0.29e0, 2), truncate(1999, -3), round(1.256, n) FROM generate_series(1, 2) s (n); -- => -1.99|0.29|1000|1.300;-1.99|0.29|1000|1.260
SELECT round(9223372036854775807, -1); -- => error NUMERIC_OVERFLOW
SELECT floor(1e30); -- => error NUMERIC_OVERFLOW: floor(1e+30) does not fit BIGINT

-- case: Bits
SELECT bitand(12, 10), bitor(12, 10), bitxor(12, 10), bitnot(5), bit_count(-1); -- => 8|14|6|-6|64
SELECT bit_shift_left(1, 62), bit_shift_left(1, 64), bit_shift_right(-8, 1), bit_shift_right(-8, 99), bit_shift_right_logical(-1, 60); -- => 4611686018427387904|0|-4|-1|15

-- case: Strings
SELECT length('ёж'), char_length('ёж'), length(x'00FF'), length(1.50), ascii('A'), lower('ÀB[Z'), upper('ёa{zⓐ𐐨'), reverse('ёж!'); -- => 4|2|2|4|65|àb[z|ЁA{ZⒶ𐐀|!жё
SELECT concat('a', 1, 2.0), concat('a', NULL), concat_ws('-', NULL, 'a', NULL, '', 'b'), concat_ws(NULL, 'a'); -- => a12.0|NULL|a--b|NULL
SELECT lpad('ёж', 5, 'аб'), rpad('ёж', 5, 'аб'), lpad('hello', 2, '?'), rpad('hi', 5, ''), lpad('hi', -1, '?'); -- => абаёж|ёжаба|he|hi|NULL
SELECT replace('aaa', 'aa', 'b'), replace('abc', '', '-'), repeat('ab', 3), repeat('ab', -1), repeat('', 9223372036854775807), '.'; -- => ba|abc|ababab|||.
SELECT repeat('ab', 9000000); -- => error LIMIT_EXCEEDED: 16 MiB
SELECT lpad('a', 9223372036854775807, 'b'); -- => error LIMIT_EXCEEDED

-- case: Parts of strings
SELECT substr('привет', 2, 3), substr('привет', -2), substr('abc', 0), substr('abc', -4), substr('abc', 2, -1), substring('abc', 3, 9); -- => рив|ет||||c
SELECT left('привет', 2), right('привет', 2), left('ab', -1), right('ab', -1), right('ab', 5); -- => пр|ет|||ab
SELECT '[' || trim('  a b ') || ltrim(' c ') || rtrim(' d ') || ']', trim('ёaжbжё', 'жё'), ltrim('xxa', 'x'), rtrim('axx', 'x'); -- => [a bc  d]|aжb|a|a
SELECT instr('привет', 'ве'), instr('a', 'b'), locate('a', 'banana', 3), locate('', 'ab'), locate('', 'ab', 9), locate('a', 'a', 0); -- => 4|0|4|1|0|0
SELECT starts_with('abc', 'ab'), starts_with('a', 'ab'), ends_with('abc', 'bc'), ends_with('abc', ''); -- => true|false|true|true
SELECT split_part('a,b,c', ',', 2), split_part('a,b,c', ',', -1), split_part('a,b', ',', 3), split_part('a,b', ',', 0), split_part('a::b', '::', -2), split_part('ab', ',', 1); -- => b|c|||a|ab

-- case: Patterns
CREATE TABLE t (s VARCHAR, p VARCHAR);
INSERT INTO t VALUES ('https://shop.example/cart?id=7', '%shop%cart%'), ('100%', '%0\%'), ('ёж', '__'), ('aab', '%a_'), ('ab', 'ab%b'), ('', '%'), (NULL, '%');
SELECT s FROM t WHERE s NOT LIKE p; -- => ab
SELECT count(*) FROM t WHERE s LIKE '%example%' OR s LIKE 'a%' OR s LIKE '%ж'; -- => 4
SELECT 'ЁЖИК%' ILIKE 'ё%к!%' ESCAPE '!', ilike('a', 'B'), like_escape('a!%!!', '!'), 'a\\' LIKE 'a\\' ESCAPE '!'; -- => true|false|a\%\!|true
SELECT 'a' LIKE 'a' ESCAPE '!!'; -- => error INVALID_VALUE: one character
SELECT s FROM t WHERE s REGEXP '^.{2}$'; -- => ёж;ab
SELECT regexp_extract(s, '^https?://([^/]+)', 1), regexp_extract(s, '\\d+', 0), regexp_extract(s, '(x)|y', 2), regexp_replace(s, '(\\w+)=(\\d)', '\\2=\\1') FROM t WHERE length(s) > 9; -- => shop.example|7||https://shop.example/cart?7=id
SELECT regexp_replace('ёж', '', '-'), regexp_replace('baac', 'a*', '-'), regexp_replace('aaa', '^a', 'b'), regexp_extract('ёж уж', '(.)ж$', 1); -- => -ё-ж-|-b-c-|baa|у
SELECT 'a' REGEXP '(a'; -- => error INVALID_VALUE: '(a' is not a regular expression
SELECT 'a' REGEXP '((a{1000}){1000}){1000}'; -- => error LIMIT_EXCEEDED
SELECT regexp_replace('a', 'a', '\\1'); -- => error INVALID_VALUE: group 1
SELECT repeat('a', 5000) REGEXP '^(a+)+b', repeat('a', 5000) LIKE '%a%a%a%a%a%a%a%b'; -- => false|false

-- case: Encodings and hashes
SELECT hex(255), hex(0), hex(-1), hex('ё'), unhex('d191'), hex_decode_binary('00ff'), md5('abc'); -- => FF|0|FFFFFFFFFFFFFFFF|D191|ё|00FF|900150983cd24fb0d6963f7d28e17f72
SELECT unhex('FF'); -- => error INVALID_VALUE: unhex('FF')
SELECT unhex('616'); -- => error INVALID_VALUE
SELECT hash(7); -- => -1971632308043756055
SELECT hash(7) = hash(CAST(7 AS BIGINT)), hash(1, 2) = hash(2, 1), hash(NULL) IS NULL, hash(0e0) = hash(-0e0); -- => true|false|false|true
SELECT count(DISTINCT hash(n)), count(DISTINCT pmod(hash(n, 'salt'), 16)) FROM generate_series(1, 1000) s (n); -- => 1000|16

-- case: Parts of dates and times
CREATE TABLE t (at DATETIME);
INSERT INTO t VALUES ('2032-02-29 13:04:05.000678'), ('1969-12-31 23:59:59.999999'), (NULL);
SELECT year(at), quarter(at), month(at), day(at), hour(at), minute(at), second(at), microsecond(at) FROM t; -- => 2032|1|2|29|13|4|5|678;1969|4|12|31|23|59|59|999999;NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
SELECT dayofweek(at), weekday(at), dayofyear(at), dayname(at), monthname(at), last_day(at), to_date(at) FROM t WHERE at IS NOT NULL; -- => 1|6|60|Sunday|February|2032-02-29|2032-02-29;4|2|365|Wednesday|December|1969-12-31|1969-12-31
SELECT date_trunc('year', at), date_trunc('quarter', at), date_trunc(at, 'WEEK'), date_trunc('hour', at), date_trunc('millisecond', at) FROM t WHERE at < '2000-01-01'; -- => 1969-01-01 00:00:00|1969-10-01 00:00:00|1969-12-29 00:00:00|1969-12-31 23:00:00|1969-12-31 23:59:59.999000
SELECT date_trunc('month', DATE '2031-03-09'), date_trunc('2031-03-09 10:00', 'day'), hour(CAST('07:05' AS TIME)), EXTRACT(DOY FROM DATE '2031-02-01'); -- => 2031-03-01|2031-03-09 00:00:00|7|32
SELECT date_trunc('fortnight', at) FROM t; -- => error INVALID_VALUE: 'fortnight' is not a unit
SELECT year(true); -- => error TYPE_MISMATCH: year(date DATE)
-- 2000-01-01 was a Saturday, and 2024-12-31 a Tuesday.
SELECT week('2000-01-01', n), week('2024-12-31', n) FROM generate_series(0, 7) s (n) ORDER BY n; -- => 0|52;0|53;52|52;52|1;0|53;0|53;52|1;52|53
SELECT week('2000-01-02'), weekofyear('2021-01-03'); -- => 1|53

-- case: Arithmetic on dates and times
CREATE TABLE t (at DATETIME);
INSERT INTO t VALUES ('2032-01-31 12:00:00');
SELECT years_add(at, 1), quarters_add(at, 1), months_add(at, 1), weeks_add(at, 1), days_add(at, 1) FROM t; -- => 2033-01-31 12:00:00|2032-04-30 12:00:00|2032-02-29 12:00:00|2032-02-07 12:00:00|2032-02-01 12:00:00
SELECT years_sub(at, 1), quarters_sub(at, 1), months_sub(at, 2), weeks_sub(at, 1), days_sub(at, 31) FROM t; -- => 2031-01-31 12:00:00|2031-10-31 12:00:00|2031-11-30 12:00:00|2032-01-24 12:00:00|2031-12-31 12:00:00
SELECT hours_add(at, 12), minutes_add(at, -1), seconds_add(at, 61), milliseconds_add(at, 1), microseconds_add(at, 1) FROM t; -- => 2032-02-01 00:00:00|2032-01-31 11:59:00|2032-01-31 12:01:01|2032-01-31 12:00:00.001000|2032-01-31 12:00:00.000001
SELECT hours_sub(at, 13), minutes_sub(at, 1), seconds_sub(at, 1), milliseconds_sub(at, 1), microseconds_sub(at, 1) FROM t; -- => 2032-01-30 23:00:00|2032-01-31 11:59:00|2032-01-31 11:59:59|2032-01-31 11:59:59.999000|2032-01-31 11:59:59.999999
SELECT date_add(at, 1), date_add(at, INTERVAL 2 HOUR), at - INTERVAL 1 YEAR, timestampadd(MINUTE, 5, at) FROM t; -- => 2032-02-01 12:00:00|2032-01-31 14:00:00|2031-01-31 12:00:00|2032-01-31 12:05:00
SELECT datediff('2032-02-01 00:00:01', at), timestampdiff(DAY, at, '2032-02-01'), timestampdiff(HOUR, '2032-02-01', at), timestampdiff(MONTH, at, '2032-03-31 11:59:59'), timestampdiff(YEAR, at, '2030-01-31 12:00:01') FROM t; -- => 1|0|-12|1|-1
SELECT years_add(at, 8000) FROM t; -- => error INVALID_VALUE: years_add('2032-01-31 12:00:00', 8000)
SELECT days_sub(at, 9223372036854775807) FROM t; -- => error INVALID_VALUE

-- case: Formats
SELECT date_format('2031-01-02 15:04:05.06', '%Y-%m-%d %H:%i:%s.%f, %y %c %e %k %l %p %j %D %% %q'); -- => 2031-01-02 15:04:05.060000, 31 1 2 15 3 PM 002 2nd % q
SELECT date_format('2021-01-03', '%W %a %M %b %w, %r, %T, %U %u %X-%V %x-%v'), date_format('2031-01-02', 'yyyyMMdd'); -- => Sunday Sun January Jan 0, 12:00:00 AM, 00:00:00, 01 00 2021-01 2020-53|20310102
SELECT str_to_date('2/1/2031 3:04 pm', '%d/%m/%Y %h:%i %p'), str_to_date('Feb 3rd, 99', '%b %D, %y'), str_to_date('2032 060', '%Y %j'), str_to_date('2031-01-02', '%Y-%m-%d %T'); -- => 2031-01-02 15:04:00|1999-02-03|2032-02-29|2031-01-02 00:00:00
SELECT str_to_date('2031-01-02 10:30:00', '%Y-%m-%d'), str_to_date('2031', '%Y'); -- => 2031-01-02|2031-01-01
SELECT str_to_date('2031-02-30', '%Y-%m-%d'), str_to_date('2031-01-02x', '%Y-%m-%d'), str_to_date('2031-01', '%Y-%m-%d'), str_to_date('2031 366', '%Y %j'); -- => NULL|NULL|NULL|NULL
SELECT unix_timestamp('2001-09-09 01:46:40.9'), unix_timestamp('02.01.1970', '%d.%m.%Y'), from_unixtime(1000000000), from_unixtime(-1, '%Y %T'); -- => 1000000000|86400|2001-09-09 01:46:40|1969 23:59:59

-- case: A statement has one present time
SET time_zone = '+05:30';
SELECT count(DISTINCT now(6)) FROM generate_series(1, 20000); -- => 1
SELECT timestampdiff(MINUTE, utc_timestamp(), now()), unix_timestamp() = unix_timestamp(now()), current_time() = CAST(now() AS TIME), current_date() = date(now()), now() > '2025-01-01'; -- => 330|true|true|true|true
SELECT now(7); -- => error INVALID_VALUE
