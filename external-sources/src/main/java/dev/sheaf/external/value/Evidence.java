package dev.sheaf.external.value;

import com.google.common.collect.Sets;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What a column's values have shown of its type, and of how they are written. A type is inferred
/// only if it holds every one of them without loss; text always does.
public final class Evidence {
  /// Digits left free before the point, for larger amounts in later files.
  static final int HEADROOM = 3;

  /// A double holds every integer of this many digits.
  static final int DOUBLE_DIGITS = 15;

  enum Shape {
    INTEGER,
    /// Too large for a BIGINT, or with a point.
    DECIMAL,
    EXPONENT,
    /// `192.168.100.200`, which only other numbers beside it show to be one.
    ADDRESS,
    DATE,
    DATETIME,
    TIMESTAMPTZ,
    TIME,
    NESTED,
    TEXT
  }

  private static final Set<Shape> NUMBERS = EnumSet.range(Shape.INTEGER, Shape.ADDRESS);
  private static final Set<Shape> DATES = EnumSet.of(Shape.DATE, Shape.DATETIME);

  /// `no`, `N` and `F` alone are as likely a country, a direction and a sex.
  private static final Set<Set<Word>> BOOLEANS =
      Set.of(
          Set.of(Word.TRUE),
          Set.of(Word.FALSE),
          Set.of(Word.TRUE, Word.FALSE),
          Set.of(Word.YES),
          Set.of(Word.YES, Word.NO),
          Set.of(Word.Y, Word.N),
          Set.of(Word.T, Word.F));

  final Set<Shape> shapes = EnumSet.noneOf(Shape.class);
  final Set<Word> words = EnumSet.noneOf(Word.class);

  /// A bit for each kind of [Cells] that it has had.
  int kinds;

  /// By the ordinal of [Convention#POINT] and [Convention#COMMA].
  final int[] wholeDigits = new int[2];

  final int[] scale = new int[2];

  /// A bit for each [Convention] that no value has ruled out.
  int viable = -1;

  /// Whether any value is not spelt as SQL has it.
  boolean isLocal;

  /// The first value that means different things under different conventions.
  @Nullable String ambiguous;

  @Nullable String doubtfulYear;

  public void add(Evidence other) {
    shapes.addAll(other.shapes);
    words.addAll(other.words);
    kinds |= other.kinds;
    for (int mark = 0; mark < scale.length; mark++) {
      wholeDigits[mark] = Math.max(wholeDigits[mark], other.wholeDigits[mark]);
      scale[mark] = Math.max(scale[mark], other.scale[mark]);
    }
    viable &= other.viable;
    isLocal |= other.isLocal;
    ambiguous = ambiguous == null ? other.ambiguous : ambiguous;
    doubtfulYear = doubtfulYear == null ? other.doubtfulYear : doubtfulYear;
  }

  public Evidence copy() {
    Evidence copy = new Evidence();
    copy.add(this);
    return copy;
  }

  public DataType type() {
    return type(Convention.POINT);
  }

  /// Grows whenever the type may have changed.
  int fingerprint() {
    return shapes.size() + words.size() + wholeDigits[0] + scale[0];
  }

  boolean has(int kind) {
    return (kinds >>> kind & 1) != 0;
  }

  /// Whether only a word such as `Total` keeps the column from being numbers or dates.
  boolean hasTotal() {
    Evidence rest = copy();
    return rest.words.remove(Word.TOTAL) && !rest.type().isText();
  }

  DataType type(Convention convention) {
    if (shapes.contains(Shape.NESTED)) {
      return DataType.JSON;
    }
    Set<Word> others = Sets.difference(words, Set.of(Word.MISSING));
    if (shapes.isEmpty()) {
      return BOOLEANS.contains(others) ? DataType.BOOLEAN : DataType.VARCHAR;
    }
    if (NUMBERS.containsAll(shapes)
        && !shapes.equals(Set.of(Shape.ADDRESS))
        && Set.of(Word.NAN, Word.INFINITY).containsAll(others)) {
      return number(convention == Convention.COMMA ? 1 : 0, !others.isEmpty());
    }
    if (!others.isEmpty()) {
      return DataType.VARCHAR;
    }
    if (DATES.containsAll(shapes)) {
      return shapes.contains(Shape.DATETIME) ? DataType.DATETIME : DataType.DATE;
    }
    return shapes.equals(Set.of(Shape.TIMESTAMPTZ))
        ? DataType.TIMESTAMPTZ
        : shapes.equals(Set.of(Shape.TIME)) ? DataType.TIME : DataType.VARCHAR;
  }

  private DataType number(int mark, boolean notFinite) {
    if (notFinite || shapes.contains(Shape.EXPONENT)) {
      // Python writes doubles of up to 16 whole digits with a point, and never without one.
      boolean longIds = wholeDigits[mark] > DOUBLE_DIGITS + (scale[mark] > 0 ? 1 : 0);
      return longIds ? DataType.VARCHAR : DataType.DOUBLE;
    }
    if (scale[mark] == 0 && !shapes.contains(Shape.DECIMAL)) {
      return DataType.BIGINT;
    }
    int digits = wholeDigits[mark] + scale[mark];
    if (digits > DataType.MAX_DECIMAL_DIGITS) {
      return DataType.VARCHAR;
    }
    boolean narrow = digits + HEADROOM <= Int128.LONG_DIGITS;
    return DataType.decimal(narrow ? Int128.LONG_DIGITS : DataType.MAX_DECIMAL_DIGITS, scale[mark]);
  }
}
