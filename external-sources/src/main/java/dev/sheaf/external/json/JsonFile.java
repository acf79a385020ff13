package dev.sheaf.external.json;

import com.google.common.base.CharMatcher;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.text.Block;
import dev.sheaf.external.text.Decoded;
import dev.sheaf.external.text.TextFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A file of JSON objects.
///
/// @param hasLines whether each is on a line of its own, so that a bad one spoils no other
record JsonFile(InputFile input, boolean hasLines) implements TextFile {
  /// After a first object that is alone on its line.
  private static final Pattern LINE_END = Pattern.compile(",?[ \\t]*([\\r\\n]|$)");

  /// If the first line is malformed, the second still shows the layout.
  private static final Pattern TWO_LINES = Pattern.compile("\\{[^\\r\\n]++[\\r\\n]++\\{");

  static JsonFile of(InputFile input, @Nullable Charset encoding) {
    byte[] sample = Decoded.sample(input, encoding, 1);
    String text = new String(sample, StandardCharsets.ISO_8859_1);
    int first = CharMatcher.whitespace().negate().indexIn(text);
    if (first < 0 || sample[first] != '{') {
      return new JsonFile(input, false);
    }
    int end = ObjectCutter.closerOf(sample, first, sample.length) + 1;
    boolean isOnOneLine =
        end <= sample.length && CharMatcher.anyOf("\r\n").matchesNoneOf(text.substring(first, end));
    return new JsonFile(
        input,
        (isOnOneLine
                ? LINE_END.matcher(text).region(end, sample.length)
                : TWO_LINES.matcher(text).region(first, sample.length))
            .lookingAt());
  }

  @Override
  public int preambleBytes() {
    return 0;
  }

  @Override
  public long firstLine() {
    return 1;
  }

  @Override
  public Cutter newCutter() {
    return hasLines ? JsonFile::cutAtLine : new ObjectCutter(input);
  }

  private static int cutAtLine(Block block, boolean isLast) {
    if (isLast) {
      block.endWith(new byte[] {'\n'});
    }
    block.markLines(isLast);
    System.arraycopy(block.lineEnds(), 0, block.rowEnds(), 0, Bits.words(block.length()));
    return Bits.last(block.rowEnds(), block.length()) + 1;
  }
}
