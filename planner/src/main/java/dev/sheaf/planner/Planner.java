package dev.sheaf.planner;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.bind.LoadBinder;
import dev.sheaf.planner.bind.StatementBinder;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.parse.Parser;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.syntax.ParsedStatement;
import dev.sheaf.planner.view.ViewShape;
import java.util.List;

/// From SQL text to a statement that is ready to run. It does no I/O of its own, and is made anew
/// for each statement. Every failure is a [SheafException].
public final class Planner {
  private final PlanningContext context;

  /// What a client needs to know of a statement before it runs.
  ///
  /// @param fields the columns of the result, or none if the statement returns no rows
  public record Description(List<Field> fields, List<DataType> parameterTypes) {}

  public Planner(PlanningContext context) {
    this.context = context;
  }

  public static ParsedStatement parse(String sql) {
    return Parser.statement(sql);
  }

  /// The statements of a script, in order, without their semicolons.
  public static List<String> split(String script) {
    return Parser.split(script);
  }

  /// The label of a write, unless it is not a valid one.
  public static String checkedLabel(String label) {
    return StatementBinder.checkedLabel(label);
  }

  /// Checks only as much as the answer needs: an update without parameters, not at all.
  public Description describe(ParsedStatement parsed) {
    return StatementBinder.describe(parsed, context, Description::new);
  }

  public BoundStatement plan(ParsedStatement parsed, Parameters parameters) {
    return StatementBinder.bind(parsed, parameters, context);
  }

  /// For a statement that [ParsedStatement#insertsParameters]. The plan's leaf is their upload.
  public BoundStatement.Write planInsert(ParsedStatement parsed, List<Field> parameters) {
    return StatementBinder.insert(parsed, parameters, context);
  }

  /// Adds an upload's rows to a table, matching columns by name. The plan's leaf is an upload.
  ///
  /// @param label empty for none
  public BoundStatement.Write planIngest(Table table, List<Field> upload, String label) {
    return StatementBinder.ingest(table, upload, label, context);
  }

  /// Creates a table with an upload's columns and every default, and adds the upload's rows.
  public BoundStatement.CreateTable planIngest(String database, String table, List<Field> upload) {
    return StatementBinder.ingest(database, table, upload, context);
  }

  /// Creates a table with the columns of some files and every default, and adds their rows.
  public BoundStatement.CreateTable planLoad(String database, String table, ExternalTable files) {
    return StatementBinder.load(database, table, files, context);
  }

  /// What a materialized view stores, if its query is bound in this context.
  public ViewShape shapeOf(View view) {
    return StatementBinder.shapeOf(view, context);
  }

  /// For files that are loaded into a table that exists.
  public LoadBinder planLoad(Table table) {
    return new LoadBinder(table, context);
  }
}
