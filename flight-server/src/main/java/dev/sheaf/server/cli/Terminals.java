package dev.sheaf.server.cli;

import com.google.common.base.Splitter;
import dev.sheaf.exec.error.SheafException;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/// The process's output, which is UTF-8 whatever the locale, and the forms of what it shows.
final class Terminals {
  static final PrintWriter OUT = writer(FileDescriptor.out);
  static final PrintWriter ERR = writer(FileDescriptor.err);

  private Terminals() {}

  /// Whether a person is at both standard input and standard output.
  @SuppressWarnings("SystemConsoleNull")
  static boolean isInteractive() {
    Console console = System.console();
    return console != null && console.isTerminal();
  }

  static String describe(Throwable failure) {
    SheafException error = SheafException.from(failure);
    return "Error " + error.code() + ": " + String.join("\n", lines(error.getMessage()));
  }

  static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  static String duration(Duration elapsed) {
    double millis = (double) elapsed.toNanos() / 1e6;
    return millis < 1000
        ? String.format(Locale.ROOT, "%.1f ms", millis)
        : String.format(Locale.ROOT, "%.1f s", millis / 1000);
  }

  /// Text from a table or a file, with nothing in it that a terminal would act on.
  static String printable(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (Character.isISOControl(next)) {
        shown.append("\\x").append(HexFormat.of().toHexDigits((byte) next));
      } else {
        shown.append(next);
      }
    }
    return shown.toString();
  }

  /// The lines of a value that may be NULL, each [#printable].
  static List<String> lines(@Nullable String cell) {
    return Splitter.on('\n')
        .splitToStream(cell == null ? "NULL" : cell)
        .map(Terminals::printable)
        .toList();
  }

  /// How many of a terminal's columns the text takes.
  static int width(String text) {
    return text.codePoints().map(character -> Math.max(0, WCWidth.wcwidth(character))).sum();
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
  }
}
