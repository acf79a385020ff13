package dev.sheaf.server.query;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.NamedTable;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.store.scan.TableScan;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentStore;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// What all the pipelines of one run of a plan have in common. Safe for many threads, since the
/// rounds of a recursion are built as it runs.
final class QueryRun {
  private final List<Fragment> fragments;
  private final Function<Plan.Scan, Assignment.Share> shares;
  private final @Nullable Exchanges exchanges;
  private final SegmentStore store;
  private final UnaryOperator<SourceTable> adopter;
  private final RunContext context;
  private final StatementTime time;
  private final IdentityHashMap<Plan, Profile> profiles = new IdentityHashMap<>();

  /// @param shares gives this node's rows of each scan
  /// @param exchanges null if no other node takes part
  QueryRun(
      List<Fragment> fragments,
      Function<Plan.Scan, Assignment.Share> shares,
      @Nullable Exchanges exchanges,
      SegmentStore store,
      UnaryOperator<SourceTable> adopter,
      RunContext context) {
    this.adopter = adopter;
    this.fragments = fragments;
    this.shares = shares;
    this.exchanges = exchanges;
    this.store = store;
    this.context = context;
    this.time = new StatementTime(context.settings().timeZone(), context.now());
  }

  /// The plan's rows, in a new graph.
  Flow result() {
    return new PipelineBuilder(this).build(fragments.getLast().root());
  }

  /// What this node does for another's result.
  PipelineGraph assistance() {
    PipelineBuilder builder = new PipelineBuilder(this);
    builder.assist(fragments.getLast().root());
    return builder.graph();
  }

  boolean runsHere(Plan plan) {
    return exchanges == null || exchanges.runsHere(plan);
  }

  Exchanges exchanges() {
    return requireNonNull(exchanges);
  }

  Figures figures() {
    List<Figures.Operator> operators =
        fragments.stream()
            .flatMap(each -> Plans.operators(each.root()).stream())
            .map(plan -> new Figures.Operator(profileOf(plan)))
            .toList();
    return new Figures(operators, context.workspace().memory().peakBytes());
  }

  RunContext context() {
    return context;
  }

  StatementTime time() {
    return time;
  }

  synchronized Profile profileOf(Plan plan) {
    return profiles.computeIfAbsent(plan, _ -> new Profile());
  }

  Plan inputOf(Plan.Exchange exchange) {
    return fragments.get(exchange.fragmentId()).root();
  }

  Source scan(Plan.Scan scan, List<RuntimeFilter> runtimeFilters, Workspace workspace) {
    Assignment.Share share = shares.apply(scan);
    TabletSchema schema = share.schema();
    List<ColumnFilter> filters = new ArrayList<>(scan.filters());
    if (schema.keepsTombstones()) {
      filters.add(HiddenColumns.NO_TOMBSTONES);
    }
    ScanRequest request =
        new ScanRequest(scan.outputs(), filters, runtimeFilters, context.settings().pruningSteps());
    return new TableScan(store, schema, share.parts(), request, workspace, profileOf(scan));
  }

  /// The coordinator has the whole of a table that is spread, and each other node just its share.
  Source scan(Plan.ExternalScan scan, List<RuntimeFilter> runtimeFilters, Workspace workspace) {
    SourceTable table = (SourceTable) scan.table();
    if (table instanceof NamedTable named && named.isSpread()) {
      table =
          exchanges().isCoordinator()
              ? named.table().shareOf(0, exchanges().nodeCount(), scan.filters())
              : adopter.apply(named.table());
    }
    Settings settings = context.settings();
    return table.open(
        new SourceTable.Demand(
            scan.columns(),
            scan.filters(),
            runtimeFilters,
            scan.limit(),
            settings.pruningSteps(),
            settings.usesDataCache()),
        workspace,
        profileOf(scan));
  }

  /// Whether a recursion's step streams the previous round's rows to its output, treats each apart
  /// from the others, and reads them nowhere else.
  boolean streams(Plan step, int id) {
    return switch (step) {
      case Plan.SharedScan scan -> scan.id() == id;
      case Plan.Filter _, Plan.Project _, Plan.Unnest _ -> streams(step.inputs().getFirst(), id);
      case Plan.Join join ->
          join.kind().outputsLeft()
              && !join.kind().keepsUnmatchedRight()
              && !reads(join.right(), id)
              && streams(join.left(), id);
      default -> false;
    };
  }

  private boolean reads(Plan plan, int id) {
    return switch (plan) {
      case Plan.SharedScan scan -> scan.id() == id;
      case Plan.Exchange exchange -> reads(inputOf(exchange), id);
      default -> plan.inputs().stream().anyMatch(input -> reads(input, id));
    };
  }
}
