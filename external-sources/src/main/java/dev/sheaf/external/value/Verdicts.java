package dev.sheaf.external.value;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.file.InputFile;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Decides each column's [Spelling] from the evidence of them all, or says what is ambiguous.
public final class Verdicts {
  private final InputFile file;
  private final List<Column> columns;
  private final Habits habits;
  private final boolean isGuess;

  /// The conventions that no column of numbers or dates has ruled out.
  private final int viable;

  /// A column, and what is known of it.
  ///
  /// @param given null if the type is to be inferred
  public record Column(String name, @Nullable Field given, Evidence evidence) {
    DataType type() {
      return given != null ? given.type() : evidence.type();
    }
  }

  /// What the files' layout suggests of their values.
  ///
  /// @param mayHaveDecimalCommas as is usual where semicolons separate the values
  /// @param quotesAllNames whether a program wrote them that may use quotes to mark text
  public record Habits(boolean mayHaveDecimalCommas, boolean quotesAllNames) {
    public static final Habits NONE = new Habits(false, false);
  }

  /// @param file the one that errors name
  /// @param isGuess whether the evidence is of the first rows alone
  public Verdicts(InputFile file, List<Column> columns, Habits habits, boolean isGuess) {
    this.file = file;
    this.habits = habits;
    this.isGuess = isGuess;
    boolean quotesText =
        habits.quotesAllNames
            && columns.stream().anyMatch(column -> column.evidence.has(Cells.BARE));
    this.columns =
        columns.stream()
            .map(
                column ->
                    quotesText && isMarkedAsText(column)
                        ? new Column(
                            column.name,
                            new Field(column.name, DataType.VARCHAR, true),
                            column.evidence)
                        : column)
            .toList();
    this.viable =
        this.columns.stream()
            .filter(column -> Spelling.mayBeLocal(column.type()))
            .mapToInt(column -> column.evidence.viable)
            .reduce(-1, (left, right) -> left & right);
  }

  /// Whether every value is spelt as SQL has it, and could be meant no other way.
  public boolean isPlain() {
    return !habits.mayHaveDecimalCommas
        && columns.stream()
            .noneMatch(column -> column.evidence.isLocal && Spelling.mayBeLocal(column.type()));
  }

  public List<Spelling> spellings() {
    return columns.stream().map(this::spelling).toList();
  }

  /// Some programs put all but numbers in quotes, so those alone do not show a date to be text.
  private static boolean isMarkedAsText(Column column) {
    Evidence evidence = column.evidence;
    return column.given == null
        && evidence.has(Cells.QUOTED)
        && !evidence.has(Cells.BARE)
        && (evidence.isLocal || !evidence.words.isEmpty() || evidence.type().isNumeric());
  }

  private Spelling spelling(Column column) {
    Evidence evidence = column.evidence;
    Convention convention =
        Spelling.mayBeLocal(column.type()) ? convention(column) : Convention.POINT;
    if (column.given != null) {
      return new Spelling(column.given, convention, isGuess, null);
    }
    if (evidence.hasTotal()) {
      throw refusal(
          column,
          "has a row of totals among its values. Remove it, or create the table and set max_filter_ratio");
    }
    Field field = new Field(column.name, evidence.type(convention), true);
    return new Spelling(field, convention, isGuess, isGuess ? evidence : null);
  }

  private Convention convention(Column column) {
    Evidence evidence = column.evidence;
    List<Convention> family =
        column.type().isNumeric() ? Convention.OF_NUMBERS : Convention.OF_DATES;
    Optional<Convention> own = only(family, evidence.viable);
    String value = evidence.ambiguous;
    Convention chosen =
        value == null
            ? own.orElse(family.getFirst())
            : own.or(() -> byOtherColumns(family, evidence, value))
                .orElseThrow(
                    () ->
                        refusal(
                            column,
                            column.type().isNumeric()
                                ? "has values such as '%s', which may be thousands or a fraction. Set decimal_separator to '.' or ','"
                                    .formatted(value)
                                : "has dates such as '%s', whose day and month could be swapped. Set date_order to dmy, mdy or ymd"
                                    .formatted(value)));
    if (evidence.doubtfulYear != null) {
      throw refusal(
          column,
          "has dates such as '%s', which may be in either century. Set first_year, such as 1930 for the years 1930 to 2029"
              .formatted(evidence.doubtfulYear));
    }
    return chosen;
  }

  private Optional<Convention> byOtherColumns(
      List<Convention> family, Evidence evidence, String value) {
    Optional<Convention> shared = only(family, evidence.viable & viable);
    boolean readsPlainly = family.contains(Convention.POINT) && !value.contains(",");
    if (!readsPlainly || habits.mayHaveDecimalCommas) {
      return shared;
    }
    // Another column's `1,2` may as well be a list, so it raises doubt but settles nothing.
    return Optional.of(Convention.POINT).filter(point -> (viable & point.bit()) != 0);
  }

  private static Optional<Convention> only(List<Convention> family, int bits) {
    List<Convention> left = family.stream().filter(each -> (bits & each.bit()) != 0).toList();
    return left.size() == 1 ? Optional.of(left.getFirst()) : Optional.empty();
  }

  private SheafException refusal(Column column, String problem) {
    return file.error(
        ErrorCode.INVALID_INPUT,
        "column '%s' %s%s"
            .formatted(
                column.name,
                problem,
                column.given == null ? "; or name it in text_columns to keep it as text" : ""));
  }
}
