package dev.sheaf.server.write;

import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.aggregate.Aggregation;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.scan.TableScan;
import dev.sheaf.store.segment.SegmentStore;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;

/// Looks for rows that have the same values, none of them NULL, in the columns of an index.
record RepeatSearch(
    SegmentStore store,
    WorkerPool pool,
    TableState table,
    Workspace workspace,
    Runnable checkpoint) {
  /// The most values that the bitmap indexes look up one by one.
  private static final int FEW_ROWS = 256;

  /// Filters that every row passes that is like one of these. None if they are many.
  List<ColumnFilter> filtersFor(IndexDefinition index, List<PartRange> rows) {
    if (rows.stream().mapToLong(range -> range.part().liveRows()).sum() > FEW_ROWS) {
      return List.of();
    }
    List<List<Value>> found = new ArrayList<>();
    index.columnIds().forEach(_ -> found.add(new ArrayList<>()));
    scan(index, rows, List.of())
        .forEachBatch(
            batch -> {
              for (int column = 0; column < found.size(); column++) {
                Vector values = batch.column(column);
                for (int row = 0; row < batch.rows(); row++) {
                  found.get(column).add(values.get(row));
                }
              }
            });
    List<ColumnFilter> filters = new ArrayList<>();
    for (int id : index.columnIds()) {
      filters.add(new ColumnFilter(id, typeOf(id), Domain.ofValues(found.get(filters.size()))));
    }
    return filters;
  }

  void refuseRepeats(IndexDefinition index, List<PartRange> rows, List<ColumnFilter> filters) {
    List<DataType> types = Lists.transform(index.columnIds(), this::typeOf);
    List<Integer> keys = IntStream.range(0, types.size()).boxed().toList();
    AggregateCall count =
        new AggregateCall(AggregateFunction.COUNT, List.of(), false, DataType.BIGINT);
    Profile profile = new Profile();
    Flow scanned = new PipelineGraph().from(scan(index, rows, filters), profile);
    Flow groups = Aggregation.add(scanned, keys, List.of(count), types, workspace, profile);
    groups.into(
        () -> {
          VectorBuffer buffer = workspace.newVectorBuffer();
          return batch -> refuseRepeats(index, batch, buffer);
        },
        profile);
    Publisher.run(groups.graph(), pool, checkpoint);
  }

  private Sink.Push refuseRepeats(IndexDefinition index, Batch groups, VectorBuffer buffer) {
    IntegerVector counts = (IntegerVector) buffer.flatten(groups.column(index.columnIds().size()));
    for (int row = 0; row < groups.rows(); row++) {
      if (counts.getLong(row) > 1) {
        List<String> values = new ArrayList<>();
        for (int id : index.columnIds()) {
          Value value = groups.column(values.size()).get(row);
          values.add(
              table.definition().column(id).name()
                  + " = "
                  + new Expression.Literal(value, typeOf(id)).toSql(_ -> ""));
        }
        throw new SheafException(
            ErrorCode.INVALID_VALUE,
            "Index %s of table %s is unique, but would have several rows with %s"
                .formatted(index.name(), table.definition().name(), String.join(" and ", values)));
      }
    }
    return Sink.Push.NEEDS_INPUT;
  }

  private TableScan scan(IndexDefinition index, List<PartRange> rows, List<ColumnFilter> only) {
    List<ScanOutput> outputs = new ArrayList<>();
    List<ColumnFilter> filters = new ArrayList<>(only);
    for (int id : index.columnIds()) {
      outputs.add(ScanOutput.values(id, typeOf(id)));
      if (only.isEmpty()) {
        filters.add(new ColumnFilter(id, typeOf(id), Domain.NOT_NULL));
      }
    }
    if (table.schema().keepsTombstones()) {
      filters.add(HiddenColumns.NO_TOMBSTONES);
    }
    ScanRequest request =
        new ScanRequest(outputs, filters, List.of(), EnumSet.allOf(PruningStep.class));
    return new TableScan(store, table.schema(), rows, request, workspace, new Profile());
  }

  private DataType typeOf(int columnId) {
    return table.definition().column(columnId).type();
  }
}
