package dev.sheaf.server.advice;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.FormatMethod;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnStatistics;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.server.catalog.TableState;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The table that is advised on, and the wording of findings about it.
///
/// @param isValid whether the user could run a statement
record Subject(TableState table, Predicate<String> isValid) {
  TableDefinition definition() {
    return table.definition();
  }

  ColumnStatistics statistics(int columnId) {
    return table.statistics().column(columnId);
  }

  Stream<Integer> columnIds() {
    return definition().columns().stream().map(ColumnDefinition::id);
  }

  String nameOf(int columnId) {
    return definition().column(columnId).name();
  }

  String sql() {
    return beside(definition().name());
  }

  /// A name in the table's database, as SQL.
  String beside(String name) {
    return Names.quote(table.table().database()) + "." + Names.quote(name);
  }

  String sqlOf(List<Integer> columnIds) {
    return columnIds.stream().map(id -> Names.quote(nameOf(id))).collect(Collectors.joining(", "));
  }

  String settingBloomFilters(List<Integer> columnIds) {
    String names = ValueText.toSql(Value.of(definition().namesOf(columnIds)), DataType.VARCHAR);
    return say("ALTER TABLE %s SET ('bloom_filter_columns' = %s)", sql(), names);
  }

  /// Empty if the statement would be refused.
  Optional<Finding> finding(Finding.Kind kind, String evidence, String statement) {
    return isValid.test(statement)
        ? Optional.of(new Finding(kind, evidence, statement))
        : Optional.empty();
  }

  /// A name for something new, made of letters, digits and underscores.
  static String nameFrom(String words) {
    String name =
        CharMatcher.forPredicate(Character::isLetterOrDigit)
            .negate()
            .trimAndCollapseFrom(Names.key(words), '_');
    return Ascii.truncate(name, 64, "");
  }

  @FormatMethod
  static String say(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }
}
