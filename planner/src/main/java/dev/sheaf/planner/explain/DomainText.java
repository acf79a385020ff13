package dev.sheaf.planner.explain;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// Writes a column's domain as the condition that it stands for.
final class DomainText {
  private final ColumnDefinition column;

  private DomainText(ColumnDefinition column) {
    this.column = column;
  }

  static String sql(ColumnDefinition column, Domain domain) {
    DomainText text = new DomainText(column);
    List<String> alternatives = new ArrayList<>(text.alternatives(domain));
    if (domain.includesNull()) {
      alternatives.add(column.name() + " IS NULL");
    }
    return switch (alternatives.size()) {
      case 0 -> "FALSE";
      case 1 -> alternatives.getFirst();
      default -> "(" + String.join(" OR ", alternatives) + ")";
    };
  }

  private List<String> alternatives(Domain domain) {
    List<Range> ranges = domain.ranges();
    List<Range> gaps = domain.complement().ranges();
    if (gaps.isEmpty()) {
      return List.of(column.name() + " IS NOT NULL");
    }
    if (gaps.stream().allMatch(Range::isPoint)) {
      return List.of(points(gaps, "<>", "NOT IN"));
    }
    List<String> alternatives = new ArrayList<>();
    List<Range> points = ranges.stream().filter(Range::isPoint).toList();
    if (!points.isEmpty()) {
      alternatives.add(points(points, "=", "IN"));
    }
    ranges.stream().filter(range -> !range.isPoint()).map(this::range).forEach(alternatives::add);
    return alternatives;
  }

  private String points(List<Range> points, String ifOne, String ifSeveral) {
    String values =
        points.stream().map(point -> literal(point.low())).collect(Collectors.joining(", "));
    return String.join(
        " ",
        column.name(),
        points.size() == 1 ? ifOne + " " + values : ifSeveral + " (" + values + ")");
  }

  private String range(Range range) {
    List<String> ends = new ArrayList<>();
    if (!range.low().isNull()) {
      ends.add(column.name() + (range.lowIncluded() ? " >= " : " > ") + literal(range.low()));
    }
    if (!range.high().isNull()) {
      ends.add(column.name() + (range.highIncluded() ? " <= " : " < ") + literal(range.high()));
    }
    return String.join(" AND ", ends);
  }

  private String literal(Value value) {
    return ValueText.toSql(value, column.type());
  }
}
