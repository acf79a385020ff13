package dev.sheaf.planner.bind;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.FileResolver;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.parse.Parser;
import dev.sheaf.planner.parse.Redaction;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.Outlines;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.view.StoredView;
import dev.sheaf.planner.view.ViewShape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Defines views, and binds their queries where they are used.
final class ViewBinder {
  private final Environment environment;

  ViewBinder(Environment environment) {
    this.environment = environment;
  }

  BoundStatement.CreateView create(Statement.CreateView create) {
    CatalogNames names = environment.catalog();
    String database = names.writableDatabase(CatalogNames.qualifier(create.name()));
    Name written = create.name().getLast();
    if (!environment.context().externalCatalog().isEmpty()) {
      throw written
          .location()
          .unsupported("defining a view while the current catalog is an external one");
    }
    String name =
        create.ifPresent() == Statement.IfPresent.ALTER
            ? names.view(create.name()).name()
            : CatalogNames.checked(written.text(), "view");
    PlanningContext context = environment.context();
    Environment inside =
        environment.deeper(written.location()).inView(database + "." + name, context);
    Relation rows = new QueryBinder(inside).bind(create.query());
    var _ = environment.expansion().finish(rows.plan());
    List<Name> given = create.columns().stream().map(Statement.ViewColumn::name).toList();
    List<View.Column> columns = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Field field : rows.scope().renamed(written, given).fields()) {
      if (!taken.add(Names.key(CatalogNames.checked(field.name(), "column")))) {
        throw Scope.ambiguous(new Name(field.name(), null, written.location()));
      }
      String comment = given.isEmpty() ? "" : create.columns().get(columns.size()).comment();
      columns.add(new View.Column(field, comment));
    }
    return new BoundStatement.CreateView(
        new View(
            database,
            name,
            List.copyOf(columns),
            create.sql(),
            context.database(),
            context.settings().ansiQuotes(),
            create.comment(),
            environment.rights().userId(),
            null),
        // Had it been made meanwhile, it would be somebody else's.
        create.ifPresent() == Statement.IfPresent.REPLACE && !mayReplace(database, name)
            ? Statement.IfPresent.FAIL
            : create.ifPresent());
  }

  private boolean mayReplace(String database, String name) {
    return environment.rights().holds(Privilege.ALTER, Securable.of(database, name));
  }

  Relation read(View view, Name reference) {
    String name = view.qualifiedName();
    if (environment.views().stream().anyMatch(around -> Names.same(around, name))) {
      throw reference
          .location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "A view cannot read itself: %s reads %s",
              String.join(" reads ", environment.views()),
              name);
    }
    boolean isOpen =
        environment.context().catalog().caller().holds(Privilege.ALTER, Securable.of(view));
    if (!isOpen) {
      environment.conceal();
    }
    Relation rows = query(view, reference, isOpen);
    List<Field> fields = reference.location().blame(() -> fieldsOf(view, rows));
    return new Relation(rows.plan(), Scope.of(List.of(view.database(), view.name()), fields));
  }

  /// Of a materialized view, in its own time zone.
  ViewShape shapeOf(View view) {
    FileResolver noFiles =
        _ -> {
          throw ViewShape.refusal("read files or system tables");
        };
    Settings settings = StoredView.settingsOf(view);
    Environment inside = inside(view, noFiles, settings);
    Relation rows = new QueryBinder(inside).bind(Parser.query(view.sql()));
    Plan plan = inside.expansion().finish(rows.plan());
    if (Outlines.expressions(plan).anyMatch(Expression::readsClock)) {
      throw ViewShape.refusal("depend on the time at which it is read");
    }
    return new ViewShape(
        inside.optimizer().normalize(plan), fieldsOf(view, rows), view.stored().sortColumns());
  }

  /// A materialized view's columns take on the new types of its tables'.
  private static List<Field> fieldsOf(View view, Relation rows) {
    List<Field> fields = view.fields();
    List<DataType> types = rows.scope().types();
    if (types.equals(Lists.transform(fields, Field::type))) {
      return fields;
    }
    if (!view.isMaterialized() || types.size() != fields.size()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "The columns that view %s reads have changed; define it again%s"
              .formatted(view.qualifiedName(), view.isMaterialized() ? "" : " with ALTER VIEW"));
    }
    return IntStream.range(0, types.size())
        .mapToObj(at -> new Field(fields.get(at).name(), types.get(at), true))
        .toList();
  }

  private Environment inside(View view, FileResolver files, Settings settings) {
    PlanningContext context = environment.context();
    return environment.inView(
        view.qualifiedName(),
        new PlanningContext(
            context.catalog().seenBy(view.ownerId()),
            files,
            "",
            view.currentDatabase(),
            Variables.set(settings, "sql_mode", view.ansiQuotes() ? "ANSI_QUOTES" : ""),
            context.now(),
            context.version()));
  }

  /// Places in an error are in the view's own text, so the error says which view that is.
  ///
  /// @param isOpen whether the user may see that text
  private Relation query(View view, Name reference, boolean isOpen) {
    PlanningContext context = environment.context();

    try {
      return new QueryBinder(inside(view, context.files(), context.settings()))
          .bind(Parser.query(view.sql()), reference.location());
    } catch (SheafException e) {
      if (e.code() == ErrorCode.LIMIT_EXCEEDED) {
        throw e;
      }
      throw new SheafException(
          e.code(),
          isOpen
              ? e.getMessage() + " in view " + view.qualifiedName()
              : "View %s cannot be read: what it reads has changed, or its owner has lost a right"
                  .formatted(view.qualifiedName()),
          e);
    }
  }

  /// What SHOW CREATE VIEW gives.
  static String createStatement(View view) {
    String columns =
        view.columns().stream()
            .map(column -> Names.quote(column.field().name()) + comment(column.comment()))
            .collect(Collectors.joining(", "));
    return "CREATE %sVIEW %s (%s)%s%s AS %s"
        .formatted(
            view.isMaterialized() ? "MATERIALIZED " : "",
            Names.quote(view.name()),
            columns,
            comment(view.comment()),
            view.isMaterialized() ? MaterializedViewBinder.clausesOf(view) : "",
            Redaction.ofView(view.ansiQuotes() ? view.sql() : Parser.withSingleQuotes(view.sql())));
  }

  static String comment(String text) {
    return text.isEmpty() ? "" : " COMMENT " + Expressions.literal(text).toSql(_ -> "");
  }
}
