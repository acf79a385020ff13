-- case: Searching
SELECT strpos('ёж ёж ёж', 'ж'), strpos('ёж ёж ёж', 'ёж', 2), strpos('ёж ёж ёж', 'ж', -1), strpos('aaa', 'aa', 2), strpos('ab', 'b', 2), strpos('ab', 'b', -2), strpos('ab', 'a', 0), strpos('ab', ''); -- => 2|4|8|2|0|0|0|1
SELECT contains('привет', 'иве'), contains('a', 'ab'), contains('', ''), contains(NULL, 'a'), contains('a text with its mark last!', '!'); -- => true|false|true|NULL|true
SELECT instr(repeat('a', 2000000) || 'b' || repeat('a', 500000), repeat('a', 500000) || 'b' || repeat('a', 500000)), instr(repeat('aab', 200) || 'c', repeat('aab', 100) || 'c'), instr(repeat('ab', 200), repeat('ab', 150) || 'b'); -- => 1500001|301|0
SELECT count_substrings('aaaaa', 'aa'), count_substrings('ё,ё', 'ё'), count_substrings('a', ''); -- => 2|2|0
SELECT substring_index('a.b.c', '.', 2), substring_index('a.b.c', '.', -2), substring_index('a::ё', '::', -1), substring_index('a.b', '.', 5), substring_index('a.b', '.', -9223372036854775808), substring_index('a.b', '.', 0), substring_index('a', '', 1), '.'; -- => a.b|b.c|ё|a.b|a.b|NULL||.
SELECT find_in_set('ё', 'a,ё,c'), find_in_set('a,b', 'a,b'), find_in_set('', 'a,,b'), find_in_set('b', 'ab,bc'), find_in_set('a', NULL); -- => 2|0|2|0|NULL

-- case: Splitting
SELECT split('a,,ё,', ','), split('a::b', '::'), split('ёж', ''), split('', ','), split(NULL, ','); -- => ["a","","ё",""]|["a","b"]|["ё","ж"]|[""]|NULL
SELECT str_to_map('b:1,a:ё:x,c,b:2'), str_to_map('a=1&&b=', '&&', '='), str_to_map('a:1 b:2', ' '), str_to_map('a', NULL); -- => {"a":"ё:x","b":"2","c":null}|{"a":"1","b":""}|{"a":"1","b":"2"}|NULL

-- case: Building
SELECT bit_length('ё'), '[' || space(2) || space(-1) || lpad('ё', 3) || rpad('ж', 2) || lpad('abc', 2) || ']', lpad('a', -1), repeat('ёж', 5); -- => 16|[    ёж ab]|NULL|ёжёжёжёжёж
SELECT space(16777217); -- => error LIMIT_EXCEEDED: 16 MiB
SELECT rpad('a', 9223372036854775807); -- => error LIMIT_EXCEEDED: 16 MiB
SELECT overlay('привет', 2, 3, 'X'), overlay('abc', 2, -1, 'X'), overlay('abc', 4, 1, 'X'), overlay('abc', 0, 1, 'X'), insert('abc', 3, 0, 'X'); -- => пXет|aX|abc|abc|abXc
SELECT sub_replace('привет', 'ЁЖ', 1), sub_replace('abc', 'X', 1, 9), sub_replace('abc', 'X', 3), sub_replace('abc', 'X', -1); -- => пЁЖвет|aX|NULL|NULL
SELECT append_trailing_char_if_absent('a', 'ё'), append_trailing_char_if_absent('a/', '/'), append_trailing_char_if_absent('', '/'), append_trailing_char_if_absent('a', 'bc'); -- => aё|a/||NULL
SELECT quote('it''s \\ ё'), mid('abcd', 2, 2), trim_in('xyaxy', 'yx'), strleft('ёж', 1), strright('ёж', 1); -- => 'it\'s \\ ё'|bc|a|ё|ж

-- case: Letters
SELECT upper('the quick @[`{ brown ёж and fox'), lower('THE QUICK @[`{ BROWN ЁЖ AND FOX'), reverse('0123456789 ёж 𐐨 abcdefghi'); -- => THE QUICK @[`{ BROWN ЁЖ AND FOX|the quick @[`{ brown ёж and fox|ihgfedcba 𐐨 жё 9876543210
SELECT initcap('hELLO ёЖИК-o''neil 3rd'), translate('ёжик abca', 'ёaкa', 'Eя'), translate('abc', '', 'x'); -- => Hello Ёжик-O'Neil 3rd|Eжи яbcя|abc
SELECT mask('Ab-1ё'), mask('Ab-1ё', '*'), mask('Ab-1ё', 'Я', '', '#!'), mask_first_n('ёAb12', 3), mask_last_n('Ab1ё2', 3), mask_last_n('Ab', 9), mask_first_n('Ab'); -- => Xx-nё|*x-nё|Яx-#ё|ёXx12|Abnёn|Xx|Xx
SELECT mask_first_n('secret', -1); -- => error INVALID_VALUE

-- case: Likeness
SELECT strcmp('a', 'b'), strcmp('ё', 'z'), strcmp('', ''), levenshtein('kitten', 'sitting'), levenshtein('ёж', 'уж'), levenshtein('', 'abc'), hamming_distance('a long one ёжик', 'A long One ежих'); -- => -1|1|0|3|1|3|4
SELECT hamming_distance('a', 'ab'); -- => error INVALID_VALUE: not of 1 and 2 characters
SELECT levenshtein(repeat('a', 20000), repeat('b', 20000)); -- => error LIMIT_EXCEEDED
SELECT soundex('Robert'), soundex('Ashcraft'), soundex('Tymczak'), soundex('Pfister'), soundex(' lee'), soundex('12ё'), '.'; -- => R163|A261|T522|P236|L000||.

-- case: Choices
SELECT elt(2, 'a', 'ё'), elt(3, 'a', 'b'), elt(0, 'a'), elt(NULL, 'a'), elt(1, 'a', NULL), elt(2, 'a', NULL); -- => ё|NULL|NULL|NULL|a|NULL
SELECT field('b', 'a', NULL, 'b'), field(3, 1, 2), field(1.5, 2, 1.5), field(NULL, 1, NULL), field(DATE '2031-01-02', '2031-01-01', '2031-01-02'); -- => 3|0|2|0|2
SELECT null_or_empty(NULL), null_or_empty(''), null_or_empty(' '), not_null_or_empty(NULL), xor(true, false), xor(true, true), assert_true(1 < 2); -- => true|true|false|false|true|false|true
SELECT nvl2(1, 'a', 'b'), nvl2(NULL, 'a', 'b'), isnotnull(NULL), positive(-2); -- => a|b|false|-2
SELECT assert_true(n < 3, 'too many') FROM generate_series(1, 5) s (n); -- => error INVALID_VALUE: too many
SELECT assert_true(NULL); -- => error INVALID_VALUE: assertion

-- case: Numbers as text
SELECT format(1234567.895, 2), format(-123456, 1), format(999.5, 0), format(-0.001, 2), format(1234.5e0, 3), format(1e21, 0), format(0.1e0, 20); -- => 1,234,567.90|-123,456.0|1,000|0.00|1,234.500|1,000,000,000,000,000,000,000|0.10000000000000000000
SELECT money_format(17014116), money_format(1123.456), money_format(-1123.4e0), money_format(12), money_format(CAST('NaN' AS DOUBLE)); -- => 17,014,116.00|1,123.46|-1,123.40|12.00|NaN
SELECT format(1, 101); -- => error LIMIT_EXCEEDED: 0 to 100 places
SELECT format_bytes(0), format_bytes(1023), format_bytes(1536), format_bytes(123456789), format_bytes(9223372036854775807), format_bytes(-1); -- => 0 B|1023 B|1.50 KB|117.74 MB|8.00 EB|NULL
SELECT bin(0), bin(10), bin(1025), bin(-1) = repeat('1', 64), hex(4294967296), hex('a text of some length ё'); -- => 0|1010|10000000001|true|100000000|612074657874206F6620736F6D65206C656E67746820D191
SELECT conv('ff', 16, 10), conv(15, 10, 2), conv('-1', 10, 16), conv('-255', 10, -16), conv('FFFFFFFFFFFFFFFF', 16, -10), conv('z', 36, 10), conv('1', 1, 10); -- => 255|1111|FFFFFFFFFFFFFFFF|-FF|-1|35|NULL
SELECT conv('12x', 10, 2); -- => error INVALID_VALUE: conv('12x', 10, 2)
SELECT conv('10000000000000000', 16, 10); -- => error INVALID_VALUE

-- case: Regular expressions
SELECT regexp_replace_one('ёж ёж', 'ё(.)', '<\\1>'), regexp_count('a1b22c333', '\\d+'), regexp_count('ёж', ''), regexp_count('a', 'b'), regexp_extract_or_null('ab', '(x)?b', 1), regexp_extract_or_null('ab', '(x?)b', 1), '.'; -- => <ж> ёж|3|3|0|NULL||.
SELECT regexp_position('ё1ж22', '\\d+'), regexp_position('ё1ж22', '\\d+', 3), regexp_position('ё1ж22', '\\d', 1, 3), regexp_position('a', 'b'), regexp_position('a', '', 5); -- => 2|4|5|-1|-1
SELECT regexp_extract_all('a=1, ё=22', '(.)=(\\d+)', 2), regexp_extract_all('a=1, ё=22', '(.)=\\d+'), regexp_extract_all('a1b22', '\\d+'), regexp_extract_all('a', 'b', 0), regexp_extract_all('ab', '(a)|b', 1); -- => ["1","22"]|["a","ё"]|["1","22"]|[]|["a",null]
SELECT regexp_split('StarRocks', '[SR]'), regexp_split('StarRocks', '[SR]', 2), regexp_split('ёжи', ''), regexp_split('a, b,', ', *'), regexp_split('ab', 'b', 1); -- => ["","tar","ocks"]|["","tarRocks"]|["ё","ж","и"]|["a","b",""]|["ab"]
SELECT 'ПРИВЕТ' REGEXP '(?i)^привет$', 'a cat' REGEXP '\\bcat\\b', 'concat' REGEXP '\\bcat', regexp_extract('xaab', 'a+?', 0), regexp_extract('abcd', '(a|ab)(c|bcd)', 2); -- => true|true|false|a|bcd
SELECT length(regexp_extract(concat('ё<', repeat('ab', 300000), '>ж'), '<((?:a|b)*)>', 1)); -- => 600000
SELECT regexp_count(repeat('a', 100000), 'a*b|a'); -- => error LIMIT_EXCEEDED: more than 1000 times
CREATE TABLE t (s VARCHAR, p VARCHAR);
INSERT INTO t VALUES ('abc', 'b+'), ('abc', '^b'), ('ёж', 'b+'), ('bb', '^b'), ('a', NULL);
SELECT s, p FROM t WHERE s REGEXP p; -- => abc|b+;bb|^b

-- case: Encodings
SELECT to_base64('ёж?'), from_base64('0ZHQtj8='), to_base64(x'00FF'), base64_decode_binary('AP8='), to_base64(''), '.'; -- => 0ZHQtj8=|ёж?|AP8=|00FF||.
SELECT from_base64('AP8='); -- => error INVALID_VALUE: from_base64('AP8=')
SELECT base64_decode_binary('a!'); -- => error INVALID_VALUE
SELECT to_binary('6162'), to_binary('YWI=', 'encode64'), to_binary('ё', 'UTF8'), from_binary(x'6162'), from_binary(x'6162', 'encode64'), from_binary(x'D191', 'utf8'); -- => 6162|6162|D191|6162|YWI=|ё
SELECT to_binary('a', 'rot13'); -- => error INVALID_VALUE: 'rot13' is not a format
SELECT url_encode('a b/ё~-_.+'), url_decode('a%20b+%2f%D1%91'); -- => a%20b%2F%D1%91~-_.%2B|a b /ё
SELECT url_decode('100%'); -- => error INVALID_VALUE: url_decode('100%')
SELECT url_decode('%FF'); -- => error INVALID_VALUE
SELECT char(72, NULL, 105), char(53649), char(NULL), chr(1105), unicode('ёж'), unicode('𐐨'), unicode(''); -- => Hi|ё|NULL|ё|1105|66600|0
SELECT char(255); -- => error INVALID_VALUE
SELECT chr(55296); -- => error INVALID_VALUE

-- case: Hashes have the values that StarRocks and Doris document
SELECT murmur_hash3_32('hello'), murmur_hash3_32('hello', 'world'), murmur_hash3_64('hello'), murmur_hash3_64('hello', 'world'), murmur_hash3_32(NULL); -- => 1321743225|984713481|-3215607508166160593|3583109472027628045|NULL
SELECT xx_hash32('hello'), xxhash_32('hello', 'world'), xx_hash3_64('hello'), xxhash_64('hello', 'world'); -- => -83855367|-920844969|-7685981735718036227|7001965798170371843
SELECT murmur_hash3_32(s), xx_hash32(s), xx_hash64(s), xx_hash3_64(s), crc32(s), crc32('') FROM (SELECT 'ёж and a text that is longer than thirty-two bytes' AS s) t; -- => 1828271176|-1453544785|-301361930123177655|9104602619191143720|3401702420|0

-- case: Digests, ciphers and identifiers
SELECT md5('ёж'), md5sum('ё', 'ж'), sha1('ёж'), sha2('ёж', 224), sha2('ёж', 256); -- => 93c65ac403bad1bc1873e428891f8059|93c65ac403bad1bc1873e428891f8059|a8d32a0c891cbbaee9be6245d75569a0b6d6cedd|253cc6a75a7ee180a2eec410f8f35809d97fec7387d9c044d6b09c3f|58221a30a64e1ff746b53b6ed1d64a2ca7d413874dbeb1086fe5dfd7eca646f5
SELECT sha2('ёж', 384), sha2(x'D191D0B6', 512); -- => 119362b624c4ea676261fd9dfb65d756b08aa163f232c946381ff2a977ceda0ce2a6445c111ac422990f08a1f8abf3e9|0ac1a6836d3ab12ceb9241ab7ffdceb3cae21620329ce3a60884c8f403412c871a909aff1d898e9e1fcf72d6ffa22daa1d04db93ea472fcbbc5f4745236f09b5
SELECT sha2('a', 100); -- => error INVALID_VALUE: sha2('a', 100)
SELECT to_base64(aes_encrypt('text', 'F3229A0B371ED2D9')), to_base64(aes_encrypt('text', 'F3229A0B371ED2D9441B830D21A390C3')); -- => 4uG84gVLmb6FdPf8uAerTw==|wr2JEDVXzL9+2XtRhgIloA==
SELECT aes_decrypt(aes_encrypt('ёж, of more than one block', n), n), aes_decrypt(aes_encrypt('a', 'one'), 'another'), aes_decrypt(x'00', 'k') FROM generate_series(1, 2) s (n); -- => ёж, of more than one block|NULL|NULL;ёж, of more than one block|NULL|NULL
SELECT count(DISTINCT id), count(DISTINCT n), min(id REGEXP '^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$') FROM (SELECT uuid() AS id, uuid_numeric() AS n FROM generate_series(1, 20000)) t; -- => 20000|20000|true

-- case: URLs
CREATE TABLE t (url VARCHAR);
INSERT INTO t VALUES ('https://me:pw@www.shop.co.uk:8080/ё/cart.html?id=7&q=a%20b&on&id=8#top?x');
SELECT parse_url(url, 'PROTOCOL'), parse_url(url, 'AUTHORITY'), parse_url(url, 'USERINFO'), parse_url(url, 'host'), parse_url(url, 'PORT') FROM t; -- => https|me:pw@www.shop.co.uk:8080|me:pw|www.shop.co.uk|8080
SELECT parse_url(url, 'PATH'), parse_url(url, 'FILE'), parse_url(url, 'QUERY'), parse_url(url, 'REF'), parse_url(url, 'QUERY', 'q') FROM t; -- => /ё/cart.html|/ё/cart.html?id=7&q=a%20b&on&id=8|id=7&q=a%20b&on&id=8|top?x|a%20b
SELECT protocol(url), url_extract_host(url), url_extract_port(url), url_extract_path(url), url_extract_query(url), url_extract_fragment(url) FROM t; -- => https|www.shop.co.uk|8080|/ё/cart.html|id=7&q=a%20b&on&id=8|top?x
SELECT url_extract_parameter(url, 'id'), url_extract_parameter(url, 'on'), url_extract_parameter(url, 'd'), extract_url_parameter(url, 'x'), extract_url_parameter(url, 'q') FROM t; -- => 7||NULL||a%20b
SELECT domain_without_www(url), top_level_domain(url), first_significant_subdomain(url), cut_to_first_significant_subdomain(url) FROM t; -- => shop.co.uk|uk|shop|shop.co.uk
SELECT domain('a.example/b?to=http://c'), protocol('a.example/b?to=http://c'), domain('http://[::1]:80/'), cut_to_first_significant_subdomain('a.b.example.com.'), top_level_domain('http://10.0.0.1'), top_level_domain('localhost'), '.'; -- => a.example||[::1]|example.com|||.
SELECT parse_url('a.example/b', 'HOST'), parse_url('http://a', 'QUERY'), parse_url('http://a/b@c', 'USERINFO'), url_extract_port('http://a:99999'), url_extract_port('http://a'); -- => NULL|NULL|NULL|NULL|NULL
SELECT parse_url('http://a', 'SCHEME'); -- => error INVALID_VALUE: 'SCHEME' is not a part of a URL

-- case: IP addresses
SELECT inet_aton('192.168.1.1'), inet_aton('1.2.3'), inet_aton('1.2.3.256'), inet_aton('1.2.3.4.'), ipv4_string_to_num('255.255.255.255'), ipv4_string_to_num_or_default('x'), inet_ntoa(3232235777), inet_ntoa(-1); -- => 3232235777|NULL|NULL|NULL|4294967295|0|192.168.1.1|NULL
SELECT ipv4_string_to_num('1..2.3'); -- => error INVALID_VALUE
SELECT inet6_aton('2001:db8::1'), inet6_ntoa(inet6_aton('2001:0DB8:0:0:0:0:0:1')), inet6_ntoa(inet6_aton('10.0.0.1')), inet6_ntoa(x'0A000001'), inet6_ntoa(x'00'), inet6_aton('fe80::1%lo'); -- => 20010DB8000000000000000000000001|2001:db8::1|::ffff:10.0.0.1|10.0.0.1|NULL|NULL
SELECT is_ipv4_string('10.0.0.1'), is_ipv4_string('::1'), is_ipv6_string('::1'), is_ipv6_string('10.0.0.1'), is_ipv6_string('ё'), is_ipv4_mapped(inet6_aton('::ffff:1.2.3.4')), is_ipv4_mapped(inet6_aton('::1')); -- => true|false|true|false|false|true|false
SELECT is_ip_address_in_range('10.9.0.1', '10.0.0.0/8'), is_ip_address_in_range('11.0.0.1', '10.0.0.0/8'), is_ip_address_in_range('1.2.3.4', '0.0.0.0/0'), is_ip_address_in_range('1.2.3.4', '::/0'), is_ip_address_in_range('2001:db8::1', '2001:db8::/32'), is_ip_address_in_range('::2', '::1/128'); -- => true|false|true|false|true|false
SELECT is_ip_address_in_range('1.2.3.4', '10.0.0.0/33'); -- => error INVALID_VALUE: is not a range
