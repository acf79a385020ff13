package dev.sheaf.external.text;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.Unpacked;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UniversalDetector;

/// A text file's bytes in UTF-8, whatever it was saved as.
public final class Decoded extends InputStream {
  private static final int SAMPLE_BYTES = 64 << 10;

  private final InputFile file;
  private final Unpacked bytes;
  private final Consumer<Charset> guesses;
  private InputStream text;

  /// Until a byte that is not ASCII comes, every code page is UTF-8.
  private boolean isSettled;

  /// @param encoding null to go by a byte-order mark, or else by the first line that is not ASCII
  /// @param guesses hears of a code page that was recognised from its letters
  public Decoded(InputFile file, @Nullable Charset encoding, Consumer<Charset> guesses)
      throws IOException {
    this.file = file;
    this.guesses = guesses;
    this.bytes = Unpacked.of(file);
    try {
      BOMInputStream marked =
          BOMInputStream.builder()
              .setInputStream(bytes)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8,
                  ByteOrderMark.UTF_16LE,
                  ByteOrderMark.UTF_16BE,
                  ByteOrderMark.UTF_32LE,
                  ByteOrderMark.UTF_32BE)
              .get();
      Charset known = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : encoding;
      this.text = known == null ? marked : inUtf8(marked, known);
      this.isSettled = known != null;
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw e;
    }
  }

  /// The start of a file: some lines, or as much as one row may have.
  public static byte[] sample(InputFile file, @Nullable Charset encoding, int lines) {
    try (Decoded text = new Decoded(file, encoding, _ -> {})) {
      byte[] sample = text.readNBytes(SAMPLE_BYTES / 4);
      for (byte[] more = sample;
          more.length > 0 && sample.length <= Block.MAX_ROW_BYTES && countLines(sample) < lines; ) {
        more = text.readNBytes(sample.length);
        sample = Bytes.concat(sample, more);
      }
      return sample;
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  public static SheafException failure(InputFile file, IOException cause) {
    return cause instanceof CharacterCodingException
        ? file.error(
            ErrorCode.INVALID_INPUT,
            "some bytes are not text in the file's encoding; name the right one in the option encoding")
        : Unpacked.damaged(file, cause);
  }

  long consumed() {
    return bytes.consumed();
  }

  boolean isCompressed() {
    return bytes.isCompressed();
  }

  @Override
  public int read() throws IOException {
    byte[] one = readNBytes(1);
    return one.length == 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = text.read(into, offset, length);
    int ascii = isSettled || count <= 0 ? count : asciiPrefix(into, offset, count);
    if (ascii == count) {
      return count;
    }
    byte[] ahead =
        Bytes.concat(
            Arrays.copyOfRange(into, offset + ascii, offset + count),
            text.readNBytes(SAMPLE_BYTES));
    text =
        inUtf8(
            new SequenceInputStream(new ByteArrayInputStream(ahead), text),
            startsAsUtf8(ahead) ? StandardCharsets.UTF_8 : guess(ahead));
    isSettled = true;
    return ascii > 0 ? ascii : text.read(into, offset, length);
  }

  @Override
  public void close() {
    bytes.close();
  }

  /// From the same bytes however the file is read, so that every reading agrees.
  private Charset guess(byte[] ahead) throws IOException {
    String name = UniversalDetector.detectCharset(new ByteArrayInputStream(ahead, 0, SAMPLE_BYTES));
    if (name == null || !Charset.isSupported(name)) {
      throw file.error(
          ErrorCode.INVALID_INPUT,
          "the text is not UTF-8; name its character set in the option encoding");
    }
    guesses.accept(Charset.forName(name));
    return Charset.forName(name);
  }

  private static InputStream inUtf8(InputStream bytes, Charset encoding) throws IOException {
    return encoding.equals(StandardCharsets.UTF_8)
        ? bytes
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(bytes, encoding.newDecoder()))
            .setCharset(StandardCharsets.UTF_8)
            .get();
  }

  private static boolean startsAsUtf8(byte[] ahead) {
    int end = 0;
    // A line that is cut off must be cut between characters.
    while (end < ahead.length
        && ahead[end] != '\n'
        && (end < SAMPLE_BYTES / 2 || (ahead[end] & 0xC0) == 0x80)) {
      end++;
    }
    return Utf8.isWellFormed(ahead, 0, end);
  }

  /// How many of the bytes come before the first that is not ASCII.
  public static int asciiPrefix(byte[] bytes, int offset, int count) {
    ByteBuffer words = ByteBuffer.wrap(bytes);
    int ascii = 0;
    for (; ascii + 32 <= count; ascii += 32) {
      int at = offset + ascii;
      if (((words.getLong(at)
                  | words.getLong(at + 8)
                  | words.getLong(at + 16)
                  | words.getLong(at + 24))
              & 0x8080808080808080L)
          != 0) {
        break;
      }
    }
    while (ascii < count && bytes[offset + ascii] >= 0) {
      ascii++;
    }
    return ascii;
  }

  private static int countLines(byte[] text) {
    int lines = 0;
    for (byte next : text) {
      lines += next == '\n' || next == '\r' ? 1 : 0;
    }
    return lines / 2;
  }
}
