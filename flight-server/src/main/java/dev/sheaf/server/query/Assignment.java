package dev.sheaf.server.query;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.NamedTable;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/// What the coordinator of a query asks another node to do.
///
/// @param nodes all that take part, the coordinator first; none if it does it all
/// @param shares the node's rows of each scan, in the order of [QueryPlan#scans]
public record Assignment(
    UUID query,
    List<UUID> nodes,
    List<Fragment> fragments,
    List<Share> shares,
    Settings settings,
    Instant now) {

  public record Share(TabletSchema schema, List<PartRange> parts) {
    static Share ofAll(Plan.Scan scan, Snapshot rows) {
      return new Share(
          rows.schema(scan.table()), rows.parts(scan.table(), scan.tablets(), scan.readsRowIds()));
    }
  }

  /// All the work of a plan that runs on one node, for whichever node that is.
  public static Assignment ofAll(QueryPlan plan, Snapshot rows, Settings settings, Instant now) {
    if (plan.fragments().stream()
        .anyMatch(each -> Plans.count(each.root(), Plan.ExternalScan.class::isInstance) > 0)) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "This result reads a node's files or system tables, so only that node can give it");
    }
    List<Share> shares = plan.scans().stream().map(scan -> Share.ofAll(scan, rows)).toList();
    return new Assignment(
        UUID.randomUUID(), List.of(), outline(plan.fragments(), 0, 1), shares, settings, now);
  }

  /// The fragments, without what is large and only the coordinator needs.
  ///
  /// @param node the place among the plan's nodes of the one that they are for
  static List<Fragment> outline(List<Fragment> fragments, int node, int nodes) {
    return fragments.stream()
        .map(
            each ->
                new Fragment(
                    each.id(),
                    Plans.rewrite(each.root(), operator -> outline(operator, node, nodes)),
                    each.parallel()))
        .toList();
  }

  private static Plan outline(Plan plan, int node, int nodes) {
    return switch (plan) {
      case Plan.ExternalScan scan
          when scan.table()
                  instanceof NamedTable(Securable name, SourceTable table, boolean isSpread)
              && isSpread ->
          scan.withTable(new NamedTable(name, table.shareOf(node, nodes, scan.filters()), true));
      case Plan.ExternalScan _ -> Plans.noRows(plan.types());
      case Plan.Scan scan -> {
        Table table = scan.table();
        yield new Plan.Scan(
            new Table(
                table.id(),
                table.database(),
                TableDefinition.of(table.definition().name(), List.of()),
                new Partitions(List.of())),
            new TabletSelection(List.of(), null, scan.tablets().readers()),
            scan.outputs(),
            scan.filters(),
            scan.thresholds(),
            scan.joinFilters());
      }
      default -> plan;
    };
  }
}
