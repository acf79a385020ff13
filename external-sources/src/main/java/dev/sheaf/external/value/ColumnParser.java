package dev.sheaf.external.value;

import com.google.common.primitives.Bytes;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.Faults;
import dev.sheaf.external.file.Misjudged;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.file.VectorWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Turns one column's cells into vectors. Used by one thread.
public final class ColumnParser {
  private final Spelling spelling;
  private final DataType type;
  private final ReadOptions options;
  private final VectorWriter writer;
  private final ScalarParser scalars;
  private final StructuredParser structures;
  private final Examiner examiner;

  /// The values that this thread has met, with those that the type was guessed from.
  private final @Nullable Evidence seen;

  /// The type whose loop takes the plain values, or NULL if none may.
  private final TypeKind loop;

  /// The kind of cell that would change a guessed type, whatever it holds.
  private final int notNumber;

  private final long[] run;
  private final int wholeDigits;
  private final int scale;
  private final TypeRange range;

  /// @param run room for a batch's numbers, which a thread's parsers may share
  public ColumnParser(Spelling spelling, ReadOptions options, long[] run, Workspace workspace) {
    this.run = run;
    this.spelling = spelling;
    this.type = spelling.field.type();
    this.options = options;
    this.writer = new VectorWriter(type, workspace.newVectorBuffer(), workspace.kernels());
    this.scalars = new ScalarParser(spelling, options);
    this.structures = new StructuredParser(type, options.zone(), workspace);
    this.examiner = new Examiner(options);
    this.seen = spelling.basis == null ? null : spelling.basis.copy();
    this.notNumber = seen == null ? 0 : Cells.STRING;
    // The loops for numbers and times would not notice a NULL that is written like one.
    boolean nullLooksPlain =
        Bytes.asList(options.nullValue()).stream().anyMatch(each -> each >= '0' && each <= '9');
    this.loop = nullLooksPlain && !type.isText() ? TypeKind.NULL : type.kind();
    this.scale = type.scale();
    int digits =
        type.isDecimal()
            ? Math.min(
                type.precision() - (seen == null ? 0 : Evidence.HEADROOM), Int128.LONG_DIGITS)
            : Int128.LONG_DIGITS;
    // With a decimal comma, a point is not what it seems.
    this.wholeDigits = scale > 0 && scalars.mayHaveDecimalCommas() ? 0 : digits - scale;
    this.range = TypeRange.of(type.isInteger() && !type.isWide() ? type : DataType.BIGINT);
  }

  /// The result is valid until the next call, and while the text is.
  ///
  /// @param mirror the address of a copy of `bytes`
  public FlatVector parse(Cells cells, int column, byte[] bytes, long mirror, Faults faults) {
    long[] array = cells.array();
    int rows = cells.rows();
    int width = cells.width();
    int first = cells.first(column);
    writer.start(rows);
    // Each type's loop is a method of its own, so that the JIT sees only that type's branches.
    for (int row = 0; row < rows; row++) {
      int at = first + row * width;
      row +=
          switch (loop) {
            case TINYINT, SMALLINT, INT, BIGINT, LARGEINT ->
                addIntegers(array, at, width, rows - row, bytes);
            case DECIMAL -> addDecimals(array, at, width, rows - row, bytes);
            case DATE -> addDates(array, at, width, rows - row, bytes);
            case DATETIME -> addDateTimes(array, at, width, rows - row, bytes);
            case CHAR, VARCHAR -> addTexts(array, at, width, rows - row, bytes, mirror);
            default -> 0;
          };
      if (row < rows) {
        addAny(array[first + row * width], bytes, mirror, row, faults);
      }
    }
    return writer.finish();
  }

  // Each of these adds values for as long as they are plain, and returns how many that was.

  private int addIntegers(long[] cells, int first, int width, int most, byte[] bytes) {
    long least = range.min();
    long greatest = range.max();
    int count = 0;
    for (int at = first; count < most; count++, at += width) {
      long cell = cells[at];
      long value = PlainValues.integer(bytes, Cells.start(cell), Cells.length(cell));
      if (value == PlainValues.OTHER
          || value < least
          || value > greatest
          || Cells.kind(cell) == notNumber) {
        break;
      }
      run[count] = value;
    }
    return addRun(count);
  }

  private int addDecimals(long[] cells, int first, int width, int most, byte[] bytes) {
    int count = 0;
    for (int at = first; count < most; count++, at += width) {
      long cell = cells[at];
      run[count] =
          PlainValues.number(bytes, Cells.start(cell), Cells.length(cell), wholeDigits, scale);
      if (run[count] == PlainValues.OTHER || Cells.kind(cell) == notNumber) {
        break;
      }
    }
    return addRun(count);
  }

  private int addDates(long[] cells, int first, int width, int most, byte[] bytes) {
    int count = 0;
    for (int at = first; count < most; count++, at += width) {
      run[count] = PlainValues.date(bytes, Cells.start(cells[at]), Cells.length(cells[at]));
      if (run[count] == PlainValues.OTHER) {
        break;
      }
    }
    return addRun(count);
  }

  /// Rows mostly have the date of the one before.
  private int addDateTimes(long[] cells, int first, int width, int most, byte[] bytes) {
    int count = 0;
    int dated = -1;
    long day = 0;
    for (int at = first; count < most; count++, at += width) {
      int start = Cells.start(cells[at]);
      long time = PlainValues.timeOfDay(bytes, start, Cells.length(cells[at]));
      if (time != PlainValues.OTHER && (dated < 0 || !PlainValues.sameDate(bytes, start, dated))) {
        day = PlainValues.date(bytes, start, PlainValues.DATE_LENGTH);
        dated = start;
      }
      if (time == PlainValues.OTHER || day == PlainValues.OTHER) {
        break;
      }
      run[count] = day * Dates.DAY + time;
    }
    return addRun(count);
  }

  private int addRun(int count) {
    writer.addAll(run, count);
    return count;
  }

  private int addTexts(long[] cells, int first, int width, int most, byte[] bytes, long mirror) {
    if (seen != null && !seen.shapes.contains(Evidence.Shape.TEXT)) {
      return 0;
    }
    int longest = type.precision() == 0 ? Integer.MAX_VALUE : type.precision();
    for (int count = 0, at = first; count < most; count++, at += width) {
      long cell = cells[at];
      int length = Cells.length(cell);
      if ((length == 0 && Cells.kind(cell) < Cells.QUOTED)
          || length > longest
          || Cells.kind(cell) == Cells.NESTED
          || isNullValue(cell, bytes)) {
        return count;
      }
      writer.addInPlace(mirror + Cells.start(cell), length);
    }
    return most;
  }

  private boolean isNullValue(long cell, byte[] bytes) {
    byte[] mark = options.nullValue();
    int start = Cells.start(cell);
    return Cells.length(cell) == mark.length
        && (mark.length == 0 || bytes[start] == mark[0])
        && Cells.kind(cell) == Cells.BARE
        && Arrays.equals(bytes, start, start + mark.length, mark, 0, mark.length);
  }

  private void addAny(long cell, byte[] bytes, long mirror, int row, Faults faults) {
    int start = Cells.start(cell);
    int length = Cells.length(cell);
    boolean isBytes = type.physical() == PhysicalType.BYTES;
    boolean isString = type.isText() || type.kind() == TypeKind.VARBINARY;
    boolean isNull =
        cell == Cells.ABSENT
            || isNullValue(cell, bytes)
            || (length == 0
                && (isString
                    ? Cells.kind(cell) == Cells.BARE && options.emptyIsNull()
                    : !isBytes || Cells.kind(cell) != Cells.STRING));
    if (!isNull && seen != null) {
      checkGuess(cell, bytes, seen);
    }
    String problem = null;
    if (isNull || (!isBytes && scalars.isMissing(bytes, start, length))) {
      writer.addNull();
    } else if (!isBytes) {
      problem = scalars.add(bytes, start, length, writer);
    } else if (!type.isText()) {
      problem = structures.add(cell, bytes, writer);
    } else if (type.precision() == 0
        || new Text().at(mirror + start, length).characters() <= type.precision()) {
      writer.addInPlace(mirror + start, length);
    } else {
      problem = "is too long for " + type;
    }
    if (writer.rows() == row) {
      writer.addNull();
    }
    if (problem != null) {
      faults.add(
          row,
          spelling.field.name(),
          new String(bytes, start, length, StandardCharsets.UTF_8),
          problem);
    }
  }

  private void checkGuess(long cell, byte[] bytes, Evidence evidence) {
    int before = evidence.fingerprint();
    examiner.add(cell, bytes, null, evidence);
    if (evidence.fingerprint() != before
        && (!evidence.type().equals(type) || evidence.hasTotal())) {
      throw new Misjudged();
    }
  }
}
