package dev.sheaf.planner.plan;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.routing.TabletSelection;
import java.util.List;
import java.util.stream.Stream;

/// Plans in a form that can be compared, and kept, apart from any version of the catalog.
public final class Outlines {
  private static final Partitions NO_PARTITIONS = new Partitions(List.of());
  private static final TableDefinition NO_COLUMNS = TableDefinition.of("", List.of());

  private Outlines() {}

  /// Equal outlines do the same to the same tables, whatever those are called and hold.
  public static Plan of(Plan plan) {
    return Plans.rewrite(plan, node -> node instanceof Plan.Scan scan ? of(scan) : node);
  }

  /// All that the plan's operators work out for their rows.
  public static Stream<Expression> expressions(Plan plan) {
    return Plans.operators(plan).stream()
        .flatMap(
            node ->
                switch (node) {
                  case Plan.Filter filter -> Stream.of(filter.condition());
                  case Plan.Project project -> project.expressions().stream();
                  case Plan.Join join -> Stream.of(join.condition());
                  default -> Stream.empty();
                });
  }

  private static Plan of(Plan.Scan scan) {
    return new Plan.Scan(
        new Table(scan.table().id(), "", NO_COLUMNS, NO_PARTITIONS, scan.table().asOf()),
        new TabletSelection(scan.isWhole() ? List.of() : scan.tablets().partitions(), null),
        scan.outputs(),
        scan.filters(),
        scan.thresholds(),
        scan.joinFilters());
  }
}
