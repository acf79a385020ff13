package dev.sheaf.external.lake;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.parquet.ParquetFile;
import dev.sheaf.external.slice.Slice;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.external.storage.Storage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/// Reads the files that say which rows are deleted, once for each scan, and within its memory.
public final class DeleteFiles {
  private static final int BYTES_PER_VALUE = 64;

  private final Storage storage;
  private final Workspace statement;
  private final Map<String, Supplier<Map<String, RoaringBitmap>>> positions =
      new ConcurrentHashMap<>();
  private final Map<String, Supplier<Deletions.Keys>> keys = new ConcurrentHashMap<>();

  DeleteFiles(Storage storage, Workspace statement) {
    this.storage = storage;
    this.statement = statement;
  }

  /// By the location of their data file.
  ///
  /// @param columns that of the location, and that of the position
  public Map<String, RoaringBitmap> positions(String location, List<TableColumn> columns) {
    return positions
        .computeIfAbsent(
            location,
            _ ->
                Suppliers.memoize(
                    () -> {
                      Map<String, RoaringBitmap> byFile = new HashMap<>();
                      read(
                          location,
                          columns,
                          row ->
                              byFile
                                  .computeIfAbsent(
                                      ((Value.Bytes) row.getFirst()).text(),
                                      _ -> new RoaringBitmap())
                                  .add(Math.toIntExact(row.getLast().asLong())));
                      statement
                          .memory()
                          .reserve(
                              byFile.values().stream()
                                  .mapToLong(RoaringBitmap::getLongSizeInBytes)
                                  .sum());
                      return byFile;
                    }))
        .get();
  }

  public Deletions.Keys keys(String location, List<TableColumn> columns) {
    return keys.computeIfAbsent(
            location,
            _ ->
                Suppliers.memoize(
                    () -> {
                      Set<List<Value>> values = new HashSet<>();
                      read(
                          location,
                          columns,
                          row -> {
                            if (values.add(row)) {
                              statement
                                  .memory()
                                  .reserve(
                                      row.stream()
                                          .mapToLong(
                                              value ->
                                                  BYTES_PER_VALUE
                                                      + (value instanceof Value.Bytes bytes
                                                          ? bytes.value().length
                                                          : 0))
                                          .sum());
                            }
                          });
                      return new Deletions.Keys(columns, values);
                    }))
        .get();
  }

  /// With memory of its own, since the statement may end meanwhile.
  private void read(String location, List<TableColumn> columns, Consumer<List<Value>> rows) {
    List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
    try (MemoryScope memory = statement.memory().budget().newScope()) {
      Blob file = storage.get(location);
      for (Slice slice : new ParquetFile(file).slices(columns)) {
        if (!all.stream().allMatch(slice::has)) {
          throw new SheafException(
              ErrorCode.INVALID_INPUT, location + ": the file lacks a column by which it deletes");
        }
        try (MemoryScope own = memory.newChild();
            Slice.Reader reader = slice.newReader(new Workspace(own, statement.kernels()))) {
          reader.open(slice, all, file.fetch(slice.spans(all)));
          for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
            List<Vector> vectors = all.stream().map(batch::column).toList();
            IntStream.range(0, batch.rows())
                .forEach(
                    row -> rows.accept(vectors.stream().map(vector -> vector.get(row)).toList()));
          }
        }
      }
    }
  }
}
