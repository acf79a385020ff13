package dev.sheaf.external.text;

import com.google.common.base.Utf8;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// Some whole rows of a text file. Their bytes are on the heap, for parsers, and again off it, for
/// kernels and for the strings of vectors. Used by one thread.
public final class Block {
  public static final int MAX_ROW_BYTES = 16 << 20;

  /// With the values that are added after the rows.
  private static final int MAX_BYTES = 4 * MAX_ROW_BYTES;

  private static final int SLACK = 64;

  private final Workspace workspace;
  private final Buffer mirror;
  private byte[] bytes = new byte[SLACK];
  private int length;
  private int end;

  private long[] lineEnds = new long[1];
  private long[] rowEnds = new long[1];
  private long[] fieldEnds = new long[1];
  private long[] quotes = new long[1];
  private long[] scratch = new long[1];

  private long firstLine;
  private int countedWords;
  private long countedLines;

  public Block(Workspace workspace) {
    this.workspace = workspace;
    this.mirror = workspace.newBuffer();
  }

  /// Changes as it grows. Eight bytes past any value may be read.
  public byte[] bytes() {
    return bytes;
  }

  public long mirror() {
    return mirror.address();
  }

  public int length() {
    return length;
  }

  /// A bit for the last byte of each line.
  public long[] lineEnds() {
    return lineEnds;
  }

  // These three masks are the format's to fill.

  public long[] rowEnds() {
    return rowEnds;
  }

  public long[] fieldEnds() {
    return fieldEnds;
  }

  public long[] quotes() {
    return quotes;
  }

  /// Sets a bit of `mask` for the first byte of each occurrence, and clears the others.
  public void mark(byte[] wanted, long[] mask) {
    workspace.kernels().search().mark(mirror(), length, wanted[0], mask);
    Bits.trim(mask, length);
    for (int at = wanted.length == 1 ? length : Bits.next(mask, true, 0, length);
        at < length;
        at = Bits.next(mask, true, at + 1, length)) {
      if (!Arrays.equals(
          bytes, at, Math.min(length, at + wanted.length), wanted, 0, wanted.length)) {
        Bits.clear(mask, at);
      }
    }
  }

  /// Like [#mark], but keeps the bits that are set.
  public void markToo(byte[] wanted, long[] mask) {
    mark(wanted, scratch);
    Bits.or(mask, scratch, length);
  }

  /// Fills [#lineEnds]. A line ends in LF, in CR LF, or in CR.
  ///
  /// @param isLast whether the text ends here, so that no LF can follow a last CR
  public void markLines(boolean isLast) {
    mark(new byte[] {'\n'}, lineEnds);
    mark(new byte[] {'\r'}, scratch);
    int words = Bits.words(length);
    for (int word = 0; word < words; word++) {
      long beforeFeed = lineEnds[word] >>> 1 | (word + 1 < words ? lineEnds[word + 1] << 63 : 0);
      lineEnds[word] |= scratch[word] & ~beforeFeed;
    }
    if (!isLast && length > 0 && bytes[length - 1] == '\r') {
      Bits.clear(lineEnds, length - 1);
    }
  }

  /// The number, in its file, of the line that has this byte.
  public long lineAt(int position) {
    if (position >>> 6 < countedWords) {
      countedWords = 0;
      countedLines = 0;
    }
    while (countedWords < position >>> 6) {
      countedLines += Long.bitCount(lineEnds[countedWords++]);
    }
    return firstLine + countedLines + Long.bitCount(lineEnds[countedWords] & ~(-1L << position));
  }

  public boolean isUtf8(int from, int to) {
    return new Text().at(mirror() + from, to - from).isAscii()
        || Utf8.isWellFormed(bytes, from, to - from);
  }

  public String text(int from, int to) {
    return new String(bytes, from, to - from, StandardCharsets.UTF_8);
  }

  /// Keeps a value that the rows do not have as it stands, and returns where it starts.
  public int add(TextBuilder value) {
    if (end + value.length() > MAX_BYTES) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "The values that some rows give come to over %d MiB".formatted(MAX_BYTES >> 20));
    }
    int start = end;
    end += value.length();
    makeRoom(end, end / 4);
    System.arraycopy(value.bytes(), 0, bytes, start, value.length());
    Memory.copy(bytes, start, mirror() + start, value.length());
    return start;
  }

  /// Starts again, with bytes that another block had left over.
  public void reset(byte[] first, int count, long line) {
    makeRoom(count, 0);
    System.arraycopy(first, 0, bytes, 0, count);
    length = 0;
    extend(count);
    firstLine = line;
  }

  /// Reads until it has `size` bytes. False if the text ended before that.
  boolean fill(InputStream text, int size) throws IOException {
    makeRoom(size, 0);
    extend(text.readNBytes(bytes, length, Math.max(0, size - length)));
    return length >= size;
  }

  /// Has the text end with these bytes, if it does not.
  public void endWith(byte[] last) {
    if (length > 0
        && !Arrays.equals(bytes, Math.max(0, length - last.length), length, last, 0, last.length)) {
      makeRoom(length + last.length, 0);
      System.arraycopy(last, 0, bytes, length, last.length);
      extend(last.length);
    }
  }

  public void truncate(int kept) {
    length = kept;
    end = kept;
  }

  private void extend(int count) {
    Memory.copy(bytes, length, mirror() + length, count);
    truncate(length + count);
    countedWords = 0;
    countedLines = 0;
    int words = length / 64 + 1;
    if (lineEnds.length < words) {
      lineEnds = new long[words];
      rowEnds = new long[words];
      fieldEnds = new long[words];
      quotes = new long[words];
      scratch = new long[words];
    }
  }

  private void makeRoom(int size, int spare) {
    if (bytes.length < size + SLACK || mirror.capacity() == 0) {
      int capacity = size + spare + SLACK;
      // The masks take five bits for each byte.
      workspace.memory().reserve(Math.max(0, capacity - bytes.length) * 13L / 8);
      var _ = mirror.grow(capacity);
      bytes = Arrays.copyOf(bytes, capacity);
    }
  }
}
