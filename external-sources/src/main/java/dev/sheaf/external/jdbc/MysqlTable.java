package dev.sheaf.external.jdbc;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.exchange.Feed;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.VectorWriter;
import dev.sheaf.planner.catalog.SourceTable;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// A table or a view of a MySQL or MariaDB server. Each scan sees it as it is when that begins.
///
/// @param quotedName as the server knows it
record MysqlTable(
    String title, String quotedName, List<MysqlColumn> columns, long rows, MysqlServer server)
    implements SourceTable {
  /// Few enough that long strings fit in memory, and that a slow source's rows come as they are
  /// found.
  private static final int BATCH_ROWS = 2048;

  @Override
  public List<Field> fields() {
    return Lists.transform(columns, MysqlColumn::field);
  }

  @Override
  public String description() {
    return title + " (JDBC)";
  }

  @Override
  public boolean enforces(ColumnFilter filter) {
    return Select.enforces(columns.get(filter.columnId()), filter.domain());
  }

  @Override
  public List<String> explain(List<Integer> read, List<ColumnFilter> filters, long limit) {
    return List.of("QUERY: " + Select.of(quotedName, columns, read, filters, limit).sql());
  }

  /// The query is sent only once the filters of joins are known.
  @Override
  public Source open(Demand demand, Workspace workspace, Profile profile) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    workspace.memory().onClose(() -> ended.complete(null));
    Supplier<Feed> feed = Suppliers.memoize(() -> start(demand, new Feed(workspace), ended));
    return new Source() {
      @Override
      public int parallelism() {
        return 1;
      }

      @Override
      public Reader open() {
        return feed.get().open();
      }
    };
  }

  private Feed start(Demand demand, Feed feed, CompletableFuture<Void> ended) {
    List<ColumnFilter> filters =
        Stream.concat(
                demand.filters().stream(),
                demand.runtimeFilters().stream().map(RuntimeFilter::asItStands))
            .toList();
    Select select = Select.of(quotedName, columns, demand.columns(), filters, demand.limit());
    Thread.ofVirtual()
        .name("sheaf-source")
        .start(
            () -> {
              try (feed) {
                try {
                  if (server.ask(
                      select,
                      stop -> {
                        var _ = ended.thenRunAsync(stop, Thread.ofVirtual()::start);
                      },
                      query -> pour(query, demand.columns(), feed))) {
                    feed.finish();
                  }
                } catch (RuntimeException | Error e) {
                  feed.fail(e);
                }
              }
            });
    return feed;
  }

  private boolean pour(PreparedStatement query, List<Integer> read, Feed feed) throws SQLException {
    Workspace own = feed.workspace();
    List<VectorWriter> writers =
        read.stream()
            .map(
                at ->
                    new VectorWriter(
                        columns.get(at).field().type(), own.newVectorBuffer(), own.kernels()))
            .toList();
    query.setFetchSize(BATCH_ROWS);
    ResultSet found = query.executeQuery();
    for (int count = BATCH_ROWS; count == BATCH_ROWS; ) {
      writers.forEach(writer -> writer.start(BATCH_ROWS));
      for (count = 0; count < BATCH_ROWS && found.next(); count++) {
        for (int at = 0; at < read.size(); at++) {
          columns.get(read.get(at)).read(found, at + 1, writers.get(at));
        }
      }
      if (count > 0
          && !feed.put(Batch.of(count, writers.stream().map(VectorWriter::finish).toList()))) {
        throw new SheafException(ErrorCode.CANCELLED, "No more rows are wanted");
      }
    }
    return true;
  }
}
