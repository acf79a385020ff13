package dev.sheaf.server.load;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.operator.SeriesSource;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.server.catalog.TabletSchemas;
import dev.sheaf.store.schema.TabletSchema;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/// Generated rows of `id, day, visitor, page`, in which the id decides the other columns.
///
/// @param rowsPerDay how many consecutive ids share a day; the days repeat after `days`
record Visits(long count, int days, long rowsPerDay, int buckets) {
  private static final List<DataType> TYPES =
      List.of(DataType.BIGINT, DataType.DATE, DataType.BIGINT, DataType.VARCHAR);
  private static final List<Value> PAGES =
      List.of(Value.of("/"), Value.of("/cart"), Value.of("/products/a/long/path"));

  /// Partitioned by day, bucketed by visitor, and sorted by page and visitor.
  TableDefinition table() {
    List<String> names = List.of("id", "day", "visitor", "page");
    return TableDefinition.of(
            "visits",
            IntStream.range(0, names.size())
                .mapToObj(
                    i -> new ColumnDefinition(10 + i, names.get(i), TYPES.get(i), true, null, ""))
                .toList())
        .with(
            draft -> {
              draft.sortColumnIds = List.of(13, 12);
              draft.partitioning = new PartitionScheme.ByTime(11, Period.DAY, 1);
              draft.distribution = new Distribution(List.of(12), buckets);
            });
  }

  TabletSchema schema() {
    return TabletSchemas.of(table());
  }

  Flow flow(PipelineGraph graph, Workspace workspace) {
    return graph
        .from(new SeriesSource(0, 1, count, workspace), new Profile())
        .through(() -> generator(workspace), new Profile());
  }

  long day(long id) {
    return id / rowsPerDay % days;
  }

  static long visitor(long id) {
    return Hashes.ofLong(id) >> 20;
  }

  static Value page(long id) {
    return id % 5 == 0 ? Value.NULL : PAGES.get((int) (id % PAGES.size()));
  }

  private Operator.Instance generator(Workspace workspace) {
    Dictionary pages = new Dictionary(VectorBuilder.of(PhysicalType.BYTES, PAGES, workspace), true);
    LazyColumns buffers = new LazyColumns(workspace);
    return batch -> {
      IntegerVector ids = (IntegerVector) batch.column(0);
      long[] hasPage = new long[Bits.words(batch.rows())];
      IntStream.range(0, batch.rows())
          .filter(row -> !page(ids.getLong(row)).isNull())
          .forEach(row -> Bits.set(hasPage, row));
      IntegerVector codes = map(ids, id -> id % PAGES.size(), buffers.buffer(0));
      List<Vector> columns =
          List.of(
              ids,
              map(ids, this::day, buffers.buffer(1)),
              map(ids, Visits::visitor, buffers.buffer(2)),
              new DictionaryVector(pages, codes.at(codes.address(), batch.rows(), hasPage)));
      return new Operator.Step.NeedsInput(Batch.of(batch.rows(), columns));
    };
  }

  private static IntegerVector map(
      IntegerVector ids, LongUnaryOperator function, VectorBuffer into) {
    long address = into.reserve(ids.length(), Long.BYTES);
    for (int row = 0; row < ids.length(); row++) {
      Memory.putLong(address + 8L * row, function.applyAsLong(ids.getLong(row)));
    }
    return IntegerVector.measured(address, Long.BYTES, ids.length(), null, Kernels.SIMD);
  }
}
