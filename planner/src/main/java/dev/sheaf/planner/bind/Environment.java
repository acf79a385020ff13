package dev.sheaf.planner.bind;

import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.optimize.Optimizer;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.view.StandIns;
import dev.sheaf.planner.view.ViewCatalog;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What a binder knows beyond the text in front of it.
///
/// @param enclosing the nearest query around this one whose columns it may read
/// @param commonTable the last that a WITH in sight has defined
/// @param views the qualified names of the views that this query is inside of
/// @param depth the number of queries that this one is inside of
record Environment(
    PlanningContext context,
    Marks marks,
    Expansion expansion,
    @Nullable Enclosing enclosing,
    @Nullable CommonTable commonTable,
    List<String> views,
    int depth) {

  /// For a whole statement.
  Environment(PlanningContext context, Marks marks) {
    this(context, marks, new Expansion(), null, null, List.of(), 0);
  }

  Environment with(Marks other) {
    return new Environment(context, other, expansion, enclosing, commonTable, views, depth);
  }

  Environment with(CommonTable table) {
    return new Environment(context, marks, expansion, enclosing, table, views, depth);
  }

  /// With another current database.
  Environment in(String database) {
    PlanningContext other =
        new PlanningContext(
            context.catalog(),
            context.files(),
            "",
            database,
            context.settings(),
            context.now(),
            context.version());
    return new Environment(other, marks, expansion, enclosing, commonTable, views, depth);
  }

  Environment within(Enclosing query) {
    return new Environment(context, marks, expansion, query, commonTable, views, depth);
  }

  /// For what must be constant, and so cannot read an enclosing query.
  Environment alone() {
    return enclosing == null
        ? this
        : new Environment(context, marks, expansion, null, commonTable, views, depth);
  }

  Environment deeper(Location location) {
    Query.checkNesting(depth + 1, location);
    return new Environment(context, marks, expansion, enclosing, commonTable, views, depth + 1);
  }

  /// A view's query sees nothing of the query that uses it.
  Environment inView(String view, PlanningContext own) {
    List<String> path = Stream.concat(views.stream(), Stream.of(view)).toList();
    return new Environment(own, Marks.NONE, expansion, null, null, path, depth);
  }

  /// Notes that the plan would show names or figures which the session's user may not see.
  void conceal() {
    expansion.conceal();
    context.catalog().conceal();
  }

  StatementTime time() {
    return new StatementTime(context.settings().timeZone(), context.now());
  }

  /// The value of an expression that reads no column.
  Expression.Literal evaluate(Expression expression) {
    return new Expression.Literal(
        new ConstantFolder(time()).evaluate(expression), expression.type());
  }

  QueryPlan planQuery(Relation result) {
    Plan plan = expansion.finish(result.plan());
    List<Field> fields = result.scope().fields();
    return context.catalog() instanceof ViewCatalog stored
            && stored.hasStoredViews()
            && Plans.count(plan, node -> !stored.storedViews(StandIns.idReadBy(node)).isEmpty()) > 0
        ? optimizer().planQuery(plan, fields, stored, expansion.isExplained())
        : optimizer().planQuery(plan, fields);
  }

  /// One that is only described never runs, and the NULLs that stand for its marks must not fail
  /// it.
  QueryPlan planWrite(Plan rows) {
    return optimizer()
        .planWrite(
            marks instanceof Marks.Inferred ? Plans.noRows(rows.types()) : expansion.finish(rows));
  }

  Optimizer optimizer() {
    return new Optimizer(
        context.settings(),
        time(),
        context.catalog()::statistics,
        context.catalog().locations().orElse(null));
  }

  CatalogNames catalog() {
    return new CatalogNames(context.catalog(), context.externalCatalog(), context.database());
  }

  ExternalNames externalNames() {
    return new ExternalNames(context.catalog(), context.externalCatalog(), context.database());
  }

  Rights rights() {
    return context.catalog().rights();
  }
}
