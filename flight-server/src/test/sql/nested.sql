-- case: Constructors find the common type
SELECT [1, 2.5, NULL], typeof([1, 2.5]), [], typeof([[], [NULL], [300]]), [[], [NULL], [300], NULL]; -- => [1.0,2.5,null]|array<decimal(4,1)>|[]|array<array<smallint>>|[[],[null],[300],null]
SELECT map{'b': 1, 'a': 2, 'b': 3}, map(), map(1, [1], 2, NULL); -- => {"a":2,"b":3}|{}|{1:[1],2:null}
SELECT row(1, 'x'), named_struct('a', DATE '2031-01-09', 'b', ['q"\\', '']), [true, false], [1e0, -0e0]; -- => {"col1":1,"col2":"x"}|{"a":"2031-01-09","b":["q\"\\",""]}|[1,0]|[1,0]
SELECT ARRAY<VARCHAR>[1, 2], ARRAY<DATE>['2031-01-09']; -- => ["1","2"]|["2031-01-09"]
SELECT [1, [2]]; -- => error TYPE_MISMATCH: no common type
SELECT map(NULL, 1); -- => error INVALID_VALUE: key of a map cannot be NULL
SELECT map(1); -- => error TYPE_MISMATCH: a value for each key
SELECT named_struct('a', 1, 'A', 2); -- => error INVALID_STATEMENT: two fields named A
SELECT [[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]; -- => error LIMIT_EXCEEDED: 16 deep
SELECT array_length([[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]); -- => 1
SELECT array_repeat('abcdefgh', 9223372036854775807); -- => error LIMIT_EXCEEDED: 16 MiB
SELECT array_generate(-9223372036854775808, 9223372036854775807); -- => error LIMIT_EXCEEDED: 16 MiB

-- case: Stored values, subscripts and fields
CREATE TABLE t (id INT, a ARRAY<INT>, m MAP<VARCHAR, ARRAY<VARCHAR>>, s STRUCT<x INT, y STRUCT<z VARCHAR>>);
INSERT INTO t VALUES (1, [10, NULL, 30], map{'k': ['a long enough string', NULL], 'j': []}, row(1, row('z'))), (2, [], map{}, row(NULL, NULL)), (3, NULL, NULL, NULL);
SELECT * FROM t ORDER BY id; -- => 1|[10,null,30]|{"j":[],"k":["a long enough string",null]}|{"x":1,"y":{"z":"z"}};2|[]|{}|{"x":null,"y":null};3|NULL|NULL|NULL
SELECT a[1], a[2], a[-1], a[0], a[4], a[-4], a[id] FROM t ORDER BY id; -- => 10|NULL|30|NULL|NULL|NULL|10;NULL|NULL|NULL|NULL|NULL|NULL|NULL;NULL|NULL|NULL|NULL|NULL|NULL|NULL
SELECT a[9223372036854775807], a[-9223372036854775808] FROM t WHERE id = 1; -- => NULL|NULL
SELECT m['k'][1], m['j'], m['none'], m[NULL], s.x, s.y.z, struct_element(s, 2) FROM t ORDER BY id; -- => a long enough string|[]|NULL|NULL|1|z|{"z":"z"};NULL|NULL|NULL|NULL|NULL|NULL|NULL;NULL|NULL|NULL|NULL|NULL|NULL|NULL
SELECT cardinality(a), size(m), a IS NULL, s IS NULL FROM t ORDER BY id; -- => 3|2|false|false;0|0|false|false;NULL|NULL|true|true
SELECT [id, a[1]], map(id, s.x), row(id, a) FROM t ORDER BY id; -- => [1,10]|{1:1}|{"col1":1,"col2":[10,null,30]};[2,null]|{2:null}|{"col1":2,"col2":[]};[3,null]|{3:null}|{"col1":3,"col2":null}
SELECT CASE WHEN id = 1 THEN a WHEN id = 2 THEN [0.5] END, coalesce(a, []) FROM t ORDER BY id; -- => [10.0,null,30.0]|[10,null,30];[0.5]|[];NULL|[]
SELECT s.w FROM t; -- => error NOT_FOUND: w
SELECT id[1] FROM t; -- => error TYPE_MISMATCH
SELECT length(a) FROM t; -- => error TYPE_MISMATCH
SELECT a + 1 FROM t; -- => error TYPE_MISMATCH

-- case: Nested values compare, sort, group and join
CREATE TABLE t (a ARRAY<INT>);
INSERT INTO t VALUES ([1, 2]), ([1]), ([]), ([NULL]), ([-1, 5]), ([1, NULL]), (NULL), ([1, 2]), ([256]);
SELECT a, count(*) FROM t GROUP BY a ORDER BY a; -- => NULL|1;[]|1;[null]|1;[-1,5]|1;[1]|1;[1,null]|1;[1,2]|2;[256]|1
SELECT min(a), max(a), count(DISTINCT a) FROM t; -- => []|[256]|7
SELECT count(*) FROM t WHERE a = [1, 2]; -- => 2
SELECT count(*) FROM t WHERE a > [1]; -- => 4
SELECT count(*) FROM t WHERE a IN ([1.0], [], [1, NULL], '[256]'); -- => 4
SELECT count(*) FROM t JOIN (SELECT CAST([1, 2] AS ARRAY<BIGINT>) AS b) u ON a = b; -- => 2
SELECT map{1: 2, 3: 4} = map{3: 4, 1: 2}, row(1, 'a') < row(1, 'b'), [0e0] = [-0e0], ['a'] < ['a', ''], ['a', 'b'] < ['ab']; -- => true|true|true|true|true
SELECT [parse_json('1')] = [parse_json('1')]; -- => error TYPE_MISMATCH: no order or equality
SELECT array_sort([parse_json('1')]); -- => error TYPE_MISMATCH: no order or equality
SELECT [1] = map{1: 1}; -- => error TYPE_MISMATCH

-- case: Casts go part by part
CREATE TABLE t (id INT, a ARRAY<VARCHAR>);
INSERT INTO t VALUES (1, ['1', ' 2', NULL]), (2, ['x', '3']), (3, NULL);
SELECT TRY_CAST(a AS ARRAY<INT>) FROM t ORDER BY id; -- => [1,2,null];[null,3];NULL
SELECT CAST(a AS ARRAY<INT>) FROM t; -- => error INVALID_VALUE: Cannot cast 'x' to INT
SELECT if(id = 2, NULL, CAST(a AS ARRAY<INT>)) FROM t ORDER BY id; -- => [1,2,null];NULL;NULL
SELECT CAST(map{'10': 1, '9': 2, '09': 3} AS MAP<INT, VARCHAR>), TRY_CAST(map{'x': 1} AS MAP<INT, INT>), CAST(row(1, [2]) AS STRUCT<a VARCHAR, b ARRAY<DOUBLE>>); -- => {9:"2",10:"1"}|NULL|{"a":"1","b":[2]}
SELECT CAST([1] AS MAP<INT, INT>); -- => error TYPE_MISMATCH
SELECT CAST(row(1) AS STRUCT<a INT, b INT>); -- => error TYPE_MISMATCH

-- case: To and from text and JSON
SELECT CAST([[1], NULL] AS VARCHAR), TRY_CAST([1, 2] AS VARCHAR(4)), CAST(' [ 1 , null,"3" ] ' AS ARRAY<INT>), CAST('[a b, ''c,'', "\\u00e9", "null", it''s]' AS ARRAY<VARCHAR>); -- => [[1],null]|NULL|[1,null,3]|["a b","c,","é","null","it's"]
SELECT CAST('{"b": [1], A: 12:30}' AS STRUCT<a TIME, b ARRAY<INT>, c INT>), CAST('{1, x}' AS STRUCT<a INT, b VARCHAR>), CAST('{2: y, 1: x}' AS MAP<INT, VARCHAR>); -- => {"a":"12:30:00","b":[1],"c":null}|{"a":1,"b":"x"}|{1:"x",2:"y"}
SELECT TRY_CAST('[1,' AS ARRAY<INT>), TRY_CAST('[1,]' AS ARRAY<INT>), TRY_CAST('[1] 2' AS ARRAY<INT>), TRY_CAST('[300]' AS ARRAY<TINYINT>), TRY_CAST('{null: 1}' AS MAP<INT, INT>), TRY_CAST('{"z": 1}' AS STRUCT<a INT>), TRY_CAST('[abc]' AS ARRAY<VARCHAR(2)>); -- => NULL|NULL|NULL|NULL|NULL|NULL|NULL
SELECT CAST('1' AS ARRAY<INT>); -- => error INVALID_VALUE: Cannot cast '1' to ARRAY<INT>
SELECT CAST(map{'a': [1, NULL]} AS JSON), CAST(parse_json('[{"a": 1}]') AS ARRAY<STRUCT<a INT>>), CAST('[{"a": [1, 2]}, "x", 3]' AS ARRAY<JSON>); -- => {"a": [1, null]}|[{"a":1}]|[{"a": [1, 2]},"x",3]
SELECT parse_json('7') = 7, parse_json('"x"') = 'x', parse_json('1.5') + 1; -- => true|true|2.5

-- case: A stored value is checked in every part
CREATE TABLE t (a ARRAY<TINYINT> NOT NULL, m MAP<INT, VARCHAR(2)>);
INSERT INTO t VALUES ([1, 300], NULL); -- => error NUMERIC_OVERFLOW: Cannot store 300 in column a
INSERT INTO t VALUES ([1], map{1: 'abc'}); -- => error INVALID_VALUE: column m
INSERT INTO t VALUES (NULL, NULL); -- => error INVALID_VALUE: NOT NULL
INSERT INTO t VALUES (1, NULL); -- => error TYPE_MISMATCH
INSERT INTO t VALUES ('[1, null]', '{1: ab}'), ([NULL], map{});
SELECT * FROM t ORDER BY a; -- => [null]|{};[1,null]|{1:"ab"}

-- case: Sketches travel as bytes, which are checked on the way back
CREATE TABLE t (b BITMAP, h HLL, both_kinds STRUCT<b BITMAP, h HLL>);
INSERT INTO t SELECT CAST(to_bitmap(7) AS VARBINARY), CAST(hll_hash(7) AS VARBINARY), row(to_bitmap(0), hll_empty());
SELECT bitmap_to_string(b), hll_cardinality(h), bitmap_to_string(both_kinds.b), hll_cardinality(both_kinds.h) FROM t; -- => 7|1|0|0
INSERT INTO t (b) VALUES (x'FFFFFF'); -- => error INVALID_VALUE: column b
INSERT INTO t (h) VALUES ('text'); -- => error TYPE_MISMATCH
SELECT TRY_CAST(x'FFFFFF' AS HLL) IS NULL, TRY_CAST(x'FFFFFF' AS BITMAP) IS NULL; -- => true|true

-- case: Rearranging arrays
CREATE TABLE t (id INT, a ARRAY<INT>, w ARRAY<VARCHAR>);
INSERT INTO t VALUES (1, [3, NULL, 1, 3, 3], ['pear', NULL, 'apple', '', 'pear']), (2, [], []), (3, NULL, NULL);
SELECT array_append(a, NULL), array_pushfront(w, 'x'), array_concat(a, [0.5]), a || [id] FROM t ORDER BY id; -- => [3,null,1,3,3,null]|["x","pear",null,"apple","","pear"]|[3.0,null,1.0,3.0,3.0,0.5]|[3,null,1,3,3,1];[null]|["x"]|[0.5]|[2];NULL|NULL|NULL|NULL
SELECT array_popback(a), array_popfront(w), reverse(w) FROM t ORDER BY id; -- => [3,null,1,3]|[null,"apple","","pear"]|["pear","","apple",null,"pear"];[]|[]|[];NULL|NULL|NULL
SELECT array_slice(a, 2, 2), array_slice(w, -2), array_slice(a, 0), array_slice(w, 9), array_slice(a, -9), array_slice(a, 1, -1) FROM t WHERE id = 1; -- => [null,1]|["","pear"]|[]|[]|[]|[]
SELECT array_sort(a), array_reverse_sort(w), array_sortby(w, a), array_sortby(a, NULL) FROM t ORDER BY id; -- => [null,1,3,3,3]|["pear","pear","apple","",null]|[null,"apple","pear","","pear"]|[3,null,1,3,3];[]|[]|[]|[];NULL|NULL|NULL|NULL
SELECT array_sortby(a, [1]) FROM t WHERE id = 1; -- => error INVALID_VALUE: have 5 and 1 elements
SELECT array_distinct(a), array_distinct(w), array_compact(a), array_remove(a, 3), array_remove(w, NULL) FROM t WHERE id = 1; -- => [3,null,1]|["pear",null,"apple",""]|[3,null,1,3]|[null,1]|["pear","apple","","pear"]
SELECT array_join(a, '-'), array_join(w, ', ', '?') FROM t ORDER BY id; -- => 3-1-3-3|pear, ?, apple, , pear;|;NULL|NULL
SELECT array_flatten([a, NULL, [id]]), array_repeat(id, 2), array_with_constant(id - 1, NULL), array_enumerate(w) FROM t ORDER BY id; -- => [3,null,1,3,3,1]|[1,1]|[]|[1,2,3,4,5];[2]|[2,2]|[null]|[];[3]|[3,3]|[null,null]|NULL
SELECT arrays_zip([1, 2], ['a']), array_filter([1, 2, 3], [true, NULL]), array_filter([1], NULL); -- => [{"col1":1,"col2":"a"},{"col1":2,"col2":null}]|[1]|[]

-- case: Searching arrays
CREATE TABLE t (id INT, a ARRAY<INT>, w ARRAY<VARCHAR>);
INSERT INTO t VALUES (1, [3, NULL, 1, 3], ['pear', 'pears and apples', 'pears and plums']), (2, [], []), (3, NULL, NULL);
SELECT array_contains(a, id), array_contains(a, NULL), array_contains(a, 1.5), array_position(a, 3), array_position(w, 'pears and plums'), array_position(w, 'pea') FROM t ORDER BY id; -- => true|true|false|1|3|0;false|false|false|0|0|0;NULL|NULL|NULL|NULL|NULL|NULL
SELECT array_contains_all(a, [1, NULL]), array_contains_all(a, []), array_contains_seq(a, [1, 3]), array_contains_seq(a, [3, 1]), arrays_overlap(a, [7, 1]) FROM t ORDER BY id; -- => true|true|true|false|true;false|true|false|false|false;NULL|NULL|NULL|NULL|NULL
SELECT array_union(a, [7, 1]), array_except(a, [1]), array_intersect(a, [1, 3, 5], [NULL, 1, 3]) FROM t ORDER BY id; -- => [3,null,1,7]|[3,null]|[3,1];[7,1]|[]|[];NULL|NULL|NULL
SELECT array_min(a), array_max(a), array_min(w), array_max(w), array_max([a, [id]]) FROM t ORDER BY id; -- => 1|3|pear|pears and plums|[3,null,1,3];NULL|NULL|NULL|NULL|[2];NULL|NULL|NULL|NULL|[3]
SELECT array_contains([DATE '2031-01-09'], '2031-01-09'), array_length(array_distinct(array_concat(array_range(500), array_range(700)))); -- => true|700
SELECT array_contains(ARRAY<FLOAT>[0.1], 0.1), array_contains([1.50], '1.5'), map{2: 'x'}['02']; -- => true|true|x

-- case: Arrays of numbers
SELECT array_sum([1, NULL, 127]), array_sum([]), array_sum([0.1, 0.25]), array_sum([1e0, 0.5]), array_sum([9223372036854775808, 1]), array_avg([1, NULL, 2]), array_avg([0.5]), array_product([2, NULL, 4]); -- => 128|NULL|0.35|1.5|9223372036854775809|1.5|0.5|8
SELECT array_sum([9223372036854775807, 1]); -- => error NUMERIC_OVERFLOW
SELECT array_cum_sum([100, NULL, 100]), array_cum_sum([0.5, 0.25]), array_cum_sum([NULL, 1e0]), array_difference([5, 7, NULL, 1, -127]), array_difference([1e0, 0.5]); -- => [100,null,200]|[0.50,0.75]|[null,1]|[0,2,null,null,-128]|[0,-0.5]
SELECT array_cum_sum([9223372036854775807, 1]); -- => error NUMERIC_OVERFLOW
SELECT array_generate(3), array_generate(3, 1), array_generate(1, 10, 4), array_generate(1, 2, -1), array_range(3), sequence(2, 9, 3), array_range(1, 2, 0), array_generate(9223372036854775806, 9223372036854775807, 5); -- => [1,2,3]|[3,2,1]|[1,5,9]|[]|[0,1,2]|[2,5,8]|NULL|[9223372036854775806]
SELECT inner_product([1, 2], [3, 4]), l2_distance([0, 0], [3, 4]), cosine_similarity([1, 0], [2, 0]), cosine_distance([1, 0], [0, 1]), cosine_similarity([0], [1]), l2_distance([NULL], [1]); -- => 11|5|1|1|NULL|NULL
SELECT l1_distance([0, 5], [3, 1]), countequal([1, NULL, 1], 1), countequal([1, NULL], NULL); -- => 7|2|1
SELECT l2_distance([1], [1, 2]); -- => error INVALID_VALUE: equally long

-- case: Maps
CREATE TABLE t (id INT, m MAP<VARCHAR, INT>);
INSERT INTO t VALUES (1, map{'b': 2, 'a': NULL}), (2, map{}), (3, NULL);
SELECT map_keys(m), map_values(m), map_entries(m), map_size(m) FROM t ORDER BY id; -- => ["a","b"]|[null,2]|[{"key":"a","value":null},{"key":"b","value":2}]|2;[]|[]|[]|0;NULL|NULL|NULL|NULL
SELECT map_contains_key(m, 'a'), map_contains_value(m, 2), map_contains_value(m, NULL), map_concat(m, map{'b': id}) FROM t ORDER BY id; -- => true|true|true|{"a":null,"b":1};false|false|false|{"b":2};NULL|NULL|NULL|{"b":3}
SELECT map_from_arrays([2, 1, 2], ['x', 'y', 'z']); -- => {1:"y",2:"z"}
SELECT map_from_entries([row(2, 'x'), row(1, NULL)]), map_from_entries([row(1, 1), NULL]), map_from_entries([]); -- => {1:null,2:"x"}|NULL|{}
SELECT map_from_arrays([1], []); -- => error INVALID_VALUE: equally long
SELECT map_filter((k, v) -> v > 1, m), map_apply((k, v) -> (upper(k), v + id), m), transform_keys((k, v) -> id, m), transform_values((k, v) -> [k], m) FROM t ORDER BY id; -- => {"b":2}|{"A":null,"B":3}|{1:2}|{"a":["a"],"b":["b"]};{}|{}|{}|{};NULL|NULL|NULL|NULL
SELECT transform_keys((k, v) -> v, m) FROM t; -- => error INVALID_VALUE: key of a map cannot be NULL

-- case: Lambdas
CREATE TABLE t (id INT, a ARRAY<INT>, s VARCHAR);
INSERT INTO t VALUES (1, [1, 2, NULL], '5'), (2, [], '6'), (3, NULL, '7'), (4, [0], 'x');
SELECT array_map(x -> x * id, a), transform(a, x -> concat(s, x)), array_map(id -> id + 1, a), array_map(x -> 7, a) FROM t ORDER BY id; -- => [1,2,null]|["51","52",null]|[2,3,null]|[7,7,7];[]|[]|[]|[];NULL|NULL|NULL|NULL;[0]|["x0"]|[1]|[7]
SELECT array_map(x -> array_map(y -> x * y + id, a), a) FROM t ORDER BY id; -- => [[2,3,null],[3,5,null],[null,null,null]];[];NULL;[[4]]
SELECT array_map(x -> array_map(x -> x + 1, [x, 10]), a) FROM t WHERE id = 4; -- => [[1,11]]
SELECT array_map(x -> if(x > 0, CAST(s AS INT), -1), a) FROM t ORDER BY id; -- => [5,5,-1];[];NULL;[-1]
SELECT array_map((x, y) -> x + y, a, if(id = 4, NULL, reverse(a))) FROM t ORDER BY id; -- => [null,4,null];[];NULL;NULL
SELECT array_map((x, y) -> x + y, a, [1]) FROM t; -- => error INVALID_VALUE: equally long
SELECT array_map((x, y) -> x, a) FROM t; -- => error TYPE_MISMATCH: one parameter for each array
SELECT array_map(x -> x, id) FROM t; -- => error TYPE_MISMATCH
SELECT abs(x -> x, a) FROM t; -- => error TYPE_MISMATCH: does not take a lambda
SELECT array_filter(x -> x >= id, a), any_match(x -> x > 1, a), all_match(x -> x > 0, a), array_count(x -> x < 2, a), array_exists(x -> x > 1, a) FROM t ORDER BY id; -- => [1,2]|true|NULL|1|[0,1,null];[]|false|true|0|[];NULL|NULL|NULL|NULL|NULL;[]|false|false|1|[0]
SELECT array_first(x -> x > 0, a), array_last(x -> x > 0, a), array_first_index(x -> x > 0, a), array_last_index(x -> x > 0, a), array_sortby(x -> -x, a) FROM t WHERE id IN (1, 4) ORDER BY id; -- => 1|2|1|2|[null,2,1];NULL|NULL|0|0|[0]
SELECT id FROM (SELECT id, id + 1 AS n, a FROM t) u WHERE any_match(x -> x = n, a); -- => 1
SELECT array_map(x -> x + id % 2 + count(*), [10, 20]) FROM t GROUP BY id % 2 ORDER BY 1; -- => [12,22];[13,23]
SELECT array_map(x -> x + 1, a) AS b, count(*) FROM t WHERE id < 3 GROUP BY array_map(y -> y + 1, a) ORDER BY b; -- => []|1;[2,3,null]|1
SELECT id FROM t WHERE EXISTS (SELECT 1 FROM t u WHERE any_match(x -> x = t.id, u.a)) ORDER BY id; -- => 1;2
SELECT array_length(array_distinct(array_map(x -> uuid(), [1, 2, 3]))), count(DISTINCT array_map(x -> uuid(), [1])) FROM t; -- => 3|4

-- case: More elements than a batch holds
SELECT sum(array_sum(array_map(x -> x + n, array_range(n * 1000)))) FROM generate_series(0, 20) AS s (n); -- => 1437765000
SELECT count(*), sum(x), max(n * 100000 + x) FROM generate_series(0, 20) AS s (n), unnest(array_range(n * 1000)) AS u (x); -- => 210000|1434895000|2019999
SELECT sum(x), count(y) FROM unnest(array_range(20000), ['a', 'b']) AS u (x, y); -- => 199990000|2

-- case: A NULL element does not make a call NULL, so an outer join keeps its row
CREATE TABLE tagged (id INT, tags ARRAY<INT>);
CREATE TABLE wanted (id INT, tag INT);
INSERT INTO tagged VALUES (1, [1, NULL]), (2, [2]), (3, [3]);
INSERT INTO wanted VALUES (2, 2);
SELECT t.id FROM tagged t LEFT JOIN wanted w USING (id) WHERE array_contains(tags, tag); -- => 1;2
SELECT t.id FROM tagged t LEFT JOIN wanted w USING (id) WHERE cardinality(array_append(tags, tag)) = 2; -- => 2;3
SELECT t.id FROM tagged t LEFT JOIN wanted w USING (id) WHERE cardinality(array_repeat(tag, 2)) = 2; -- => 1;2;3

-- case: A lambda's parameter hides an outer one from an aggregate
SELECT array_filter(x -> x > count(array_filter(x -> x > n, [4, 2])), [3, 1]) FROM generate_series(1, 2) s (n); -- => [3]

-- case: Rows with more entries than a word of marks, or a batch, holds
CREATE TABLE long_rows AS SELECT n, array_generate(n) AS a FROM (VALUES (1), (64), (65), (200), (9000)) v (n);
SELECT n, array_position(a, n), array_last_index(x -> x < 3, a), array_count(x -> x % 2 = 0, a) FROM long_rows; -- => 1|1|1|0;64|64|2|32;65|65|2|32;200|200|2|100;9000|9000|2|4500
SELECT array_filter(x -> x > n - 2, a), array_sum(array_remove(array_slice(a, -3), n)) FROM long_rows WHERE n > 64; -- => [64,65]|127;[199,200]|397;[8999,9000]|17997
SELECT sum(e), count(*) FROM long_rows, unnest(array_popfront(reverse(a))) AS u (e); -- => 40519496|9325
SELECT [10, 20, 30][n], array_contains([64, 200], n), map{64: 'a', 65: 'b'}[n] FROM long_rows WHERE n < 100; -- => 10|false|NULL;NULL|true|a;NULL|false|b

-- case: Parts of parts are picked without being put together
CREATE TABLE deep (id INT, m MAP<VARCHAR, ARRAY<INT>>, s ARRAY<STRUCT<a INT, b ARRAY<INT>>>);
INSERT INTO deep VALUES (1, map{'k': [1, 2], 'l': NULL}, [row(1, [5]), NULL, row(3, [])]), (2, NULL, NULL), (3, map{'z': []}, []);
SELECT id, m['k'][2], cardinality(m['l']), array_flatten(map_values(m)), map_entries(m)[1].value FROM deep; -- => 1|2|NULL|[1,2]|[1,2];2|NULL|NULL|NULL|NULL;3|NULL|NULL|[]|[]
SELECT id, s[1].b[1], s[2].a, s[-1].a, CAST(s[id] AS STRUCT<a DOUBLE, b ARRAY<VARCHAR>>).b FROM deep; -- => 1|5|NULL|3|["5"];2|NULL|NULL|NULL|NULL;3|NULL|NULL|NULL|NULL
SELECT array_flatten([m['k'], [id], m['z']]), [m['k'], [id]][1], count(s[1]) OVER () FROM deep; -- => [1,2,1]|[1,2]|1;[2]|NULL|1;[3]|NULL|1
