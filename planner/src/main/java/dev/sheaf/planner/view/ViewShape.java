package dev.sheaf.planner.view;

import com.google.common.hash.Hashing;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableOptions;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Outlines;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import dev.sheaf.planner.routing.TabletSelection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A materialized view's query as it binds at present, and the plans that keep its rows.
///
/// The rows are stored in *slices*: one for each partition of the view's *driver*, a table whose
/// every row adds to the view regardless of its other rows. A view without a driver has the one
/// slice [#WHOLE]. A stored row has the values, the measures and then its slice's id. A group may
/// have several rows, of which some may be *retractions* with negated counts and sums.
public final class ViewShape {
  public static final long WHOLE = 0;

  private final ViewLayout layout;
  private final List<Plan.Scan> scans;
  private final List<Materialization.Source> sources;
  private final List<Field> fields;
  private final boolean readsZone;
  private final boolean canFollowWrites;
  private final boolean readsOneScan;
  private final long fingerprint;
  private final ViewTerms terms;

  /// @param bound without correlation, and with its constants folded
  /// @param sortColumns positions among the fields, or none to follow the plan's ORDER BY
  public ViewShape(Plan bound, List<Field> fields, List<Integer> sortColumns) {
    StandIns standIns = new StandIns();
    Plan plan = standIns.putIn(bound);
    this.sources = standIns.sources();
    this.layout = ViewLayout.of(plan, sortColumns);
    this.scans = Plans.scans(plan);
    this.fields = fields;
    this.readsZone = !Outlines.expressions(plan).allMatch(Expression::isImmutable);
    this.readsOneScan =
        layout.rows().leaves().size() == 1
            && layout.rows().leaves().getFirst() instanceof Plan.Scan;
    this.canFollowWrites = scans.size() == 1 && !drivers().isEmpty();
    this.terms = new ViewTerms(layout);
    this.fingerprint = fingerprintOf(layout);
    check(plan);
  }

  /// The view's own columns.
  public List<Field> fields() {
    return fields;
  }

  /// Equal for two shapes that store the same rows, whatever their tables and columns are called.
  public long fingerprint() {
    return fingerprint;
  }

  public List<Materialization.Source> sources() {
    return sources;
  }

  /// The stored ones, as they were when it was bound, each once.
  public List<Table> tables() {
    Map<Long, Table> byId = new LinkedHashMap<>();
    scans.stream()
        .map(Plan.Scan::table)
        .filter(table -> !StandIns.includes(table))
        .forEach(table -> byId.put(table.id(), table));
    return List.copyOf(byId.values());
  }

  /// The tables that could be its driver.
  public List<Table> drivers() {
    return layout.rows().leaves().stream()
        .flatMap(ViewShape::drivers)
        .filter(table -> !StandIns.includes(table))
        .filter(
            table -> scans.stream().filter(scan -> scan.table().id() == table.id()).count() == 1)
        .toList();
  }

  /// Whether a write's own rows tell what it adds to the view.
  public boolean canFollowWrites() {
    return canFollowWrites;
  }

  /// Whether it may read a column of its one table.
  public boolean reads(int columnId) {
    BitSet read = layout.rows().read();
    layout.measures().forEach(each -> read.or(Columns.readBy(each.guardedArguments())));
    return !(layout.rows().leaves().getFirst() instanceof Plan.Scan)
        || read.get(Block.index(0, columnId));
  }

  public boolean isGrouped() {
    return layout.isGrouped();
  }

  /// Whether rows can be taken out of it by [#retraction].
  ///
  /// @param areMerged whether an Aggregate table has merged them into rows that are added
  public boolean canRetract(boolean areMerged) {
    return isGrouped()
        && layout.measures().stream()
            .allMatch(each -> each.subtracts() || (areMerged && survivesMerging(each)));
  }

  /// The table for its rows.
  public TableDefinition storage(String name, TableOptions options) {
    Block rows = layout.rows();
    List<ColumnDefinition> columns = new ArrayList<>();
    BiConsumer<String, DataType> add =
        (title, type) ->
            columns.add(new ColumnDefinition(columns.size(), title, type, true, null, ""));
    layout.values().forEach(value -> add.accept(rows.sql(value), value.type()));
    for (Measure measure : layout.measures()) {
      String argument = measure.guardedArguments().stream().map(rows::sql).findFirst().orElse("*");
      add.accept(measure.function().sqlName() + "(" + argument + ")", measure.type());
    }
    add.accept("slice", DataType.BIGINT);
    return TableDefinition.of(name, columns)
        .with(
            draft -> {
              draft.sortColumnIds = layout.order();
              draft.partitioning = new PartitionScheme.ByList(List.of(columns.size() - 1), true);
              draft.options = options;
            });
  }

  /// The partition that holds a slice, unless that has never had a row.
  public static Optional<Partition> partitionOf(Table storage, long slice) {
    return storage
        .partitions()
        .find(List.of(Value.of(slice)))
        .map(span -> storage.partitions().list().get(span.position()));
  }

  public static long sliceOf(Partition partition) {
    return partition.keys().first().getFirst().asLong();
  }

  /// The rows to store for what some scans read.
  ///
  /// @param sources gives the scan to make in the place of each that it was bound with
  public Plan addition(long slice, UnaryOperator<Plan.Scan> sources) {
    Plan rows = rowsOf(sources);
    return inSlice(rows, Columns.of(rows), slice);
  }

  /// Likewise, for rows that are taken out.
  public Plan retraction(long slice, UnaryOperator<Plan.Scan> sources) {
    Plan rows = rowsOf(sources);
    List<Expression> columns = Columns.of(rows);
    for (Measure measure : layout.measures()) {
      int at = positionOf(measure);
      columns.set(
          at,
          Expressions.cast(
              measure.subtracts() ? Expressions.negate(columns.get(at)) : Literal.NULL,
              measure.type()));
    }
    return inSlice(rows, columns, slice);
  }

  /// The rows of a grouped view's slice, with one for each group.
  public Plan consolidation(Table storage, Partition partition) {
    Plan rows = netted(scan(storage, List.of(partition)));
    return inSlice(rows, Columns.of(rows), sliceOf(partition));
  }

  boolean readsOneScan() {
    return readsOneScan;
  }

  ViewLayout layout() {
    return layout;
  }

  ViewTerms terms() {
    return terms;
  }

  boolean readsZone() {
    return readsZone;
  }

  /// The values and the measures, whose ids are their positions.
  Plan scan(Table storage, List<Partition> partitions) {
    List<ColumnDefinition> columns = storage.definition().columns();
    return new Plan.Scan(
        storage,
        new TabletSelection(partitions, null),
        columns.subList(0, columns.size() - 1).stream()
            .map(each -> ScanOutput.values(each.id(), each.type()))
            .toList(),
        List.of(),
        List.of());
  }

  /// Combines each group's rows, and drops the groups and sums of which nothing is left.
  Plan netted(Plan stored) {
    Plan groups =
        new Plan.Aggregate(
            stored,
            IntStream.range(0, layout.values().size()).boxed().toList(),
            layout.measures().stream().map(each -> each.combiner(positionOf(each))).toList());
    List<Expression> columns = Columns.of(groups);
    for (Measure measure : layout.measures()) {
      if (measure.function() == AggregateFunction.SUM) {
        int at = positionOf(measure);
        columns.set(at, Measure.onlyWhere(List.of(isAny(measure.valueCount())), columns.get(at)));
      }
    }
    return Plans.project(new Plan.Filter(groups, isAny(Measure.ROWS)), columns);
  }

  private Plan rowsOf(UnaryOperator<Plan.Scan> sources) {
    Block rows = layout.rows().withScans(layout.rows().leaves().size(), sources);
    List<Expression> values =
        layout.values().stream().map(value -> TimeGrain.settled(value, rows.leaves())).toList();
    return isGrouped()
        ? new Plan.Filter(Measure.aggregate(rows, values, layout.measures()), isAny(Measure.ROWS))
        : rows.with(values).toPlan();
  }

  private static Plan inSlice(Plan rows, List<Expression> columns, long slice) {
    columns.add(new Literal(Value.of(slice), DataType.BIGINT));
    return new Plan.Project(rows, columns);
  }

  private int positionOf(Measure measure) {
    return layout.values().size() + layout.measures().indexOf(measure);
  }

  private Expression isAny(Measure count) {
    return Expressions.compare(
        ComparisonOperator.GREATER,
        new Expression.Column(positionOf(count), DataType.BIGINT),
        Expressions.literal(0));
  }

  /// The merged row is then in the same group, and has all that the old one gave the measure.
  private boolean survivesMerging(Measure measure) {
    if (!(layout.rows().leaves().getFirst() instanceof Plan.Scan scan
        && measure.arguments().getFirst() instanceof Expression.Column column)) {
      return false;
    }
    TableDefinition table = scan.table().definition();
    BitSet deciding = layout.rows().read();
    deciding.or(Columns.readBy(measure.conditions()));
    return measure.function().ignoresDuplicates()
        && table
            .column(Block.keyOf(column.index()))
            .merge()
            .name()
            .equals(measure.function().name())
        && deciding.stream().allMatch(at -> table.key().columnIds().contains(Block.keyOf(at)));
  }

  private static Stream<Table> drivers(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> Stream.of(scan.table());
      case Plan.Filter _, Plan.Project _, Plan.Unnest _, Plan.Expand _, Plan.AsOfJoin _ ->
          drivers(plan.inputs().getFirst());
      case Plan.Join join ->
          Stream.of(Side.values())
              .filter(side -> side.isOutput(join.kind()) && !side.isPadded(join.kind()))
              .flatMap(side -> drivers(side.of(join)));
      default -> Stream.empty();
    };
  }

  /// Should the text of a record ever change, views are only built again.
  private static long fingerprintOf(ViewLayout layout) {
    List<Object> leaves =
        layout.rows().leaves().stream()
            .<Object>map(
                leaf -> leaf instanceof Plan.Scan scan ? scan.table().id() : Outlines.of(leaf))
            .toList();
    String text =
        List.of(leaves, layout.rows().conditions(), layout.values(), layout.measures()).toString();
    return Hashing.sha256().hashString(text, StandardCharsets.UTF_8).asLong();
  }

  private void check(Plan plan) {

    refuseIf(
        Plans.count(plan, Plan.ExternalScan.class::isInstance) > 0,
        "read files, system tables, the past, or an external table that does not tell when it changes");
    refuseIf(scans.isEmpty(), "read no table");
    refuseIf(
        scans.stream().anyMatch(scan -> !scan.isWhole() || scan.table().asOf() != null),
        "name partitions, or read the past");
    refuseIf(!Outlines.expressions(plan).allMatch(Expression::isDeterministic), "depend on chance");
    refuseIf(plan instanceof Plan.With, "read a common table twice");
    List<Plan> leaves = layout.rows().leaves();
    refuseIf(
        leaves.stream().anyMatch(leaf -> leaf instanceof Plan.Limit || leaf instanceof Plan.Sort),
        "limit rows that it does not group, or sort them in a subquery; leave that to the queries that read it");
    refuseIf(
        layout.values().stream().anyMatch(value -> hasNullType(value.type())),
        "store a value of no type; use CAST");
    refuseIf(
        layout.values().size() + layout.measures().size() >= TableDefinition.MAX_COLUMNS,
        "store so many columns");
  }

  private static boolean hasNullType(DataType type) {
    return type.equals(DataType.NULL)
        || type.fields().stream().anyMatch(part -> hasNullType(part.type()));
  }

  private static void refuseIf(boolean isAtFault, String fault) {
    if (isAtFault) {
      throw refusal(fault);
    }
  }

  public static SheafException refusal(String fault) {
    return new SheafException(ErrorCode.NOT_SUPPORTED, "A materialized view cannot " + fault);
  }
}
