package dev.sheaf.server.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.Aggregation;
import dev.sheaf.exec.exchange.Exchange;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.join.HashJoin;
import dev.sheaf.exec.join.JoinSpec;
import dev.sheaf.exec.operator.ExpandOperator;
import dev.sheaf.exec.operator.FilterOperator;
import dev.sheaf.exec.operator.LimitOperator;
import dev.sheaf.exec.operator.ProjectOperator;
import dev.sheaf.exec.operator.Recursion;
import dev.sheaf.exec.operator.RowStore;
import dev.sheaf.exec.operator.SeriesSource;
import dev.sheaf.exec.operator.UnnestOperator;
import dev.sheaf.exec.operator.ValuesSource;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.Task;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.sort.LeadingValues;
import dev.sheaf.exec.sort.Sort;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.sort.TopN;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.exec.window.Window;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Builds the pipelines for a part of a plan. Each node of a query builds those of all the
/// operators that run on it, and its own ends of their exchanges.
///
/// @param outer the memory that lasts as long as the graph
/// @param workspace the memory of the nearest operator that is released on its own
record PipelineBuilder(
    QueryRun run, PipelineGraph graph, Workspace outer, Workspace workspace, Links links) {

  /// Stands for a node that does no work, so that its rows are counted.
  private static final Operator PASS = () -> Operator.Step.NeedsInput::new;

  PipelineBuilder(QueryRun run) {
    this(
        run, new PipelineGraph(), run.context().workspace(), run.context().workspace(), Links.NONE);
  }

  Flow build(Plan plan) {
    Profile profile = run.profileOf(plan);
    return switch (plan) {
      case Plan.Scan scan ->
          scan(
              scan.thresholds(),
              scan.joinFilters(),
              profile,
              filters -> run.scan(scan, filters, workspace));
      case Plan.ExternalScan scan when scan.table() instanceof SourceTable ->
          scan(
              List.of(),
              scan.joinFilters(),
              profile,
              filters -> run.scan(scan, filters, workspace));
      case Plan.ExternalScan scan ->
          graph.from(scan.table().open(scan.columns(), workspace), profile);
      case Plan.Values(List<DataType> types, List<List<Value>> rows) ->
          graph.from(new ValuesSource(types, rows, workspace), profile);
      case Plan.Series(long start, long step, long count) ->
          graph.from(new SeriesSource(start, step, count, workspace), profile);
      case Plan.Upload _ -> graph.from(requireNonNull(run.context().upload()), profile);
      case Plan.Exchange exchange when exchange.route() instanceof Route.Local ->
          gather(exchange, RowWindow.ALL);
      case Plan.Exchange exchange -> {
        send(exchange);
        yield graph.from(run.exchanges().receiver(exchange, workspace), profile);
      }
      case Plan.SharedScan scan -> {
        Links.SharedRows rows = links.rows(scan.id());
        yield graph.from(rows.sources().apply(workspace), profile).after(rows.ready());
      }
      case Plan.Filter(Plan input, Expression condition) ->
          build(input).through(new FilterOperator(condition, run.time(), workspace), profile);
      case Plan.Project(Plan input, List<Expression> expressions) ->
          build(input).through(new ProjectOperator(expressions, run.time(), workspace), profile);
      case Plan.Expand(Plan input, List<List<Expression>> projections) ->
          build(input).through(new ExpandOperator(projections, workspace), profile);
      case Plan.Unnest(Plan input, List<Integer> arrays, boolean outerJoin) ->
          build(input)
              .through(new UnnestOperator(input.types(), arrays, outerJoin, workspace), profile);
      case Plan.Limit limit -> limit(limit, profile);
      case Plan.Union(List<Plan> inputs) -> union(inputs).through(PASS, profile);
      case Plan.Aggregate aggregate ->
          released(own -> own.aggregate(own.build(aggregate.input()), aggregate, profile));
      case Plan.Phase phase -> released(own -> own.aggregate(phase, profile));
      case Plan.Sort sort -> released(own -> own.sort(sort, profile));
      case Plan.TopN top -> released(own -> own.topN(top, profile));
      case Plan.Window window -> released(own -> own.window(window, profile));
      case Plan.Join join -> released(own -> own.join(join, profile));
      case Plan.AsOfJoin join -> released(own -> own.join(join, profile));
      case Plan.With with ->
          released(own -> own.filled(with, profile).build(with.right())).through(PASS, profile);
      case Plan.Recursion recursion -> released(own -> own.recur(recursion, profile));
      case Plan.Apply _ -> throw new IllegalArgumentException("The plan is still correlated");
    };
  }

  /// Builds what this node has to do for a plan whose own rows are the coordinator's.
  void assist(Plan plan) {
    switch (plan) {
      case Plan.Exchange exchange when exchange.route() instanceof Route.Local ->
          assist(run.inputOf(exchange));
      case Plan.Exchange exchange -> send(exchange);
      case Plan.With with -> filled(with, run.profileOf(with)).assist(with.right());
      default -> plan.inputs().forEach(this::assist);
    }
  }

  private void send(Plan.Exchange exchange) {
    Plan input = run.inputOf(exchange);
    if (!run.runsHere(input)) {
      assist(input);
      return;
    }
    Profile profile = run.profileOf(exchange);
    Flow rows = build(input);
    if (exchange.route() instanceof Route.Merge) {
      rows.onOneThread();
    }
    rows.into(run.exchanges().sender(exchange, workspace, profile), profile);
  }

  /// Builds a part with memory of its own, which goes back once its rows have been used.
  private Flow released(Function<PipelineBuilder, Flow> part) {
    Workspace own = Spill.childOf(outer);
    int before = graph.size();
    Flow rows = part.apply(new PipelineBuilder(run, graph, outer, own, links));
    // A pipeline that feeds an exchange may outlast the reader of its rows.
    List<Task> users = new ArrayList<>(graph.tasksFrom(before));
    users.addAll(rows.tasks());
    graph.run(own.memory()::close, users);
    return rows;
  }

  private PipelineBuilder linked(Links more) {
    return new PipelineBuilder(run, graph, outer, workspace, more);
  }

  private Flow scan(
      List<Plan.ThresholdFilter> thresholds,
      List<Plan.JoinFilter> joinFilters,
      Profile profile,
      Function<List<RuntimeFilter>, Source> source) {
    List<RuntimeFilter> filters = new ArrayList<>();
    List<Task> ready = new ArrayList<>();
    for (Object key :
        Iterables.<Object>concat(thresholds, Lists.transform(joinFilters, Plan.JoinFilter::id))) {
      Links.Filter link = links.filter(key);
      if (link != null) {
        filters.add(link.filter());
        ready.addAll(link.ready());
      }
    }
    return graph.from(source.apply(filters), profile).after(ready);
  }

  private Flow limit(Plan.Limit limit, Profile profile) {
    RowWindow window = new RowWindow(limit.offset(), limit.count());
    Flow rows =
        limit.input() instanceof Plan.Exchange exchange && exchange.route() instanceof Route.Local
            ? gather(exchange, window)
            : build(limit.input());
    return rows.onOneThread().through(new LimitOperator(window, workspace), profile);
  }

  /// @param wanted no thread need produce rows past its end
  private Flow gather(Plan.Exchange exchange, RowWindow wanted) {
    Flow rows = build(run.inputOf(exchange));
    if (wanted.end() < Long.MAX_VALUE) {
      rows.through(new LimitOperator(new RowWindow(0, wanted.end()), workspace), new Profile());
    }
    return Exchange.gather(rows, workspace, run.profileOf(exchange));
  }

  private Flow union(List<Plan> inputs) {
    return inputs.stream()
        .map(input -> released(own -> own.build(input)))
        .reduce(Flow::append)
        .orElseThrow();
  }

  private Flow aggregate(Flow rows, Plan.Aggregate aggregate, Profile profile) {
    return Aggregation.add(
        rows, aggregate.keys(), aggregate.calls(), aggregate.input().types(), workspace, profile);
  }

  private Flow aggregate(Plan.Phase phase, Profile profile) {
    Flow rows = build(phase.input());
    List<DataType> types = phase.input().types();
    return phase instanceof Plan.FinalAggregate last
        ? Aggregation.addFinal(
            rows, phase.keys(), phase.calls(), types, last.states(), workspace, profile)
        : Aggregation.addPartial(rows, phase.keys(), phase.calls(), types, workspace, profile);
  }

  private Flow sort(Plan.Sort sort, Profile profile) {
    return Sort.add(
        build(sort.input()), sort.types(), sort.keys(), RowWindow.ALL, workspace, profile);
  }

  private Flow topN(Plan.TopN top, Profile profile) {
    Plan.ThresholdFilter threshold = top.threshold();
    RuntimeFilter filter = null;
    Links below = links;
    if (threshold != null) {
      filter = new RuntimeFilter(threshold.columnId(), threshold.type(), threshold.preference());
      below = links.with(threshold, new Links.Filter(filter, List.of()));
    }
    Flow rows =
        filter == null
            ? build(top.input())
            : linked(below).watched(top.input(), top.keys().getFirst(), top.count(), filter);
    RowWindow window = new RowWindow(0, top.count());
    return TopN.add(rows, top.types(), top.keys(), window, filter, workspace, profile);
  }

  /// The input of a top N. If that is a grouping, the scan's threshold must come from before it.
  private Flow watched(Plan plan, SortKey key, int count, RuntimeFilter filter) {
    Profile profile = run.profileOf(plan);
    return switch (plan) {
      case Plan.Project(Plan input, List<Expression> expressions)
          when expressions.get(key.column()) instanceof Expression.Column source ->
          watched(input, key.mapColumn(_ -> source.index()), count, filter)
              .through(new ProjectOperator(expressions, run.time(), workspace), profile);
      case Plan.Aggregate aggregate -> {
        Operator watcher = new LeadingValues(key.mapColumn(aggregate.keys()::get), count, filter);
        yield released(
            own ->
                own.aggregate(
                    own.build(aggregate.input()).through(watcher, new Profile()),
                    aggregate,
                    profile));
      }
      default -> build(plan);
    };
  }

  private Flow window(Plan.Window plan, Profile profile) {
    Plan input = plan.input();
    return Window.add(
        build(input),
        input.types(),
        plan.partition(),
        plan.order(),
        plan.calls(),
        plan.limit(),
        workspace,
        profile);
  }

  private Flow join(Plan.Join plan, Profile profile) {
    JoinSpec spec =
        new JoinSpec(
            plan.kind(),
            plan.left().types(),
            plan.right().types(),
            plan.keys(),
            plan.condition(),
            null);
    return join(plan, spec, plan.filters(), profile);
  }

  private Flow join(Plan.AsOfJoin plan, Profile profile) {
    JoinSpec spec =
        new JoinSpec(
            plan.kind(),
            plan.left().types(),
            plan.right().types(),
            plan.keys(),
            Expression.Literal.TRUE,
            plan.nearest());
    return join(plan, spec, List.of(), profile);
  }

  private Flow join(
      Plan.Binary plan, JoinSpec spec, List<Plan.JoinFilter> filters, Profile profile) {
    HashJoin join = new HashJoin(spec, run.time(), workspace, profile);
    List<RuntimeFilter> made =
        filters.stream()
            .map(each -> join.newFilter(each.key(), each.columnId(), each.type()))
            .toList();
    List<Task> built = List.of(join.build(build(plan.right())));
    Links below = links;
    for (int i = 0; i < filters.size(); i++) {
      below = below.with(filters.get(i).id(), new Links.Filter(made.get(i), built));
    }
    return join.probe(linked(below).build(plan.left()));
  }

  /// A builder that has the shared table's rows, if this node holds any.
  private PipelineBuilder filled(Plan.With with, Profile profile) {
    if (!run.runsHere(with.left())) {
      assist(with.left());
      return this;
    }
    RowStore store = new RowStore(with.left().types(), new Spill(workspace, profile));
    Pipeline filled = build(with.left()).into(store, profile);
    return linked(links.with(with.id(), new Links.SharedRows(store::newSource, List.of(filled))));
  }

  private Flow recur(Plan.Recursion plan, Profile profile) {
    long maxDepth = run.context().settings().maxRecursionDepth();
    Recursion recursion =
        new Recursion(plan.types(), plan.distinct(), maxDepth, workspace, profile);
    Function<Workspace, Source> previous =
        run.streams(plan.right(), plan.id()) ? recursion::everyRound : recursion::previousRound;
    Links below = links.with(plan.id(), new Links.SharedRows(previous, List.of()));
    return recursion.add(
        build(plan.left()),
        (round, memory) ->
            new PipelineBuilder(run, round, memory, memory, below).build(plan.right()));
  }
}
