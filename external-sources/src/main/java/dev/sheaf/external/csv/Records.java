package dev.sheaf.external.csv;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.ColumnNames;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;

/// A cursor over the records in part of a CSV file, whose fields it gives as bytes.
///
/// The parser sees each byte as one character. That is safe, since no byte of a longer UTF-8
/// character is a comma, quote or line break, and it spares decoding text only to encode it again.
final class Records implements AutoCloseable {
  static final int MAX_ROW_BYTES = 16 << 20;

  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final OpenFile open;
  private final long firstLine;
  private final Input input;
  private final Iterator<Fields> parser;
  private byte[] bytes = new byte[256];

  /// Where each field starts in [#bytes], and then where the last one ends.
  private int[] starts = new int[16];

  private boolean[] quoted = new boolean[16];
  private int fieldCount;
  private int allBits;
  private long line;
  private long recordPosition;

  Records(InputFile file, long start, long end, long firstLine) {
    long first = start == 0 && file.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : start;
    this.open = file.open();
    this.firstLine = firstLine;
    this.input = new Input(first, end);
    this.parser =
        CsvReader.builder()
            .allowUnclosedQuote(false)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(2 * MAX_ROW_BYTES)
            .build(new Fields(), input)
            .iterator();
  }

  /// Moves to the next record, if there is one. A blank line is a record with no fields.
  boolean next() {
    try {
      if (!parser.hasNext()) {
        return false;
      }
      parser.next();
      return true;
    } catch (CsvParseException e) {
      if (e.getCause() != null) {
        throw SheafException.from(e.getCause());
      }
      throw error(
          ErrorCode.INVALID_INPUT,
          input.exhausted
              ? "a quote is opened and never closed"
              : "text follows a closing quote; separate fields with commas, and write a quote"
                  + " inside quotes twice");
    }
  }

  boolean nextNotBlank() {
    boolean found = next();
    while (found && (fieldCount == 0 || (fieldCount == 1 && isBlank(0)))) {
      found = next();
    }
    return found;
  }

  /// Moves to the next row of a file that has so many columns. Blank lines are passed over, except
  /// where there is one column: that is how its NULLs are written.
  boolean nextRow(int columns) {
    if (!(columns == 1 ? next() : nextNotBlank())) {
      return false;
    }
    if (fieldCount == 0) {
      starts[1] = 0;
      quoted[0] = false;
    } else if (fieldCount != columns) {
      throw error(
          ErrorCode.INVALID_INPUT,
          "the row has %d %s, but the header has %d; the first line must name the columns, and a value with a comma needs quotes"
              .formatted(fieldCount, fieldCount == 1 ? "field" : "fields", columns));
    }
    return true;
  }

  /// Whether the last [#next] ran into the end of the part. If it failed, that was inside quotes.
  boolean isExhausted() {
    return input.exhausted;
  }

  /// The line on which the record starts; after the last record, the line that follows it.
  long line() {
    return line;
  }

  int fieldCount() {
    return fieldCount;
  }

  int recordBytes() {
    return starts[fieldCount];
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int field) {
    return starts[field];
  }

  int length(int field) {
    return starts[field + 1] - starts[field];
  }

  boolean isQuoted(int field) {
    return quoted[field];
  }

  /// Whether the field holds nothing but spaces and tabs.
  boolean isBlank(int field) {
    return indent(field) == length(field);
  }

  /// Whether the field was meant to be quoted, but spaces before the quote made it an ordinary one.
  boolean isQuotedAfterSpaces(int field) {
    int indent = indent(field);
    return !quoted[field] && indent < length(field) && bytes[start(field) + indent] == '"';
  }

  boolean startsWithSpace(int field) {
    return !quoted[field] && indent(field) > 0;
  }

  boolean isUtf8(int field) {
    return allBits < 0x80 || Utf8.isWellFormed(bytes, start(field), length(field));
  }

  String text(int field) {
    return new String(bytes, start(field), length(field), StandardCharsets.UTF_8);
  }

  SheafException error(ErrorCode code, String problem) {
    return new SheafException(code, "%s, line %d: %s".formatted(open.file().name(), line, problem));
  }

  /// A failure that shows the field's value.
  SheafException error(ErrorCode code, int field, String column, String problem) {
    String value = Ascii.truncate(text(field), 60, "...");
    return new SheafException(
        code,
        "%s, line %d, column '%s': '%s' %s"
            .formatted(open.file().name(), line, column, value, problem));
  }

  @Override
  public void close() {
    open.close();
  }

  private int indent(int field) {
    int at = starts[field];
    while (at < starts[field + 1] && (bytes[at] == ' ' || bytes[at] == '\t')) {
      at++;
    }
    return at - starts[field];
  }

  private SheafException rowTooLong() {
    return error(
        ErrorCode.LIMIT_EXCEEDED,
        "the row is over %d MiB, or a quote is opened and never closed"
            .formatted(MAX_ROW_BYTES >> 20));
  }

  private final class Input extends Reader {
    private final byte[] buffer = new byte[32 << 10];
    private final long end;
    private long position;
    private int taken;
    private int buffered;
    private boolean exhausted;

    Input(long start, long end) {
      this.position = start;
      this.end = end;
    }

    @Override
    public int read(char[] into, int offset, int length) {
      // The parser has consumed all that it was given, so this much is part of one record.
      if (position - recordPosition > MAX_ROW_BYTES) {
        throw rowTooLong();
      }
      if (position == end) {
        exhausted = true;
        return -1;
      }
      if (taken == buffered) {
        buffered = open.read(position, buffer, 0, (int) Math.min(buffer.length, end - position));
        taken = 0;
      }
      int count = Math.min(length, buffered - taken);
      for (int i = 0; i < count; i++) {
        into[offset + i] = (char) (buffer[taken + i] & 0xFF);
      }
      taken += count;
      position += count;
      return count;
    }

    @Override
    public void close() {}
  }

  private final class Fields extends CsvCallbackHandler<Fields> {
    @Override
    protected void beginRecord(long startingLineNumber) {
      line = firstLine + startingLineNumber - 1;
      recordPosition = input.position;
      fieldCount = 0;
      allBits = 0;
    }

    @Override
    protected void addField(char[] text, int offset, int length, boolean inQuotes) {
      if (fieldCount == ColumnNames.MAX_COLUMNS) {
        throw error(
            ErrorCode.LIMIT_EXCEEDED, "the row has more than %d fields".formatted(fieldCount));
      }
      int start = starts[fieldCount];
      if (fieldCount + 1 == starts.length) {
        starts = Arrays.copyOf(starts, 2 * starts.length);
        quoted = Arrays.copyOf(quoted, starts.length);
      }
      if (start + length > bytes.length) {
        bytes = Arrays.copyOf(bytes, 2 * (start + length));
      }
      int bits = allBits;
      for (int i = 0; i < length; i++) {
        bytes[start + i] = (byte) text[offset + i];
        bits |= text[offset + i];
      }
      allBits = bits;
      quoted[fieldCount++] = inQuotes;
      starts[fieldCount] = start + length;
    }

    @Override
    protected Fields buildRecord() {
      return this;
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return fieldCount;
    }

    @Override
    protected void setComment(char[] text, int offset, int length) {}

    @Override
    protected void setEmpty() {}
  }
}
