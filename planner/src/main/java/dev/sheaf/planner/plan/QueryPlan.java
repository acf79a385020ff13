package dev.sheaf.planner.plan;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.Table;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A query, ready to run.
///
/// @param fragments each but the last sends its rows to one [Plan.Exchange] of a later one. The
///   last gives the result; it is parallel only in a write, which takes rows from all threads
/// @param fields the result's columns; a write has none
/// @param estimates makes a function from each operator to the rows that it is thought to give
/// @param dispersal null if one node runs it all
/// @param notes lines for the end of EXPLAIN
public record QueryPlan(
    List<Fragment> fragments,
    List<Field> fields,
    Supplier<ToDoubleFunction<Plan>> estimates,
    @Nullable Dispersal dispersal,
    List<String> notes) {

  public QueryPlan(
      List<Fragment> fragments,
      List<Field> fields,
      Supplier<ToDoubleFunction<Plan>> estimates,
      @Nullable Dispersal dispersal) {
    this(fragments, fields, estimates, dispersal, List.of());
  }

  public QueryPlan with(List<String> moreNotes) {
    return new QueryPlan(
        fragments,
        fields,
        estimates,
        dispersal,
        Stream.concat(notes.stream(), moreNotes.stream()).toList());
  }

  /// The same query, run by one node.
  public QueryPlan alone() {
    return dispersal == null ? this : dispersal.alone();
  }

  /// The same plan, with nothing that keeps the catalog from being freed.
  public QueryPlan detached() {
    QueryPlan alone = dispersal == null ? null : dispersal.alone().detached();
    return new QueryPlan(
        fragments,
        fields,
        () -> _ -> 0,
        alone == null
            ? null
            : new Dispersal(requireNonNull(dispersal).nodes(), alone, () -> alone));
  }

  public Fragment root() {
    return fragments.getLast();
  }

  /// The scans of a table as it is at present.
  public List<Plan.Scan> scansOf(Table table) {
    return scans().stream()
        .filter(scan -> scan.table().id() == table.id() && scan.table().asOf() == null)
        .toList();
  }

  /// Whether each row of the result comes of one row of one table, whatever the other rows are.
  public boolean isRowByRow() {
    Plan node = root().root();
    while (true) {
      switch (node) {
        case Plan.Exchange exchange -> node = fragments.get(exchange.fragmentId()).root();
        case Plan.Filter _, Plan.Project _, Plan.Unnest _ -> node = node.inputs().getFirst();
        default -> {
          return node instanceof Plan.Scan;
        }
      }
    }
  }

  /// The same plan without its exchange, if it only copies out columns. Sending them costs more
  /// than reading them, and handing them between threads more than it saves.
  public QueryPlan onOneThreadIfCopying() {
    return fragments.size() == 2
            && root().root() instanceof Plan.Exchange
            && fragments.getFirst().root() instanceof Plan.Scan scan
            && scan.filters().isEmpty()
        ? new QueryPlan(List.of(new Fragment(0, scan, false)), fields, estimates, null)
        : this;
  }

  public List<Plan.Scan> scans() {
    return fragments.stream().flatMap(fragment -> Plans.scans(fragment.root()).stream()).toList();
  }
}
