package dev.sheaf.planner.view;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.NamedTable;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.routing.TabletSelection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Gives external tables the form of stored ones, in which views are kept and matched. A stand-in
/// has one partition and a negative id, and its columns' ids are their positions.
public final class StandIns {
  private final Map<Long, NamedTable> byId = new LinkedHashMap<>();

  public static long idOf(Securable name) {
    return Hashing.sha256()
            .hashUnencodedChars(
                String.join("\0", Names.key(name.catalog()), name.database(), name.relation()))
            .asLong()
        | Long.MIN_VALUE;
  }

  /// That of the table or the stand-in that an operator scans, or
  /// [Materialization.Storage#NO_TABLE].
  public static long idReadBy(Plan node) {
    return switch (node) {
      case Plan.Scan scan -> scan.table().id();
      case Plan.ExternalScan scan
          when scan.table() instanceof NamedTable table && table.snapshot().isPresent() ->
          idOf(table.name());
      default -> Materialization.Storage.NO_TABLE;
    };
  }

  public static boolean includes(Table table) {
    return table.id() < 0;
  }

  /// Whether it now has a stand-in. It has none without a snapshot, or if another snapshot of it
  /// came first.
  @CanIgnoreReturnValue
  public boolean add(NamedTable table) {
    return table.snapshot().isPresent()
        && byId.computeIfAbsent(idOf(table.name()), _ -> table).snapshot().equals(table.snapshot());
  }

  public boolean isEmpty() {
    return byId.isEmpty();
  }

  /// Whether it is here, with at least those columns, in their places.
  public boolean has(Materialization.Source source) {
    NamedTable table = byId.get(idOf(source.name()));
    return table != null && Collections.indexOfSubList(table.fields(), source.fields()) == 0;
  }

  public List<Materialization.Source> sources() {
    return byId.values().stream()
        .map(table -> new Materialization.Source(table.name(), List.copyOf(table.fields())))
        .toList();
  }

  /// Zero if it is not here.
  public long snapshotOf(Materialization.Source source) {
    return has(source) ? requireNonNull(byId.get(idOf(source.name()))).snapshot().orElseThrow() : 0;
  }

  long rowsOf(Table table) {
    return includes(table) ? requireNonNull(byId.get(table.id())).rows() : 0;
  }

  /// Takes a plan whose scans have no filters yet.
  Plan putIn(Plan plan) {
    return Plans.rewrite(
        plan,
        node ->
            node instanceof Plan.ExternalScan scan
                    && scan.table() instanceof NamedTable table
                    && add(table)
                ? standIn(table, scan.columns())
                : node);
  }

  public Plan takeOut(Plan plan) {
    return Plans.rewrite(
        plan,
        node ->
            node instanceof Plan.Scan scan && includes(scan.table())
                ? new Plan.ExternalScan(
                    requireNonNull(byId.get(scan.table().id())),
                    scan.outputs().stream().map(ScanOutput::columnId).toList())
                : node);
  }

  private static Plan standIn(NamedTable table, List<Integer> read) {
    List<Field> fields = table.fields();
    String name = table.name().relation();
    List<ColumnDefinition> columns =
        IntStream.range(0, fields.size())
            .mapToObj(
                at ->
                    new ColumnDefinition(
                        at, fields.get(at).name(), fields.get(at).type(), true, null, ""))
            .toList();
    Partitions whole =
        Partitions.ofDefinitions(List.of(new PartitionDefinition(name, PartitionKeys.all(), 1)));
    return new Plan.Scan(
        new Table(
            idOf(table.name()), table.name().database(), TableDefinition.of(name, columns), whole),
        new TabletSelection(whole.list(), null),
        read.stream().map(at -> ScanOutput.values(at, fields.get(at).type())).toList(),
        List.of(),
        List.of());
  }
}
