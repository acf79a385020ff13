package dev.sheaf.external.csv;

import dev.sheaf.exec.text.Cursor;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What a column's values have shown of its type. A type is inferred only if it holds every one of
/// them without loss; text always does.
final class TypeEvidence {
  /// Digits left free before the point, for larger amounts in later files.
  private static final int HEADROOM = 3;

  /// A double holds every integer of this many digits.
  private static final int DOUBLE_DIGITS = 15;

  private final Set<Shape> shapes = EnumSet.noneOf(Shape.class);
  private final Cursor cursor = new Cursor();
  private final ValueParser parser = new ValueParser(ZoneOffset.UTC);
  private int wholeDigits;
  private int scale;
  private @Nullable String firstOdd;

  private enum Shape {
    BOOLEAN,
    INTEGER,
    /// Too large for a BIGINT, or with a point.
    DECIMAL,
    EXPONENT,
    /// NaN or infinity, which without a number beside them are more likely words.
    NOT_FINITE,
    DATE,
    DATETIME,
    TIMESTAMPTZ,
    TIME,
    /// One of the [OddSpellings].
    ODD,
    TEXT
  }

  private static final Set<Shape> EXACT = EnumSet.of(Shape.INTEGER, Shape.DECIMAL);
  private static final Set<Shape> NUMBERS = EnumSet.range(Shape.INTEGER, Shape.NOT_FINITE);
  private static final Set<Shape> DATES = EnumSet.of(Shape.DATE, Shape.DATETIME);

  void add(byte[] bytes, int start, int length) {
    if (shapes.contains(Shape.TEXT)) {
      return;
    }
    Shape shape = shapeOf(bytes, start, start + length);
    if (shape == Shape.TEXT) {
      String text = new String(bytes, start, length, StandardCharsets.UTF_8).strip();
      if (OddSpellings.includes(text)) {
        shape = Shape.ODD;
        firstOdd = Objects.requireNonNullElse(firstOdd, text);
      }
    }
    shapes.add(shape);
  }

  void add(TypeEvidence other) {
    shapes.addAll(other.shapes);
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    scale = Math.max(scale, other.scale);
    firstOdd = firstOdd == null ? other.firstOdd : firstOdd;
  }

  /// A value that is oddly spelt, if no value is plainly text.
  Optional<String> oddSpelling() {
    return shapes.contains(Shape.TEXT) ? Optional.empty() : Optional.ofNullable(firstOdd);
  }

  /// Whether the column would still not be text with this among its values.
  boolean resembles(String value) {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    TypeEvidence extended = new TypeEvidence();
    extended.add(this);
    extended.add(bytes, 0, bytes.length);
    return !extended.type().isText();
  }

  DataType type() {
    if (shapes.size() == 1) {
      return switch (shapes.iterator().next()) {
        case BOOLEAN -> DataType.BOOLEAN;
        case INTEGER -> DataType.BIGINT;
        case DECIMAL -> decimal();
        case EXPONENT -> DataType.DOUBLE;
        case DATE -> DataType.DATE;
        case DATETIME -> DataType.DATETIME;
        case TIMESTAMPTZ -> DataType.TIMESTAMPTZ;
        case TIME -> DataType.TIME;
        case NOT_FINITE, ODD, TEXT -> DataType.VARCHAR;
      };
    }
    if (shapes.equals(EXACT)) {
      return decimal();
    }
    if (!shapes.isEmpty() && NUMBERS.containsAll(shapes)) {
      // Python writes doubles of up to 16 whole digits with a point, and never without one.
      boolean longIds = wholeDigits > DOUBLE_DIGITS + (scale > 0 ? 1 : 0);
      return longIds ? DataType.VARCHAR : DataType.DOUBLE;
    }
    return shapes.equals(DATES) ? DataType.DATETIME : DataType.VARCHAR;
  }

  private DataType decimal() {
    int digits = wholeDigits + scale;
    if (digits > DataType.MAX_DECIMAL_DIGITS) {
      return DataType.VARCHAR;
    }
    boolean narrow = digits + HEADROOM <= Int128.LONG_DIGITS;
    return DataType.decimal(narrow ? Int128.LONG_DIGITS : DataType.MAX_DECIMAL_DIGITS, scale);
  }

  private Shape shapeOf(byte[] bytes, int from, int to) {
    cursor.reset(bytes, from, to);
    boolean plus = cursor.take('+');
    boolean signed = plus || cursor.take('-');
    boolean leadingZero = cursor.take('0');
    int digits = skipDigits() + (leadingZero ? 1 : 0);
    if (!signed && digits == 4 && (cursor.take('-') || cursor.take('/'))) {
      return parser.parse(bytes, from, to, DataType.TIMESTAMPTZ) ? dateShape() : Shape.TEXT;
    }
    if (digits > 0 && cursor.take(':')) {
      // Without seconds, it may as well be a score or a duration.
      boolean hasSeconds = skipDigits() == 2 && cursor.take(':');
      return hasSeconds && parser.parse(bytes, from, to, DataType.TIME) ? Shape.TIME : Shape.TEXT;
    }
    boolean point = cursor.take('.');
    int places = skipDigits();
    if (digits + places == 0) {
      if (parser.parse(bytes, from, to, DataType.BOOLEAN)) {
        return Shape.BOOLEAN;
      }
      return parser.parse(bytes, from, to, DataType.DOUBLE) ? Shape.NOT_FINITE : Shape.TEXT;
    }
    // As numbers, the code 007 and the telephone number +4420 would not come back as written.
    if ((leadingZero && digits > 1) || (plus && !point && cursor.atEnd())) {
      return Shape.TEXT;
    }
    if (!cursor.atEnd()) {
      return parser.parse(bytes, from, to, DataType.DOUBLE) ? Shape.EXPONENT : Shape.TEXT;
    }
    wholeDigits = Math.max(wholeDigits, leadingZero ? 0 : digits);
    scale = Math.max(scale, places);
    boolean fitsLong =
        !point && (digits <= Int128.LONG_DIGITS || parser.parse(bytes, from, to, DataType.BIGINT));
    return fitsLong ? Shape.INTEGER : Shape.DECIMAL;
  }

  /// How much follows the year of a value that is known to be a date or a timestamp.
  private Shape dateShape() {
    do {
      skipDigits();
    } while (cursor.take('-') || cursor.take('/'));
    if (cursor.atEnd()) {
      return Shape.DATE;
    }
    while (cursor.take(' ') || cursor.take('T') || cursor.take(':') || cursor.take('.')) {
      skipDigits();
    }
    return cursor.atEnd() ? Shape.DATETIME : Shape.TIMESTAMPTZ;
  }

  private int skipDigits() {
    int digits = 0;
    while (cursor.takeDigit() >= 0) {
      digits++;
    }
    return digits;
  }
}
