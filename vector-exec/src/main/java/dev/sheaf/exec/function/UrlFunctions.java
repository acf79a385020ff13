package dev.sheaf.exec.function;

import com.google.common.primitives.Longs;
import dev.sheaf.exec.text.Text;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The parts of `scheme://user@host:port/path?query#fragment`, as they are written. Nothing is
/// checked or decoded. Without `//`, a URL starts with its host.
final class UrlFunctions {
  private static final String UNARY = "VARCHAR -> VARCHAR";
  private static final String BINARY = "VARCHAR, VARCHAR -> VARCHAR";

  /// The names under which a country registers domains, as in `example.co.uk`, as words.
  private static final long[] GENERIC_LABELS =
      Stream.of("com", "net", "org", "co", "edu", "gov", "mil", "biz")
          .mapToLong(
              label ->
                  Long.reverseBytes(
                      Longs.fromByteArray(
                          Arrays.copyOf(label.getBytes(StandardCharsets.UTF_8), Long.BYTES))))
          .toArray();

  private UrlFunctions() {}

  enum Part {
    PROTOCOL,
    AUTHORITY,
    USERINFO,
    HOST,
    PORT,
    PATH,
    FILE,
    QUERY,
    REF;

    static Part compile(String name) {
      return Choices.named(name, values(), "a part of a URL");
    }
  }

  @Scalar(
      name = "parse_url",
      type = BINARY,
      doc =
          "The `PROTOCOL`, `AUTHORITY`, `USERINFO`, `HOST`, `PORT`, `PATH`, `FILE` (path and query), `QUERY` or `REF`, or the query's value for `key`. NULL if there is none, or no protocol.")
  static @Nullable Text parse(Text url, Part part) {
    return schemeEnd(url) == 0 ? null : narrow(url, part);
  }

  @Scalar(name = "parse_url", type = "VARCHAR, VARCHAR, VARCHAR -> VARCHAR")
  static @Nullable Text parse(Text url, Part part, Text key) {
    return part == Part.QUERY && schemeEnd(url) > 0 ? parameter(url, key) : null;
  }

  @Scalar(
      name = {"url_extract_protocol", "protocol"},
      type = UNARY,
      doc = "The scheme. This and the other parts are empty if there is none.")
  static Text protocol(Text url) {
    return orEmpty(url, Part.PROTOCOL);
  }

  @Scalar(
      name = {"url_extract_host", "domain"},
      type = UNARY,
      doc = "The host.")
  static Text host(Text url) {
    return orEmpty(url, Part.HOST);
  }

  @Scalar(name = "url_extract_port", type = "VARCHAR -> INT", doc = "The port, or NULL.")
  static long port(Text url, Invocation call) {
    Text digits = orEmpty(url, Part.PORT);
    int port = digits.length() == 0 ? -1 : 0;
    for (int at = 0; at < digits.length() && port >= 0; at++) {
      int digit = Character.digit(digits.byteAt(at), 10);
      port = digit < 0 || 10 * port + digit > 0xFFFF ? -1 : 10 * port + digit;
    }
    return port < 0 ? call.nullResult() : port;
  }

  @Scalar(name = "url_extract_path", type = UNARY, doc = "The path.")
  static Text path(Text url) {
    return orEmpty(url, Part.PATH);
  }

  @Scalar(name = "url_extract_query", type = UNARY, doc = "The query, without its `?`.")
  static Text query(Text url) {
    return orEmpty(url, Part.QUERY);
  }

  @Scalar(name = "url_extract_fragment", type = UNARY, doc = "What follows `#`.")
  static Text fragment(Text url) {
    return orEmpty(url, Part.REF);
  }

  @Scalar(
      name = "url_extract_parameter",
      type = BINARY,
      doc = "The query's first value for `key`, or NULL.")
  static @Nullable Text parameter(Text url, Text key) {
    Text query = query(url);
    for (int start = 0, end; start < query.length(); start = end + 1) {
      end = Words.find(query, '&', start, query.length());
      int keyEnd = Words.find(query, '=', start, end);
      if (keyEnd - start == key.length() && query.hasAt(start, key)) {
        return query.keep(Math.min(keyEnd + 1, end), end);
      }
    }
    return null;
  }

  @Scalar(
      name = "extract_url_parameter",
      type = BINARY,
      doc = "Like `url_extract_parameter`, but empty if there is none.")
  static Text parameterOrEmpty(Text url, Text key) {
    return parameter(url, key) == null ? url.keep(0, 0) : url;
  }

  @Scalar(
      name = "domain_without_www",
      type = UNARY,
      doc = "The host, without a `www.` at its start.")
  static Text hostWithoutWww(Text url) {
    Text host = host(url);
    boolean hasWww = host.length() >= 4 && Words.get(host, 0, 4) == ('.' << 24 | 'w' * 0x010101);
    return host.keep(hasWww ? 4 : 0, host.length());
  }

  @Scalar(
      name = "top_level_domain",
      type = UNARY,
      doc = "The last name of the host, such as `uk`. Empty for a host of one name, or an address.")
  static Text topLevelDomain(Text url) {
    Text host = domainName(url);
    return host.keep(Words.findLast(host, '.', 0, host.length()) + 1, host.length());
  }

  @Scalar(
      name = "cut_to_first_significant_subdomain",
      type = UNARY,
      doc =
          "The last two names of the host, or three if the second is `com`, `net`, `org`, `co`, `edu`, `gov`, `mil` or `biz`.")
  static Text registeredDomain(Text url) {
    Text host = domainName(url);
    int last = Words.findLast(host, '.', 0, host.length());
    int start = Words.findLast(host, '.', 0, last) + 1;
    boolean generic =
        start > 0
            && last > start
            && last - start <= 3
            && Longs.contains(GENERIC_LABELS, Words.get(host, start, last - start));
    return host.keep(generic ? Words.findLast(host, '.', 0, start - 1) + 1 : start, host.length());
  }

  @Scalar(
      name = "first_significant_subdomain",
      type = UNARY,
      doc = "The first name of `cut_to_first_significant_subdomain`.")
  static Text registeredName(Text url) {
    Text domain = registeredDomain(url);
    return domain.keep(0, Words.find(domain, '.', 0, domain.length()));
  }

  /// The host without a final dot, if it is several names, and else nothing.
  private static Text domainName(Text url) {
    Text host = host(url);
    int end =
        host.length() > 0 && host.byteAt(host.length() - 1) == '.'
            ? host.length() - 1
            : host.length();
    int last = Words.findLast(host, '.', 0, end);
    return host.keep(
        0, last <= 0 || last == end - 1 || Character.isDigit(host.byteAt(last + 1)) ? 0 : end);
  }

  private static Text orEmpty(Text url, Part part) {
    return narrow(url, part) == null ? url.keep(0, 0) : url;
  }

  private static @Nullable Text narrow(Text url, Part part) {
    int scheme = schemeEnd(url);
    if (part == Part.PROTOCOL) {
      return url.keep(0, scheme);
    }
    int start = scheme > 0 ? scheme + 3 : startsWithSlashes(url, 0) ? 2 : 0;
    int fragment = Words.find(url, '#', start, url.length());
    int query = Words.find(url, '?', start, fragment);
    int path = Words.find(url, '/', start, query);
    return switch (part) {
      case REF -> after(url, fragment, url.length());
      case QUERY -> after(url, query, fragment);
      case PATH -> url.keep(path, query);
      case FILE -> url.keep(path, fragment);
      case AUTHORITY -> url.keep(start, path);
      default -> narrowAuthority(url.keep(start, path), part);
    };
  }

  private static @Nullable Text narrowAuthority(Text authority, Part part) {
    int end = authority.length();
    int host =
        Words.find(authority, '@', 0, end) == end ? 0 : Words.findLast(authority, '@', 0, end) + 1;
    if (part == Part.USERINFO) {
      return host == 0 ? null : authority.keep(0, host - 1);
    }
    // An IPv6 address has colons of its own.
    boolean bracketed = host < end && authority.byteAt(host) == '[';
    int colon =
        Words.find(authority, ':', bracketed ? Words.find(authority, ']', host, end) : host, end);
    return part == Part.HOST ? authority.keep(host, colon) : after(authority, colon, end);
  }

  private static @Nullable Text after(Text url, int mark, int end) {
    return mark == end ? null : url.keep(mark + 1, end);
  }

  /// The offset of the `://` that follows a scheme, or 0.
  private static int schemeEnd(Text url) {
    for (int at = 0; at < url.length(); at++) {
      int next = url.byteAt(at);
      boolean isLetter = (next | 0x20) >= 'a' && (next | 0x20) <= 'z';
      if (!isLetter && !Character.isDigit(next) && next != '+' && next != '-' && next != '.') {
        return next == ':' && startsWithSlashes(url, at + 1) ? at : 0;
      }
    }
    return 0;
  }

  private static boolean startsWithSlashes(Text url, int at) {
    return at + 1 < url.length() && url.byteAt(at) == '/' && url.byteAt(at + 1) == '/';
  }
}
