package dev.sheaf.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.server.catalog.BackupImage;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.Sql;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.scan.TableScan;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentOptions;
import dev.sheaf.store.segment.SegmentStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/// Reads bytes in the place of a segment's file. A read must fail as corrupt, or give the very rows
/// that were written.
final class SegmentTarget implements FuzzTarget {
  private final MemoryBudget budget = new MemoryBudget(64 << 20);
  private final SegmentStore store;
  private final List<Original> originals = new ArrayList<>();

  private record Original(
      TabletSchema schema, SegmentInfo segment, byte[] file, List<Value> values) {}

  SegmentTarget(Path folder) throws IOException {
    Path data = folder.resolve("node");
    try (Node node = Node.start(Sql.config(data).withFilesFolder(folder))) {
      new Sql(node)
          .update(
              """
              CREATE TABLE numbers AS SELECT g AS rising, g DIV 50 AS runs, g * g * 7919 % 1000003 AS spread, 7 AS constant,
                nullif(g % 3, 0) / 8 AS fraction, sqrt(g) AS root, CAST(g AS DECIMAL(30, 4)) AS wide FROM generate_series(1, 200) s (g);
              CREATE TABLE texts (k INT NOT NULL, few STRING, many STRING, list ARRAY<INT>, INDEX by_few (few))
                PRIMARY KEY (k) DISTRIBUTED BY HASH (k) BUCKETS 1 ORDER BY (few) PROPERTIES ('bloom_filter_columns' = 'many', 'compression' = 'zstd');
              INSERT INTO texts SELECT g, concat('kind ', g % 4), concat('https://example.org/', g * g), [g, NULL] FROM generate_series(1, 200) s (g);
              ALTER TABLE numbers COMPACT; ALTER TABLE texts COMPACT; BACKUP DATABASE main TO 'kept'
              """);
    }
    this.store = new SegmentStore(data.resolve("segments"), budget, SegmentOptions.DEFAULT);
    for (TableState table :
        BackupImage.of(Files.readAllBytes(folder.resolve("kept/1.backup")), "The backup")
            .tables()) {
      for (SegmentInfo segment : table.segments().toList()) {
        originals.add(
            new Original(
                table.schema(),
                segment,
                Files.readAllBytes(store.pathOf(segment.id())),
                read(table.schema(), segment)));
      }
    }
  }

  @Override
  public List<byte[]> seeds() {
    return originals.stream().map(Original::file).toList();
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    Original original =
        Collections.min(
            originals, Comparator.comparingInt(each -> Math.abs(each.file.length - input.length)));
    Files.write(store.pathOf(original.segment.id()), input);
    store.dropCaches();
    try {
      assertThat(read(original.schema, original.segment)).isEqualTo(original.values);
      store.verify(original.segment);
      return true;
    } catch (SheafException e) {
      assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.CORRUPT_DATA);
      return false;
    }
  }

  @Override
  public void close() {
    store.close();
    budget.close();
  }

  private List<Value> read(TabletSchema schema, SegmentInfo segment) {
    List<Value> values = new ArrayList<>();
    try (MemoryScope memory = budget.newScope()) {
      TableScan.withRowIds(
              store,
              schema,
              List.of(PartRange.of(new Part.Stored(segment), 0)),
              new Workspace(memory, Kernels.BEST))
          .forEachBatch(
              batch -> {
                for (int column = 0; column < batch.columnCount(); column++) {
                  Vector vector = batch.column(column);
                  IntStream.range(0, batch.rows()).mapToObj(vector::get).forEach(values::add);
                }
              });
    }
    return values;
  }
}
