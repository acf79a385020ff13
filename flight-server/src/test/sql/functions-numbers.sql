-- case: Hyperbolic and other functions
SELECT round(sinh(1), 8), round(cosh(-1), 8), round(tanh(1), 8), round(sec(1), 8), round(csc(1), 8), csc(0), cosh(0), cosh(710) > 1e308; -- => 1.17520119|1.54308063|0.76159416|1.85081572|1.18839511|NULL|1|true
SELECT round(asinh(-1), 8), round(asinh(1e300), 6), asinh(1e-20), round(acosh(1.5), 8), round(acosh(10), 8), acosh(0.5), round(atanh(-0.5), 8), atanh(1); -- => -0.88137359|691.468675|1e-20|0.96242365|2.99322285|NULL|-0.54930614|NULL
SELECT sinh(1000); -- => error NUMERIC_OVERFLOW: sinh(1000)
SELECT square(-1.5), log1p(1e-20), log1p(-1), dsqrt(4), dpow(2, 3), dlog10(100), dlog1(1), dexp(0), log2(pow(2, -29)), round(log2(10), 10), log2(0); -- => 2.25|1e-20|NULL|2|8|2|0|1|-29|3.3219280949|NULL
SELECT isnan(x), isinf(x), isfinite(x) FROM (SELECT CAST(s AS DOUBLE) AS x FROM (VALUES ('NaN'), ('-Infinity'), ('1'), (NULL)) v (s)) t; -- => true|false|false;false|true|false;false|false|true;NULL|NULL|NULL
SELECT round(st_distance_sphere(116.35620117, 39.939093, 116.4274406433, 39.9020987219), 3), st_distance_sphere(0, 91, 0, 0); -- => 7336.914|NULL

-- case: Whole numbers
SELECT gcd(12, -18), gcd(0, 0), gcd(0, -5), gcd(-5, 0), gcd(-9223372036854775808, 6), gcd(6, -9223372036854775808), lcm(4, -6), lcm(0, 3), factorial(0), factorial(20), factorial(-1); -- => 6|0|5|5|2|2|12|0|1|2432902008176640000|NULL
SELECT factorial(21); -- => error NUMERIC_OVERFLOW: factorial(21)
SELECT lcm(9223372036854775807, 2); -- => error NUMERIC_OVERFLOW
SELECT pmod(-7, 3), pmod(7, -3), pmod(-1.5, 2), pmod(1, 0); -- => 2|-2|0.5|NULL
SELECT min(r), max(r) FROM (SELECT random(3, -1) AS r FROM generate_series(1, 1000)) t; -- => -1|3
SELECT bit_test(5, 0), bit_test(5, 1), bit_test_all(5, 0, 2), bit_test(-1, 63), bit_test(-1, 64); -- => true|false|true|true|false
SELECT abs(-n), bitand(n, n - 1), bitor(n, 1), bitxor(n, n), bitnot(n) FROM (SELECT CAST('18446744073709551616' AS LARGEINT) AS n) t; -- => 18446744073709551616|0|18446744073709551617|0|-18446744073709551617

-- case: Buckets
SELECT width_bucket(x, 0, 10, 5), width_bucket(x, 10, 0, 5) FROM (VALUES (-1), (0), (2), (9.9), (10), (11)) v (x) ORDER BY x; -- => 0|6;1|6;2|5;5|1;6|1;6|0
SELECT width_bucket(1, 0, 10, 0); -- => error INVALID_VALUE: 0 buckets
SELECT width_bucket(1, 5, 5, 3); -- => error INVALID_VALUE

-- case: Every way to round
SELECT floor(x), ceil(x), round(x), truncate(x), round_bankers(x), even(x) FROM (VALUES (-2.5), (-1.5), (-0.4), (0.0), (0.5), (1.5), (2.0), (2.6)) v (x) ORDER BY x;
-- => -3|-2|-3|-2|-2|-4;-2|-1|-2|-1|-2|-2;-1|0|0|0|0|-2;0|0|0|0|0|0;0|1|1|0|0|2;1|2|2|1|2|2;2|2|2|2|2|2;2|3|3|2|3|4
SELECT round_bankers(0.125, 2), round_bankers(0.135e0, 2), round_bankers(0.125e0, 2), round_bankers(2.5e0), round_bankers(250, -2), round_bankers(100000000000000000000.5), truncate(-1.9e0); -- => 0.12|0.14|0.12|2|200|100000000000000000000|-1
