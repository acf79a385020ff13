-- case: Weeks and other parts
SELECT dayofweek_iso('2021-01-03'), yearweek('2021-01-02'), yearweek('2021-01-03'), yearweek('2021-01-03', 1), yearweek('2024-12-31', 3), year_of_week('2021-01-03'), century('2000-12-31'), century('2001-01-01'), millisecond('1969-12-31 23:59:59.9996'); -- => 7|202052|202101|202053|202501|2020|20|21|999

-- case: The calendar
SELECT last_day('2032-02-10', 'month'), last_day('2032-04-10', 'quarter'), last_day('2032-02-10', 'year'), last_day('2021-01-01', 'week'), to_monday('2021-01-03'); -- => 2032-02-29|2032-06-30|2032-12-31|2021-01-03|2020-12-28
SELECT next_day('2023-04-06', 'Monday'), next_day('2023-04-06', 'thu'), previous_day('2023-04-06', 'We'), previous_day('2023-04-06', 'Thursday'); -- => 2023-04-10|2023-04-13|2023-04-05|2023-03-30
SELECT next_day('2023-04-06', 'Someday'); -- => error INVALID_VALUE: 'Someday' is not a day of the week
SELECT next_day('9999-12-31', 'Mo'); -- => error INVALID_VALUE
SELECT makedate(2032, 366), makedate(2031, 366), makedate(2031, 0), make_date(2032, 2, 29), maketime(13, 5, 7.25); -- => 2032-12-31|NULL|NULL|2032-02-29|13:05:07.250000
SELECT make_date(2031, 2, 29); -- => error INVALID_VALUE: make_date(2031, 2, 29)
SELECT maketime(24, 0, 0); -- => error INVALID_VALUE
SELECT to_days('2007-10-07'), from_days(730669), to_seconds('2009-11-29 13:43:32'), time_to_sec(CAST('12:13:14' AS TIME)), time_to_sec('12:13:14'), time_to_sec('2031-01-02 00:01:01'), sec_to_time(43994); -- => 733321|2000-07-03|63426721412|43994|43994|61|12:13:14
SELECT sec_to_time(86400); -- => error INVALID_VALUE: sec_to_time(86400)
SELECT period_add(203111, 2), period_add(9901, -1), period_diff(203202, 3112); -- => 203201|199812|2
SELECT period_add(203113, 1); -- => error INVALID_VALUE: 203113 is not a month

-- case: Differences
CREATE TABLE t (a DATETIME, b DATETIME);
INSERT INTO t VALUES ('2033-02-28 12:00:00', '2031-02-28 12:00:00.000001'), (NULL, '2031-01-01');
SELECT years_diff(a, b), quarters_diff(a, b), months_diff(a, b), weeks_diff(a, b), days_diff(a, b), days_diff(b, a), date_diff('month', a, b) FROM t; -- => 1|7|23|104|730|-730|23;NULL|NULL|NULL|NULL|NULL|NULL|NULL
SELECT hours_diff(a, b), minutes_diff(a, b), seconds_diff(a, b), milliseconds_diff(a, b), microseconds_diff(a, b) FROM t WHERE a IS NOT NULL; -- => 17543|1052639|63158399|63158399999|63158399999999
SELECT months_diff('2031-02-28 23:00:00', '2031-01-31'), months_diff('2031-03-01', '2031-01-31'), date_part('month', DATE '2031-02-28'); -- => 0|1|2
SELECT timediff('2031-01-02 01:00:00', '2031-01-01 23:30:00'), add_months('2032-01-31', 1); -- => 01:30:00|2032-02-29 00:00:00
SELECT timediff('2031-01-01', '2031-01-02'); -- => error INVALID_VALUE: use seconds_diff
SELECT months_between('2020-12-26', '2020-10-25'), months_between('2031-02-28', '2031-03-31'), months_between('2020-10-25', '2020-12-26', false) = -2 - 1 / 31; -- => 2.03225806|-1|true

-- case: Slices
SELECT time_slice('1691-12-23 04:01:09', INTERVAL 5 SECOND), time_slice('1691-12-23 04:01:09', INTERVAL 5 DAY, FLOOR), time_slice('1691-12-23 04:01:09', INTERVAL 5 DAY, CEIL), time_slice('1691-12-23 04:01:09', INTERVAL 1 MILLISECOND, CEIL); -- => 1691-12-23 04:01:05|1691-12-22 00:00:00|1691-12-27 00:00:00|1691-12-23 04:01:09.001000
SELECT date_slice('2022-04-26', INTERVAL 5 YEAR), date_slice('0001-01-07', INTERVAL 5 DAY, CEIL), date_floor('2023-07-13 22:28:18', INTERVAL 10 MINUTE), date_ceil('2023-07-13 22:30:00', INTERVAL 10 MINUTE); -- => 2021-01-01|0001-01-11|2023-07-13 22:20:00|2023-07-13 22:30:00
SELECT date_slice('2022-04-26', INTERVAL 5 SECOND); -- => error INVALID_VALUE: use time_slice
SELECT time_slice('2022-04-26', INTERVAL 0 DAY); -- => error INVALID_VALUE: 1 or more days
CREATE TABLE t (at DATETIME);
INSERT INTO t VALUES ('2023-07-13 22:28:18.5');
SELECT year_floor(at), quarter_floor(at), month_floor(at), week_floor(at), day_floor(at), hour_floor(at), minute_floor(at), second_floor(at) FROM t; -- => 2023-01-01 00:00:00|2023-07-01 00:00:00|2023-07-01 00:00:00|2023-07-10 00:00:00|2023-07-13 00:00:00|2023-07-13 22:00:00|2023-07-13 22:28:00|2023-07-13 22:28:18
SELECT year_ceil(at), quarter_ceil(at), month_ceil(at), week_ceil(at), day_ceil(at), hour_ceil(at), minute_ceil(at), second_ceil(at) FROM t; -- => 2024-01-01 00:00:00|2023-10-01 00:00:00|2023-08-01 00:00:00|2023-07-17 00:00:00|2023-07-14 00:00:00|2023-07-13 23:00:00|2023-07-13 22:29:00|2023-07-13 22:28:19
SELECT month_floor(at, 5), month_ceil(at, 5), day_floor(at, '2030-01-01 06:00:00'), hour_ceil(at, 2, '2023-07-13 01:30:00'), month_ceil('2023-07-01') FROM t; -- => 2023-07-01 00:00:00|2023-12-01 00:00:00|2023-07-13 06:00:00|2023-07-13 23:30:00|2023-07-01 00:00:00
SELECT month_floor('2031-02-28 12:00:00', 1, '2030-01-31'), month_floor('2031-03-30', 1, '2032-01-31'), month_ceil('2031-03-01', 1, '2030-01-31'); -- => 2031-02-28 00:00:00|2031-02-28 00:00:00|2031-03-31 00:00:00
SELECT year_ceil('9999-06-01'); -- => error INVALID_VALUE

-- case: Zones
SELECT convert_tz('2019-08-01 13:21:03', 'Asia/Shanghai', 'America/Los_Angeles'), convert_tz('2019-08-01 13:21:03.5', '+08:00', '-00:30'), convert_tz('9000-07-01 12:00:00', 'UTC', 'Europe/Paris'), convert_tz(NULL, 'UTC', 'UTC'); -- => 2019-07-31 22:21:03|2019-08-01 04:51:03.500000|9000-07-01 14:00:00|NULL
-- In 2021, Paris skipped 02:30 on 28 March, and had it twice on 31 October.
SELECT convert_tz('2021-03-28 02:30:00', 'Europe/Paris', 'Europe/Paris'), convert_tz('2021-10-31 02:30:00', 'Europe/Paris', 'UTC'), convert_tz('2021-10-31 01:30:00', 'UTC', 'Europe/Paris'); -- => 2021-03-28 03:30:00|2021-10-31 00:30:00|2021-10-31 02:30:00
SELECT convert_tz('2021-01-01', 'UTC', 'Mars/Olympus'); -- => error INVALID_VALUE: 'Mars/Olympus' is not a time zone
SELECT timezone('Asia/Tokyo', timezone('Europe/Paris', TIMESTAMP '2021-07-01 12:00:00')); -- => 2021-07-01 19:00:00
SET time_zone = 'Asia/Shanghai';
SELECT current_timezone(), to_datetime(1598306400), to_datetime(1598306400123, 3), to_datetime_ntz(1598306400), to_datetime_ntz(-1, 6); -- => Asia/Shanghai|2020-08-25 06:00:00|2020-08-25 06:00:00.123000|2020-08-24 22:00:00|1969-12-31 23:59:59.999999
SELECT from_second(1), from_millisecond(1), from_microsecond(1), from_unixtime_ms(1500), from_unixtime_ms(1500, '%s.%f'), from_unixtime(0, '%H:%i', '+05:30'); -- => 1970-01-01 08:00:01|1970-01-01 08:00:00.001000|1970-01-01 08:00:00.000001|1970-01-01 08:00:01|01.500000|05:30
SELECT second_timestamp('1970-01-01 08:00:01.5'), millisecond_timestamp('1970-01-01 07:59:59.9995'), microsecond_timestamp('1970-01-01 08:00:01.5'); -- => 1|-1|1500000
SELECT utc_date() = date(utc_timestamp()), utc_time() = CAST(utc_timestamp() AS TIME); -- => true|true
SELECT to_datetime(1, 2); -- => error INVALID_VALUE: 0, 3 or 6
SELECT to_datetime(253402300800); -- => error INVALID_VALUE

-- case: Formats
SELECT jodatime_format('2021-01-03 15:04:05.0678', 'yyyy-MM-dd''T''HH:mm:ss.SSS, yy M d h a, EEE EEEE MMM MMMM D e xxxx-ww SSSSSSSS ''''ё'); -- => 2021-01-03T15:04:05.067, 21 1 3 3 PM, Sun Sunday Jan January 3 7 2020-53 06780000 'ё
SELECT jodatime_format('2021-01-03', 'yyyy Q'); -- => error INVALID_VALUE: 'Q' is not a letter
SELECT date_format('2021-01-03', repeat('%Y', 501)); -- => error LIMIT_EXCEEDED
SELECT str_to_jodatime('21/December/2014 12:34:56.7', 'dd/MMMM/yyyy HH:mm:ss.S'), str_to_jodatime('2014-13-01', 'yyyy-MM-dd'), str2date('2010-11-30 23:59:59', '%Y-%m-%d %H:%i:%s'); -- => 2014-12-21 12:34:56.700000|NULL|2010-11-30
SELECT to_tera_date('1988/04/08', 'yyyy/mm/dd'), to_tera_timestamp('1988/04/08 14:3:4', 'YYYY/MM/DD HH24:MI:SS'), to_tera_timestamp('88-4-8 02 pm', 'yy-mm-dd hh am'); -- => 1988-04-08|1988-04-08 14:03:04|1988-04-08 14:00:00
SELECT to_tera_date('1988', 'year'); -- => error INVALID_VALUE: 'year' is not a format
SELECT time_format(CAST('15:04:05' AS TIME), '%h.%i %p'), time_format('15:04:05', '%k'), to_iso8601(DATE '0099-01-02'), to_iso8601(TIMESTAMP '2020-01-01 00:00:00.01'); -- => 03.04 PM|15|0099-01-02|2020-01-01T00:00:00.010000
SELECT time_format(CAST('15:04:05' AS TIME), '%Y'); -- => error INVALID_VALUE: only the time of day

-- case: Many dates from a few decades, also at the ends of the calendar, give what their times give
CREATE TABLE decades AS SELECT from_days(first + n * 7919 % 20000) AS d FROM generate_series(0, 19999) s (n), (VALUES (1), (730000), (3632425)) f (first) ORDER BY first, n;
SELECT count(d), count_if(year(d) = year(t) AND dayofyear(d) = dayofyear(t) AND monthname(d) = monthname(t)) FROM (SELECT d, hours_add(d, 1) AS t FROM decades) both_forms; -- => 60000|60000
