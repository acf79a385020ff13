-- case: Text in and out
SELECT parse_json(' {"b":[1,2.50,-1E+400,null,true],"a":{}, "b":0,"ё":"\\u0451\\n\\"\\u0001"} '); -- => {"a": {}, "b": [1, 2.50, -1E+400, null, true], "ё": "ё\n\"\u0001"}
SELECT parse_json('7'), parse_json('"a"'), parse_json('null'), parse_json('null') IS NULL, parse_json(NULL), json_string(parse_json('[ ]')); -- => 7|"a"|null|false|NULL|[]
SELECT json_valid(s), json_parse_error_to_null(s), json_parse_error_to_value(s, '0'), TRY_CAST(s AS JSON) IS NULL FROM (VALUES ('[1]'), ('[1] 2'), ('{"a":'), (''), ('01'), ('true'), (NULL)) v (s);
-- => true|[1]|[1]|false;false|NULL|0|true;false|NULL|0|true;false|NULL|0|true;false|NULL|0|true;true|true|true|false;NULL|NULL|NULL|true
SELECT parse_json('{a: 1}'); -- => error INVALID_VALUE: {a: 1}
SELECT parse_json('"\\ud800"'); -- => error INVALID_VALUE
SELECT json_length(concat(repeat('[', 100), repeat(']', 100))); -- => 1
SELECT parse_json(concat(repeat('[', 101), repeat(']', 101))); -- => error LIMIT_EXCEEDED: 100 levels
SELECT json_array(parse_json(concat(repeat('[', 100), repeat(']', 100)))); -- => error LIMIT_EXCEEDED: 100 levels
SELECT replace(json_pretty('{"a":[1,{}],"b":2}'), '\n', '/'); -- => {/  "a": [/    1,/    {}/  ],/  "b": 2/}
SELECT json_quote('ё"\\\t'), json_unquote('"\\u0451\\""'), json_unquote('[1]'), json_unquote(parse_json('"a"')), json_unquote(parse_json('[1,2]')); -- => "ё\"\\\t"|ё"|[1]|a|[1, 2]

-- case: Paths lead to the same values in JSON and in its text
CREATE TABLE t (text VARCHAR, doc JSON);
INSERT INTO t SELECT s, s FROM (VALUES ('{"n": 7, "x": 1.5, "s": "ё", "z": null, "t": true, "a.b": "12", "l": [{"k": 1}, 5, {"k": [2]}], "n": 8}'), (NULL)) v (s);
SELECT json_query(doc, '$.l[0]'), doc -> 'l[2].k', doc -> '$."a.b"', doc -> '$.l[last-1]', doc -> '$.l[-3].k', doc -> '$.l[3]', doc -> '$.n.k', doc -> '$.z' FROM t; -- => {"k": 1}|[2]|"12"|5|1|NULL|NULL|null;NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
SELECT json_query(text, '$.l[0]'), text -> 'l[2].k', text -> '$."a.b"', text -> '$.l[last-1]', text -> '$.l[-3].k', text -> '$.l[3]', text -> '$.n.k', text -> '$.z' FROM t; -- => {"k": 1}|[2]|"12"|5|1|NULL|NULL|null;NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
SELECT doc -> '$.l[*].k', text -> '$.l[*].k', doc -> '$.l[1:2]', text -> '$.l[0].*', doc -> '$.n[*]', json_extract(doc, '$.n', '$.no', '$.s'), json_extract(text, '$.no', '$.none') FROM t WHERE text IS NOT NULL; -- => [1, [2]]|[1, [2]]|[5]|[1]|NULL|[7, "ё"]|NULL
SELECT get_json_string(doc, 's'), text ->> 's', doc ->> 'l[0]', doc ->> 'z', get_json_object(text, '$.x') FROM t WHERE text IS NOT NULL; -- => ё|ё|{"k": 1}|NULL|1.5
SELECT get_json_int(doc, 'n'), get_json_int(text, 'n'), get_json_int(doc, '"a.b"'), get_json_int(doc, 's'), get_json_int(doc, 't'), get_json_int(doc, 'l'), get_json_double(text, 'x'), get_json_bool(doc, 't'), get_json_bool(text, 'x'), get_json_bool(doc, 's') FROM t WHERE text IS NOT NULL; -- => 7|7|12|NULL|1|NULL|1.5|true|true|NULL
SELECT get_json_int(doc, 'x') FROM t; -- => error NUMERIC_OVERFLOW: does not fit BIGINT
SELECT json_exists(doc, 'z'), json_exists(text, 'y'), json_extract_isnull(doc, 'z'), json_extract_isnull(text, 'n'), json_extract_isnull(doc, 'y'), json_length(doc), json_length(text, 'l'), json_length(doc, 's'), json_length(doc, 'y') FROM t WHERE text IS NOT NULL; -- => true|false|true|false|NULL|7|3|1|0
SELECT json_keys(doc), json_keys(text, 'l[0]'), json_keys(doc, 'l'), json_type(doc), json_type(text, 'l'), json_type(doc, 'z'), json_type(doc, 't'), json_type(doc, 's'), json_type(doc, 'y') FROM t WHERE text IS NOT NULL; -- => ["a.b", "l", "n", "s", "t", "x", "z"]|["k"]|NULL|object|array|null|bool|string|NULL
SELECT json_type('-7'), json_type('2147483648'), json_type('9223372036854775808'), json_type('1.0'), json_type(repeat('9', 40)), json_extract_largeint('[18446744073709551616]', '$[0]'); -- => int|bigint|largeint|double|double|18446744073709551616
SELECT get_json_int('{"a": 1, oops', 'a'), json_exists('[', 'a'), json_length('x'); -- => NULL|NULL|NULL
SELECT json_query(doc, '$.l[') FROM t; -- => error INVALID_VALUE: '$.l[' is not a JSON path

-- case: Containment
SELECT json_contains('{"a": 1, "b": [1, 2, {"c": 3}]}', '{"b": [{"c": 3.0}, 1]}'), json_contains('[1, [2]]', '2'), json_contains('[1]', '[1, 2]'), json_contains('"1"', '1'), json_contains('{"a": 10}', '1e1', '$.a'), json_contains('{}', '1', '$.a'), json_contains('{"a": 1}', '{"b": 1}'); -- => true|true|false|false|true|NULL|false

-- case: Making and changing
SELECT json_array(), json_object(), json_array(1, 'a', NULL, true, 1.50, 2e0, DATE '2031-01-02', parse_json('{"a":1}'), [1, NULL]); -- => []|{}|[1, "a", null, true, 1.50, 2, "2031-01-02", {"a": 1}, [1, null]]
SELECT json_object('b', 1, 'ё', '[]', 3, NULL, 'a'), to_json(map('k', [1, 2])), to_json(named_struct('b', 1, 'a', map(2, 'x'))), to_json('a'), to_json(NULL); -- => {"3": null, "a": null, "b": 1, "ё": "[]"}|{"k": [1, 2]}|{"a": {"2": "x"}, "b": 1}|"a"|NULL
SELECT json_object(NULL, 1); -- => error INVALID_VALUE
SELECT to_json(CAST('NaN' AS DOUBLE)); -- => error INVALID_VALUE
SELECT json_set(j, '$.a', 'x', '$.c', NULL, '$.b[9]', 3, '$.d.e', 1), json_insert(j, '$.a', 0, '$.A', 0), json_replace(j, '$.b[0]', parse_json('{}'), '$.c', 0) FROM (SELECT parse_json('{"a": 1, "b": [2]}') AS j) t; -- => {"a": "x", "b": [2, 3], "c": null}|{"A": 0, "a": 1, "b": [2]}|{"a": 1, "b": [{}]}
SELECT json_remove('{"a": 1, "b": [2, 3, 4]}', '$.a', '$.b[0]', '$.b[last]', '$.c'), json_set('1', '$', 2), json_set('1', '$[1]', 2), json_set(NULL, '$', 1), json_set('1', NULL, 1); -- => {"b": [3]}|2|[1, 2]|NULL|NULL
SELECT json_set('[1]', '$[*]', 2); -- => error INVALID_VALUE: no * and no range
SELECT json_set('{}', '$.a', 1, '$.b'); -- => error INVALID_VALUE: in pairs

-- case: Casts
SELECT CAST(parse_json('12') AS INT), CAST(parse_json('"12"') AS INT), CAST(parse_json('0.1234567890123456789012') AS DECIMAL(30,22)), CAST(parse_json('1e2') AS DOUBLE), CAST(parse_json('true') AS BOOLEAN), CAST(parse_json('"2031-01-02"') AS DATE), CAST(parse_json('null') AS INT); -- => 12|12|0.1234567890123456789012|100|true|2031-01-02|NULL
SELECT CAST(parse_json('"ёж"') AS VARCHAR(2)), CAST(parse_json('[1,2]') AS VARCHAR), CAST(parse_json('null') AS VARCHAR), TRY_CAST(parse_json('"ёж"') AS VARCHAR(1)), TRY_CAST(parse_json('[]') AS INT), CAST(1.50 AS JSON), CAST(false AS JSON); -- => ёж|[1, 2]|NULL|NULL|NULL|1.50|false
SELECT CAST(parse_json('300') AS TINYINT); -- => error INVALID_VALUE: Cannot cast
SELECT CAST(parse_json('[[1, null], null, []]') AS ARRAY<ARRAY<INT>>), CAST(parse_json('{"2": "a", "10": [1]}') AS MAP<INT, VARCHAR>), CAST(parse_json('{"b": 1.5, "c": 0}') AS STRUCT<a INT, b DOUBLE>), TRY_CAST(parse_json('["a"]') AS ARRAY<INT>), TRY_CAST(parse_json('{"a": 1}') AS MAP<INT, INT>); -- => [[1,null],null,[]]|{2:"a",10:"[1]"}|{"a":null,"b":1.5}|NULL|NULL

-- case: Members as rows
SELECT json_entries('{"a": [1]}'), json_entries('null'); -- => [{"key":"a","value":[1]}]|[]
SELECT e.key, e.value FROM (SELECT parse_json('{"b": [1], "a": null}') AS j UNION ALL SELECT parse_json('["ё"]') UNION ALL SELECT parse_json('1')) t, json_each(j) e; -- => a|null;b|[1];0|"ё"

-- case: Only the grammar of RFC 8259 is JSON
SELECT json_valid(t) FROM (VALUES ('-0.5E+3'), (' [ ] '), ('{"":{}}'), ('"\\ud801\\udc28\\/\\u00e9é"')) v (t) GROUP BY 1; -- => true
SELECT json_valid(t) FROM (VALUES (''), ('01'), ('-'), ('1.'), ('.5'), ('1e'), ('+1'), ('tru'), ('nulls'), ('NaN'), ('[1,]'), ('[,1]'), ('[1 2]'), ('[1}'), ('{"a"}'), ('{"a":}'), ('{"a":1,}'), ('{a:1}'), ('"\\x"'), ('"\\u12"'), ('"\\ud801"'), ('"\\udc28\\ud801"'), ('"a\tb"'), ('"a'), ('"\\'), ('1 1')) v (t) GROUP BY 1; -- => false
SELECT get_json_string('{"\\u0061b": "\\ud801\\udc28\\/é", "ab": 2}', '$.ab'); -- => 𐐨/é
SELECT get_json_string('{"a": 1, "b": [1, }', '$.a'); -- => NULL
