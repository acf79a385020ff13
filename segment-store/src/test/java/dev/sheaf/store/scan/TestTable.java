package dev.sheaf.store.scan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.Source.Pull;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.ColumnSource;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentOptions;
import dev.sheaf.store.segment.SegmentStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Rows in segment files, and the same rows in a list to check scans against.
final class TestTable implements AutoCloseable {
  final MemoryBudget budget;
  final SegmentStore store;
  final TabletSchema schema;
  final List<SegmentInfo> segments = new ArrayList<>();
  final List<List<Value>> rows = new ArrayList<>();
  private final Path folder;

  record Result(List<List<Value>> rows, Map<String, Long> counters) {
    long removedBy(PruningStep step) {
      return counters.get(step.counterName());
    }
  }

  /// A column's id is its position.
  TestTable(TabletSchema schema, int maxPageRows, long budgetBytes) throws IOException {
    this.folder = Files.createTempDirectory("segments");
    this.budget = new MemoryBudget(budgetBytes);
    this.store = new SegmentStore(folder, budget, new SegmentOptions(maxPageRows));
    this.schema = schema;
  }

  void addSegment(List<List<Value>> columns) {
    Comparator<List<Value>> order = (_, _) -> 0;
    for (int id : schema.sortKey()) {
      order = order.thenComparing(row -> row.get(id));
    }
    List<List<Value>> sorted =
        IntStream.range(0, columns.getFirst().size())
            .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
            .sorted(order)
            .toList();
    try (MemoryScope memory = budget.newScope()) {
      Workspace workspace = new Workspace(memory, Kernels.SIMD);
      List<Vector> vectors = new ArrayList<>();
      for (StoredColumn column : schema.columns()) {
        List<Value> values = sorted.stream().map(row -> row.get(column.id())).toList();
        vectors.add(VectorBuilder.of(column.type().physical(), values, workspace));
      }
      SegmentId id = new SegmentId(1, segments.size());
      segments.add(
          store
              .write(
                  id,
                  schema,
                  ColumnSource.of(Batch.of(sorted.size(), vectors)),
                  Crew.ALONE,
                  workspace)
              .info());
    }
    rows.addAll(sorted);
  }

  ColumnFilter filter(int id, Domain domain) {
    return new ColumnFilter(id, schema.columns().get(id).type(), domain);
  }

  List<List<Value>> expected(List<ColumnFilter> filters) {
    return rows.stream()
        .filter(row -> filters.stream().allMatch(f -> f.domain().contains(row.get(f.columnId()))))
        .toList();
  }

  List<ScanOutput> allColumns() {
    return schema.columns().stream().map(c -> ScanOutput.values(c.id(), c.type())).toList();
  }

  Result scan(ColumnFilter... filters) {
    return scan(
        new ScanRequest(
            allColumns(), List.of(filters), List.of(), EnumSet.allOf(PruningStep.class)),
        Kernels.SIMD);
  }

  Result scan(ScanRequest request, Kernels kernels) {
    Profile profile = new Profile();
    List<List<Value>> found = new ArrayList<>();
    try (MemoryScope memory = budget.newScope()) {
      Workspace workspace = new Workspace(memory, kernels);
      Source.Reader reader =
          new TableScan(
                  store,
                  schema,
                  Lists.transform(segments, each -> PartRange.of(new Part.Stored(each), 0)),
                  request,
                  workspace,
                  profile)
              .open();
      try {
        for (Pull pull = reader.next(); !(pull instanceof Pull.Finished); pull = reader.next()) {
          if (pull instanceof Pull.Rows(Batch batch, long _)) {
            List<Vector> columns =
                IntStream.range(0, batch.columnCount()).mapToObj(batch::column).toList();
            IntStream.range(0, batch.rows())
                .forEach(row -> found.add(columns.stream().map(c -> c.get(row)).toList()));
          }
        }
      } finally {
        reader.close();
      }
    }
    return new Result(found, profile.counters());
  }

  @Override
  public void close() throws IOException {
    store.close();
    assertThat(budget.used()).as("memory still held").isZero();
    budget.close();
    MoreFiles.deleteRecursively(folder);
  }
}
