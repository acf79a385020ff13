package dev.sheaf.exec.text;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.value.ZoneTable;
import java.time.ZoneId;

/// Reads the text forms of numbers, booleans, dates and times from bytes, without allocating. Used
/// by one thread.
///
/// A date is `2031-01-09`, `2031/1/9` or `20310109`. A time of day may follow it after a space or a
/// `T`, and then an offset: `Z`, `+02` or `-03:30`.
public final class ValueParser {
  private static final long INVALID = Long.MIN_VALUE;
  private static final int BIGINT_DIGITS = 19;

  private final Cursor cursor = new Cursor();
  private final Int128 integer = new Int128();
  private final NumberParser numbers = new NumberParser(cursor, integer);
  private final ZoneTable clock;
  private DataType rangeType = DataType.NULL;
  private TypeRange range = TypeRange.of(rangeType);

  /// @param zone the zone of a TIMESTAMPTZ that has no offset, and of a DATETIME that has one
  public ValueParser(ZoneId zone) {
    this.clock = ZoneTable.of(zone);
  }

  /// Whether the bytes from `from` up to `to` are a value of the type, which is not a string type.
  /// If so, [#integer] or [#real] holds its physical form until the next call.
  public boolean parse(byte[] bytes, int from, int to, DataType type) {
    cursor.reset(bytes, from, to);
    boolean parsed =
        switch (type.kind()) {
          case NULL -> false;
          case BOOLEAN -> accept(truth());
          case TINYINT, SMALLINT, INT, BIGINT ->
              numbers.parseExact(BIGINT_DIGITS, 0, false) && fits(type);
          case LARGEINT -> numbers.parseLarge();
          case DECIMAL -> numbers.parseExact(type.precision(), type.scale(), true);
          case FLOAT, DOUBLE -> numbers.parseReal(type.kind() == TypeKind.FLOAT);
          case DATE -> {
            long micros = dateTime(false);
            yield micros != INVALID && accept(Dates.dayOf(micros));
          }
          case DATETIME, TIMESTAMPTZ -> accept(dateTime(type.kind() == TypeKind.TIMESTAMPTZ));
          case TIME -> accept(time(false));
          case CHAR, VARCHAR, VARBINARY, JSON, ARRAY, MAP, STRUCT, HLL, BITMAP ->
              throw new IllegalArgumentException(type.toString());
        };
    return parsed && cursor.atEnd();
  }

  /// Whether a decimal needs no rounding.
  public boolean isExact(byte[] bytes, int from, int to, DataType decimal) {
    cursor.reset(bytes, from, to);
    return numbers.parseExact(decimal.precision(), decimal.scale(), false);
  }

  public Int128 integer() {
    return integer;
  }

  public double real() {
    return numbers.real();
  }

  private boolean accept(long value) {
    integer.set(value);
    return value != INVALID;
  }

  private boolean fits(DataType type) {
    if (type.kind() != rangeType.kind()) {
      rangeType = type;
      range = TypeRange.of(type);
    }
    return integer.fitsLong() && range.contains(integer.low());
  }

  private long truth() {
    if (cursor.takeWord("true") || cursor.take('1')) {
      return 1;
    }
    return cursor.takeWord("false") || cursor.take('0') ? 0 : INVALID;
  }

  private long dateTime(boolean asInstant) {
    int year = cursor.takeNumber(4, 4);
    int separator = cursor.take('-') ? '-' : cursor.take('/') ? '/' : 0;
    boolean compact = separator == 0;
    int month = cursor.takeNumber(compact ? 2 : 1, 2);
    int day = compact || cursor.take(separator) ? cursor.takeNumber(compact ? 2 : 1, 2) : -1;
    if (!Dates.exists(year, month, day)) {
      return INVALID;
    }
    long time = 0;
    if (!cursor.atEnd()) {
      time = cursor.take(' ') || cursor.take('T') || compact ? time(compact) : INVALID;
    }
    if (time == INVALID) {
      return INVALID;
    }
    long micros = Dates.of(year, month, day) * Dates.DAY + time;
    if (cursor.atEnd()) {
      micros = asInstant ? clock.toInstant(micros) : micros;
    } else {
      long offset = offset();
      if (offset == INVALID) {
        return INVALID;
      }
      micros = asInstant ? micros - offset : clock.toLocal(micros - offset);
    }
    return Dates.inRange(micros) ? micros : INVALID;
  }

  private long time(boolean mayBeCompact) {
    int hour = cursor.takeNumber(1, 2);
    boolean compact = !cursor.take(':');
    if (compact && !mayBeCompact) {
      return INVALID;
    }
    int minute = cursor.takeNumber(compact ? 2 : 1, 2);
    boolean hasSeconds = compact || cursor.take(':');
    int second = hasSeconds ? cursor.takeNumber(compact ? 2 : 1, 2) : 0;
    int micros = hasSeconds && cursor.take('.') ? cursor.takeMicros() : 0;
    return clockTime(hour, minute, second, micros);
  }

  private long offset() {
    cursor.skipSpace();
    if (cursor.takeWord("z") || cursor.takeWord("utc")) {
      return 0;
    }
    boolean behind = cursor.take('-');
    int hour = behind || cursor.take('+') ? cursor.takeNumber(2, 2) : -1;
    int minute = cursor.take(':') || !cursor.atEnd() ? cursor.takeNumber(2, 2) : 0;
    long size = clockTime(hour, minute, cursor.take(':') ? cursor.takeNumber(2, 2) : 0, 0);
    return size == INVALID || size > 18 * Dates.HOUR ? INVALID : behind ? -size : size;
  }

  private static long clockTime(int hour, int minute, int second, int micros) {
    if ((hour | minute | second | micros) < 0 || hour > 23 || minute > 59 || second > 59) {
      return INVALID;
    }
    return hour * Dates.HOUR + minute * Dates.MINUTE + second * Dates.SECOND + micros;
  }
}
