package dev.sheaf.server.sql;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.information.InformationSchema;
import dev.sheaf.server.information.Listing;
import dev.sheaf.server.node.NodeConfig;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.PreparedStatement;
import dev.sheaf.server.statement.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Runs statements in one session of a node.
record SqlClient(Session session) {
  record Result(List<Field> fields, List<List<Value>> rows) {
    /// Each row with bars between its values.
    List<String> lines() {
      return rows.stream()
          .map(
              row ->
                  IntStream.range(0, row.size())
                      .mapToObj(
                          column -> ValueText.format(row.get(column), fields.get(column).type()))
                      .collect(Collectors.joining("|")))
          .toList();
    }
  }

  static NodeConfig config(Path folder) {
    return NodeConfig.of(folder).withMemory(1L << 30).withThreads(3);
  }

  /// An update gives no columns and no rows.
  Result run(String sql) {
    PreparedStatement statement = session.prepare(sql);
    if (!statement.returnsRows()) {
      statement.update(List.of(), new Cancellation());
      return new Result(List.of(), List.of());
    }
    List<List<Value>> rows = new ArrayList<>();
    Sink sink =
        () ->
            batch -> {
              List<Vector> columns =
                  IntStream.range(0, batch.columnCount()).mapToObj(batch::column).toList();
              IntStream.range(0, batch.rows())
                  .forEach(
                      row -> rows.add(columns.stream().map(column -> column.get(row)).toList()));
              return Sink.Push.NEEDS_INPUT;
            };
    Cancellation cancellation = new Cancellation();
    try {
      statement.bind(List.of()).run(_ -> sink, cancellation).orTimeout(2, TimeUnit.MINUTES).join();
    } catch (CompletionException e) {
      cancellation.cancel();
      throw SheafException.from(e);
    }
    return new Result(statement.fields(), rows);
  }

  void flushAll() {
    forEachTable(table -> run("ALTER TABLE " + table + " COMPACT"));
  }

  /// Leaves the node as it was when new.
  void dropAll() {
    session.databases().stream()
        .filter(database -> !InformationSchema.is(database))
        .forEach(database -> run("DROP DATABASE " + Names.quote(database) + " FORCE"));
    run("CREATE DATABASE IF NOT EXISTS main");
  }

  private void forEachTable(Consumer<String> action) {
    for (String database : session.databases()) {
      for (Listing table : session.tables(database)) {
        if (table instanceof Listing.OfTable) {
          action.accept(Names.quote(database) + "." + Names.quote(table.name()));
        }
      }
    }
  }
}
