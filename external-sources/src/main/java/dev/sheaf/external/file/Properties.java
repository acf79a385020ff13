package dev.sheaf.external.file;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionRules;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Options by name, as FILES, the command line and Stream Load all give them.
public final class Properties {
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\{1,2}(?:x((?:\\p{XDigit}{2})+)|([tnr]))");
  private static final int LONGEST_DELIMITER = 50;

  private final Map<String, String> values = new HashMap<>();

  /// A name may start with `csv.`, and be one of the `aliases` of a known name.
  public Properties(Map<String, String> given, List<String> known, Map<String, String> aliases) {
    given.forEach(
        (written, value) -> {
          String name = Names.key(written).replaceFirst("^csv\\.", "");
          name = aliases.getOrDefault(name, name);
          if (!known.contains(name)) {
            throw new SheafException(
                ErrorCode.NOT_SUPPORTED,
                "There is no option '%s'%s".formatted(written, Names.suggest(name, known)));
          }
          if (values.put(name, value) != null) {
            throw new SheafException(
                ErrorCode.INVALID_STATEMENT, "The option " + name + " is given twice");
          }
        });
  }

  public @Nullable String text(String name) {
    return values.get(name);
  }

  public Optional<Boolean> flag(String name) {
    return parse(name, "true or false", text -> PartitionRules.parseFlag(text).orElse(null));
  }

  public Optional<Integer> count(String name) {
    return parse(name, "a whole number", Ints::tryParse)
        .map(count -> require(name, "a whole number", count < 0 ? null : count));
  }

  /// Bytes that may be written as `\t`, `\n`, `\r` or `\x01`, since a header cannot hold them.
  public Optional<byte[]> delimiter(String name) {
    return parse(
        name,
        "1 to %d bytes".formatted(LONGEST_DELIMITER),
        text -> {
          byte[] bytes = unescape(text);
          return bytes.length == 0 || bytes.length > LONGEST_DELIMITER ? null : bytes;
        });
  }

  /// One ASCII character, or -1 if the option is empty.
  public Optional<Integer> character(String name) {
    return parse(
        name,
        "one ASCII character, or nothing",
        text -> {
          byte[] bytes = unescape(text.equals("\\\\") ? "\\" : text);
          return bytes.length == 0
              ? Integer.valueOf(-1)
              : bytes.length == 1 && bytes[0] >= 0 ? Integer.valueOf(bytes[0]) : null;
        });
  }

  public List<String> names(String name) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(values.getOrDefault(name, ""));
  }

  /// Reads an option with a function that returns null, or throws, for a value that will not do.
  public <T> Optional<T> parse(String name, String expected, Function<String, @Nullable T> parser) {
    String text = values.get(name);
    try {
      return text == null
          ? Optional.empty()
          : Optional.of(require(name, expected, parser.apply(text)));
    } catch (IllegalArgumentException | DateTimeException _) {
      throw invalid(name, expected);
    }
  }

  private <T> T require(String name, String expected, @Nullable T value) {
    if (value == null) {
      throw invalid(name, expected);
    }
    return value;
  }

  private SheafException invalid(String name, String expected) {
    return new SheafException(
        ErrorCode.INVALID_VALUE,
        "The option %s takes %s, not '%s'".formatted(name, expected, values.get(name)));
  }

  private static byte[] unescape(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int copied = 0;
    for (MatchResult escape : ESCAPE.matcher(text).results().toList()) {
      bytes.writeBytes(text.substring(copied, escape.start()).getBytes(StandardCharsets.UTF_8));
      bytes.writeBytes(
          escape.group(1) != null
              ? HexFormat.of().parseHex(escape.group(1))
              : ("\\" + escape.group(2)).translateEscapes().getBytes(StandardCharsets.UTF_8));
      copied = escape.end();
    }
    bytes.writeBytes(text.substring(copied).getBytes(StandardCharsets.UTF_8));
    return bytes.toByteArray();
  }
}
