-- case: FILTER and DISTINCT
CREATE TABLE t (g INT, a INT, b VARCHAR, c BOOLEAN);
INSERT INTO t VALUES (1, 1, 'x', true), (1, 1, 'y', false), (1, 2, 'x', NULL), (1, NULL, 'z', true), (2, 5, NULL, false), (NULL, 7, 'x', true);
SELECT g, count(*) FILTER (WHERE c), sum(a) FILTER (WHERE NOT c), count_if(c), max(b) FILTER (WHERE a = 1) FROM t GROUP BY g ORDER BY g; -- => NULL|1|NULL|1|NULL;1|2|1|2|y;2|0|5|0|NULL
SELECT g, count(DISTINCT a) FILTER (WHERE c) FROM t GROUP BY g ORDER BY g; -- => NULL|1;1|1;2|0
SELECT count(DISTINCT a), count(DISTINCT b), count(DISTINCT a, b), sum(DISTINCT a), avg(DISTINCT a), count(DISTINCT a, a) FROM t; -- => 4|3|4|15|3.75|4
SELECT multi_distinct_count(b), multi_distinct_sum(a), bitmap_union_int(a), ndv(b), approx_count_distinct(a) FROM t; -- => 3|15|4|3|4
SELECT count(*) FILTER (WHERE a > 1), min(a) FILTER (WHERE a > 1), count(a) FILTER (WHERE false), count(DISTINCT a) FILTER (WHERE NULL) FROM t; -- => 3|2|0|0
SELECT sum(a), avg(a), sum(a) FILTER (WHERE c), avg(a) FILTER (WHERE NOT c) FROM t; -- => 16|3.2|8|3
SELECT g, bool_and(c), bool_or(c), bit_and(a), group_bit_or(a), bit_xor(a) FROM t GROUP BY g ORDER BY g; -- => NULL|true|true|7|7|7;1|false|true|0|3|2;2|false|false|5|5|5
SELECT min_by(b, a), max_by(b, a), max_by(a, b), any_value(b) FROM t WHERE a > 1 AND g IS NOT NULL; -- => x|NULL|2|x
SELECT g, (SELECT bitmap_count(bitmap_agg(u.a)) + ndv(u.a) + array_length(collect_list(u.a)) FROM t u WHERE u.g = t.g + 1) FROM t WHERE a >= 2 ORDER BY 1; -- => NULL|0;1|3;2|0

-- case: LARGEINT
CREATE TABLE t (x LARGEINT);
INSERT INTO t VALUES ('170141183460469231731687303715884105727'), ('170141183460469231731687303715884105727'), ('-170141183460469231731687303715884105728'), (NULL);
SELECT sum(x), min(x), bit_and(x), round(avg(x) / 1e37, 2) FROM t; -- => 170141183460469231731687303715884105726|-170141183460469231731687303715884105728|0|5.67
SELECT sum(x) FROM t WHERE x > 0; -- => error NUMERIC_OVERFLOW: out of range for LARGEINT

-- case: Statistics
CREATE TABLE t (x INT, y DECIMAL(5,1));
INSERT INTO t VALUES (1, 3), (2, 5), (3, 4), (10, 12), (NULL, 9);
SELECT variance(x), round(var_samp(x), 6), round(std(x), 6), round(stddev_samp(x), 6), round(skewness(x), 6), round(kurtosis(x), 6) FROM t; -- => 12.5|16.666667|3.535534|4.082483|1.018234|-0.7696
SELECT round(covar_pop(y, x), 6), round(covar_samp(y, x), 6), round(corr(y, x), 6), round(avg_weighted(y, x), 6) FROM t; -- => 12.25|16.333333|0.98|9.0625
SELECT regr_count(y, x), regr_avgx(y, x), regr_avgy(y, x), round(regr_sxx(y, x), 6), round(regr_syy(y, x), 6), round(regr_sxy(y, x), 6) FROM t; -- => 4|4|6|50|50|49
SELECT round(regr_slope(y, x), 6), round(regr_intercept(y, x), 6), round(regr_r2(y, x), 6) FROM t; -- => 0.98|2.08|0.9604
SELECT variance(x), var_samp(x), skewness(x), covar_samp(y, x), corr(y, x), regr_slope(y, x), avg_weighted(y, x - 1) FROM t WHERE x = 1; -- => 0|NULL|NULL|NULL|NULL|NULL|NULL
SELECT variance(x + 1e15) FROM t; -- => 12.5

-- case: Percentiles
CREATE TABLE t (x INT, d DATE, s VARCHAR);
INSERT INTO t VALUES (4, '2026-01-01', 'd'), (1, '2026-01-03', 'a'), (2, '2026-01-07', 'c'), (10, '2026-01-31', 'b'), (NULL, NULL, NULL);
SELECT median(x), percentile(x, 0), percentile_cont(x, 1), percentile_disc(x, 0.5), percentile_approx(x, 0.5), percentile_approx(x, 0.75, 2048) FROM t; -- => 3|1|10|4|3|5.5
SELECT median(d), percentile_disc(s, 0.1), percentile_array(x, [0, 0.25, 1]), percentile_cont(0.5) WITHIN GROUP (ORDER BY x) FROM t; -- => 2026-01-05|b|[1,1.75,10]|3
SELECT percentile_disc(n, 0.07) FROM generate_series(0, 100) s (n); -- => 7
SELECT percentile(x, 1.5) FROM t; -- => error INVALID_STATEMENT: a fraction from 0 to 1, not 1.5
SELECT percentile(x, x) FROM t; -- => error INVALID_STATEMENT: a constant
SELECT percentile_array(x, [0.5, NULL]) FROM t; -- => error INVALID_STATEMENT: not NULL
SELECT median(x, 1) FROM t; -- => error TYPE_MISMATCH: median(x DOUBLE)

-- case: Frequent values
CREATE TABLE t (s VARCHAR, x INT);
INSERT INTO t VALUES ('a"', 1), ('b', 2), ('b', 2), ('b', 3), (NULL, 4), (NULL, 4), ('c', 9);
SELECT mode(s), mode(x), topn(s, 2), topn_array(x, 3) FROM t; -- => b|2|{"b":3,"a\"":1}|[2,4,1]
SELECT approx_top_k(s, 2) FROM t; -- => [{"item":"b","count":3},{"item":null,"count":2}]
SELECT histogram(x, 2) FROM t; -- => {"num_buckets":2,"buckets":[{"lower":"1","upper":"3","ndv":3,"count":4,"pre_sum":0},{"lower":"4","upper":"9","ndv":2,"count":3,"pre_sum":4}]}
SELECT approx_top_k(s, 0) FROM t; -- => error INVALID_STATEMENT: 1 to 100000

-- case: Texts, arrays and maps
CREATE TABLE t (g INT, n INT, s VARCHAR, a ARRAY<INT>);
INSERT INTO t VALUES (1, 10, 'x', [1, 2]), (1, 9, 'y', [2, NULL]), (1, 9, NULL, NULL), (2, NULL, NULL, []);
SELECT group_concat(n ORDER BY n), group_concat(DISTINCT n ORDER BY n DESC), group_concat(s, n ORDER BY s SEPARATOR '/'), group_concat(s, '-' ORDER BY s), string_agg(s, '' ORDER BY n) FROM t; -- => 9,9,10|10,9|x10/y9|x-y|yx
SELECT g, array_agg(s ORDER BY s DESC NULLS FIRST), array_agg(DISTINCT n ORDER BY n), collect_list(n, 2 ORDER BY n), group_concat(s ORDER BY s) FROM t GROUP BY g ORDER BY g; -- => 1|[null,"y","x"]|[9,10]|[9,9]|x,y;2|[null]|[null]|[]|NULL
SELECT array_unique_agg(a), map_agg(s, a), array_agg(a ORDER BY a), array_sort(collect_set(n)), array_sort(array_agg_distinct(g)) FROM t; -- => [null,1,2]|{"x":[1,2],"y":[2,null]}|[null,[],[1,2],[2,null]]|[9,10]|[1,2]
SELECT array_agg(n), collect_list(n), map_agg(n, s), group_concat(s) FROM t WHERE g > 5; -- => NULL|[]|{}|NULL
SELECT length(group_concat(repeat('a', 1000))) FROM generate_series(1, 20000); -- => error LIMIT_EXCEEDED

-- case: Funnels
CREATE TABLE t (u INT, e VARCHAR, at DATETIME);
INSERT INTO t SELECT u, substr(events, n, 1), seconds_add('2026-01-01 00:00:00', n * gap) FROM (VALUES (1, 'ABCBD', 1), (2, 'ABDC', 1), (3, 'ABCD', 0), (4, 'ABCD', 40), (5, 'BCD', 1), (6, 'AxxAxBCD', 20)) v (u, events, gap), generate_series(1, 8) s (n);
SELECT u, window_funnel(100, `at`, 0, [e = 'A', e = 'B', e = 'C', e = 'D']), window_funnel(100, `at`, 1, [e = 'A', e = 'B', e = 'C', e = 'D']), window_funnel(100, 'fixed', `at`, e = 'A', e = 'B', e = 'C', e = 'D'), window_funnel(100, 'increase', `at`, e = 'A', e = 'B', e = 'C', e = 'D') FROM t GROUP BY u ORDER BY u; -- => 1|4|3|4|4;2|3|3|2|3;3|4|4|4|1;4|3|3|3|3;5|0|0|0|0;6|4|4|4|4
SELECT u, retention([e = 'A', e = 'x', e = 'D']), retention(e = 'x', e = 'A') FROM t WHERE u > 3 GROUP BY u ORDER BY u; -- => 4|[1,0,1]|[0,0];5|[0,0,0]|[0,0];6|[1,1,1]|[1,1]
SELECT window_funnel(1, 'loose', `at`, true) FROM t; -- => error INVALID_STATEMENT: not 'loose'
SELECT retention(array_repeat(u > 0, 65)) FROM t; -- => error LIMIT_EXCEEDED: 64 conditions

-- case: HLL
CREATE TABLE t (g INT, h HLL);
INSERT INTO t SELECT n % 3, hll_union(hll_hash(CASE WHEN n % 3 = 0 THEN n % 600 ELSE n END)) FROM generate_series(1, 30000) s (n) GROUP BY 1;
INSERT INTO t VALUES (4, hll_empty()), (5, NULL), (6, hll_hash(NULL)), (7, hll_hash('3'));
SELECT hll_union_agg(h), count(DISTINCT h), hll_cardinality(hll_raw_agg(h)) FROM t WHERE g NOT IN (1, 2); -- => 200|200|200
SELECT abs(hll_union_agg(h) - 20200) < 600, hll_union_agg(hll_deserialize(hll_serialize(h))) = hll_union_agg(h) FROM t; -- => true|true
SELECT hll_cardinality(hll_deserialize(x'0101FF')); -- => error INVALID_VALUE
SELECT sum(h) FROM t; -- => error TYPE_MISMATCH
SELECT array_agg(DISTINCT h) FROM t; -- => error TYPE_MISMATCH

-- case: BITMAP
CREATE TABLE t (tag VARCHAR, b BITMAP);
INSERT INTO t VALUES ('a', bitmap_from_string('1, 2,3')), ('a', to_bitmap(4)), ('b', array_to_bitmap([3, 4, NULL, 5])), ('c', NULL);
INSERT INTO t SELECT 'd', bitmap_agg(n * 4) FROM generate_series(0, 99999) s (n);
SELECT bitmap_union_count(b), count(DISTINCT b), intersect_count(b, tag, 'a', 'b'), intersect_count(b, tag, 'a', 'b', 'd', 'a'), intersect_count(b, tag, 'a', 'c') FROM t; -- => 100004|100004|2|1|0
SELECT bitmap_to_string(bitmap_union(b)), bitmap_to_array(bitmap_intersect(b)) FROM t WHERE bitmap_count(b) = 3; -- => 1,2,3,4,5|[3]
SELECT bitmap_min(b), bitmap_max(b), bitmap_contains(b, 400), bitmap_contains(b, 401), bitmap_contains(b, -1), bitmap_has_any(b, to_bitmap(8)), bitmap_has_all(b, bitmap_from_string('8,9')) FROM t WHERE tag = 'd'; -- => 0|399996|true|false|false|true|false
SELECT bitmap_to_string(bitmap_and(l, r)), bitmap_to_string(bitmap_or(l, r, to_bitmap(9))), bitmap_to_string(bitmap_xor(l, r)), bitmap_to_string(bitmap_andnot(l, r)), bitmap_and_count(l, r), bitmap_or_count(l, r), bitmap_xor_count(l, r), bitmap_andnot_count(l, r) FROM (SELECT b AS l, bitmap_from_string('5,6') AS r FROM t WHERE tag = 'b') v; -- => 5|3,4,5,6,9|3,4,6|3,4|1|4|3|2
SELECT bitmap_to_string(sub_bitmap(b, 1, 2)), bitmap_to_string(sub_bitmap(b, -1, 5)), bitmap_to_string(bitmap_subset_in_range(b, 4, 12)), bitmap_to_string(bitmap_subset_limit(b, 5, 2)), bitmap_to_string(bitmap_subset_limit(b, 8, -2)), bitmap_to_string(sub_bitmap(b, 100000, 1)), bitmap_count(bitmap_remove(b, 4)) FROM t WHERE tag = 'd'; -- => 4,8|399996|4,8|8,12|4,8|NULL|99999
SELECT sum(bitmap_count(base64_to_bitmap(bitmap_to_base64(b)))), sum(bitmap_count(bitmap_from_binary(bitmap_to_binary(b)))), sum(bitmap_count(bitmap_from_binary(CAST(b AS VARBINARY)))) FROM t; -- => 100007|100007|100007
SELECT bitmap_to_base64(to_bitmap(1)), bitmap_to_base64(bitmap_empty()), bitmap_to_string(base64_to_bitmap('AjowAAACAAAAAAAAAJgAAAAYAAAAGgAAAAEAf5Y=')); -- => AQEAAAA=|AA==|1,9999999
SELECT bitmap_to_string(bitmap_hash('hello')), bitmap_count(bitmap_hash(NULL)), bitmap_count(bitmap_hash64('a')), bitmap_min(bitmap_empty()), bitmap_max(to_bitmap('18446744073709551615')), bitmap_to_string(to_bitmap(18446744073709551615)); -- => 1321743225|0|1|NULL|18446744073709551615|18446744073709551615
SELECT to_bitmap(-1); -- => error INVALID_VALUE: not -1
SELECT bitmap_agg(-length(tag)) FROM t; -- => error INVALID_VALUE: not -1
SELECT to_bitmap('18446744073709551616'); -- => error INVALID_VALUE
SELECT bitmap_from_string('1,,2'); -- => error INVALID_VALUE
SELECT base64_to_bitmap('AjowAAACAAAA'); -- => error INVALID_VALUE
SELECT bitmap_to_array(to_bitmap('18446744073709551615')); -- => error NUMERIC_OVERFLOW
