package dev.sheaf.external.value;

import dev.sheaf.exec.text.Cursor;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.value.Evidence.Shape;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Adds what values show to their columns' [Evidence]. Used by one thread.
public final class Examiner {
  private static final Pattern ADDRESS = Pattern.compile("(?:[0-2]?\\d?\\d\\.){3}[0-2]?\\d?\\d");

  private final ValueParser parser = new ValueParser(ZoneOffset.UTC);
  private final Cursor cursor = new Cursor();
  private final Readings readings;
  private final byte[] nullValue;
  private final boolean hasDecimalCommas;

  public Examiner(ReadOptions options) {
    this.readings = new Readings(options);
    this.nullValue = options.nullValue();
    this.hasDecimalCommas = Objects.equals(options.decimalMark(), ',');
  }

  /// Examines a column of some rows.
  ///
  /// @param given its type, if that is not to be inferred
  public void add(
      Cells cells, int column, byte[] bytes, @Nullable DataType given, Evidence evidence) {
    if (given != null && !Spelling.mayBeLocal(given)) {
      return;
    }
    long[] array = cells.array();
    for (int row = 0, at = cells.first(column); row < cells.rows(); row++, at += cells.width()) {
      long cell = array[at];
      if (given == null
          && evidence.shapes.contains(Shape.TEXT)
          && Cells.kind(cell) != Cells.NESTED) {
        continue;
      }
      add(cell, bytes, given, evidence);
    }
  }

  /// Examines a value that is not in a file's rows.
  public void add(String value, Evidence evidence) {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    add(
        Cells.of(0, bytes.length, Cells.BARE),
        Arrays.copyOf(bytes, bytes.length + Long.BYTES),
        null,
        evidence);
  }

  void add(long cell, byte[] bytes, @Nullable DataType given, Evidence evidence) {
    int start = Cells.start(cell);
    int length = Cells.length(cell);
    int kind = Cells.kind(cell);
    if (cell == Cells.ABSENT
        || (kind == Cells.BARE
            && Arrays.equals(bytes, start, start + length, nullValue, 0, nullValue.length))) {
      return;
    }
    if (length == 0) {
      evidence.words.add(Word.MISSING);
      return;
    }
    evidence.kinds |= 1 << kind;
    boolean mayBeNumber = given == null ? kind != Cells.STRING : given.isNumeric();
    boolean mayBeDate = given == null || !given.isNumeric();
    if (kind == Cells.NESTED) {
      evidence.shapes.add(Shape.NESTED);
    } else if (!(mayBeNumber && addPlainNumber(bytes, start, length, evidence))
        && !(mayBeDate && addPlainDate(bytes, start, length, evidence))) {
      Word word = Word.of(bytes, start, length);
      if (word != null
          && (kind != Cells.STRING
              || word == Word.MISSING
              || word == Word.NAN
              || word == Word.INFINITY)) {
        evidence.words.add(word);
      } else if (mayBeNumber && readings.find(bytes, start, length, false)) {
        addNumber(bytes, start, length, evidence);
      } else if (mayBeDate && readings.find(bytes, start, length, true)) {
        addDate(bytes, start, length, evidence);
      } else {
        evidence.shapes.add(isTime(bytes, start, length) ? Shape.TIME : Shape.TEXT);
      }
    }
  }

  /// Leaves out those with three places, which may be thousands.
  private boolean addPlainNumber(byte[] bytes, int start, int length, Evidence evidence) {
    int end = start + length;
    int point = PlainValues.pointOf(bytes, start, end, Int128.LONG_DIGITS);
    int places = Math.max(0, end - point - 1);
    int whole = point - start - (bytes[start] == '-' ? 1 : 0);
    if ((places > 0 && hasDecimalCommas)
        || (places == 3
            && whole <= 3
            && (evidence.ambiguous == null || (evidence.viable & Convention.COMMA.bit()) != 0))
        || PlainValues.number(bytes, start, length, Int128.LONG_DIGITS - places, places)
            == PlainValues.OTHER) {
      return false;
    }
    evidence.shapes.add(Shape.INTEGER);
    evidence.viable &= places > 0 ? ~Convention.COMMA.bit() : -1;
    addDigits(evidence, 0, bytes[point - whole] == '0' ? 0 : whole, places);
    addDigits(evidence, 1, bytes[point - whole] == '0' ? 0 : whole, places);
    return true;
  }

  private static boolean addPlainDate(byte[] bytes, int start, int length, Evidence evidence) {
    Shape shape =
        PlainValues.date(bytes, start, length) != PlainValues.OTHER
            ? Shape.DATE
            : PlainValues.dateTime(bytes, start, length) != PlainValues.OTHER
                ? Shape.DATETIME
                : null;
    if (shape != null) {
      evidence.shapes.add(shape);
    }
    return shape != null;
  }

  private void addNumber(byte[] bytes, int start, int length, Evidence evidence) {
    Shape shape = Shape.INTEGER;
    for (Convention mark : Convention.OF_NUMBERS) {
      shape = measure(readings.under(mark), mark.ordinal(), evidence);
    }
    if (shape == Shape.INTEGER
        && length == "192.168.100.200".length()
        && ADDRESS.matcher(text(bytes, start, length)).matches()) {
      shape = Shape.ADDRESS;
    }
    evidence.shapes.add(shape);
    addReadings(bytes, start, length, DataType.DOUBLE, Convention.OF_NUMBERS, evidence);
  }

  private Shape measure(TextBuilder number, int mark, Evidence evidence) {
    cursor.reset(number.bytes(), 0, number.length());
    boolean plus = cursor.take('+');
    var _ = cursor.take('-');
    boolean leadingZero = cursor.take('0');
    int digits = skipDigits();
    boolean point = cursor.take('.');
    int places = skipDigits();
    // As numbers, the code 007 and the telephone number +4420 would not come back as written.
    if ((leadingZero && digits > 0) || (plus && !point && cursor.atEnd())) {
      return Shape.TEXT;
    }
    if (!cursor.atEnd()) {
      return parses(number, DataType.DOUBLE) ? Shape.EXPONENT : Shape.TEXT;
    }
    addDigits(evidence, mark, digits, places);
    return digits <= Int128.LONG_DIGITS || parses(number, DataType.BIGINT)
        ? Shape.INTEGER
        : Shape.DECIMAL;
  }

  private void addDate(byte[] bytes, int start, int length, Evidence evidence) {
    TextBuilder date = readings.under(Convention.DMY);
    Shape shape = Shape.TEXT;
    if (parses(date, DataType.TIMESTAMPTZ)) {
      cursor.reset(date.bytes(), "2026-09-07".length(), date.length());
      shape = cursor.atEnd() ? Shape.DATE : Shape.DATETIME;
      while (cursor.take(':') || cursor.take('.') || cursor.takeDigit() >= 0) {}
      shape = cursor.atEnd() ? shape : Shape.TIMESTAMPTZ;
    }
    evidence.shapes.add(shape);
    if (readings.hasDoubtfulYear() && evidence.doubtfulYear == null) {
      evidence.doubtfulYear = text(bytes, start, length);
    }
    addReadings(bytes, start, length, DataType.TIMESTAMPTZ, Convention.OF_DATES, evidence);
  }

  private void addReadings(
      byte[] bytes,
      int start,
      int length,
      DataType plain,
      List<Convention> family,
      Evidence evidence) {
    for (Convention convention : family) {
      evidence.viable &= readings.viable() | ~convention.bit();
    }
    evidence.isLocal = evidence.isLocal || !parser.parse(bytes, start, start + length, plain);
    if (readings.differ()
        && (evidence.ambiguous == null
            || (evidence.isLocal
                && evidence.ambiguous.matches("[-\\d.]+")
                && text(bytes, start, length).contains(",")))) {
      evidence.ambiguous = text(bytes, start, length);
    }
  }

  /// Without seconds, it may as well be a score or a duration.
  private boolean isTime(byte[] bytes, int start, int length) {
    cursor.reset(bytes, start, start + length);
    return skipDigits() > 0
        && cursor.take(':')
        && skipDigits() == 2
        && cursor.take(':')
        && parser.parse(bytes, start, start + length, DataType.TIME);
  }

  private static void addDigits(Evidence evidence, int mark, int whole, int places) {
    evidence.wholeDigits[mark] = Math.max(evidence.wholeDigits[mark], whole);
    evidence.scale[mark] = Math.max(evidence.scale[mark], places);
  }

  private boolean parses(TextBuilder text, DataType type) {
    return parser.parse(text.bytes(), 0, text.length(), type);
  }

  private int skipDigits() {
    int digits = 0;
    while (cursor.takeDigit() >= 0) {
      digits++;
    }
    return digits;
  }

  private static String text(byte[] bytes, int start, int length) {
    return new String(bytes, start, length, StandardCharsets.UTF_8).strip();
  }
}
