package dev.sheaf.server.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/// The value of `--memory`. `bin/sheaf` reads the same form, to size the heap.
public final class MemorySize implements CommandLine.ITypeConverter<Long> {
  private static final Pattern FORM = Pattern.compile("(?i)(\\d{1,9})([mg])b?");
  private static final long LEAST = 64 << 20;

  @Override
  public Long convert(String text) {
    Matcher size = FORM.matcher(text);
    long bytes =
        size.matches()
            ? Long.parseLong(size.group(1)) << (size.group(2).equalsIgnoreCase("g") ? 30 : 20)
            : 0;
    if (bytes < LEAST) {
      throw new CommandLine.TypeConversionException(
          "'" + text + "' is not a size of at least 64m, such as 512m or 8g");
    }
    return bytes;
  }
}
