package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;

/// A parallel source of given rows, in batches of random sizes and encodings, that reuses its
/// memory as real sources do. Some of its morsels have no rows.
public final class RowsSource implements Source {
  private final List<DataType> types;
  private final List<List<List<Value>>> morsels = new ArrayList<>();
  private final Workspace workspace;
  private final AtomicInteger nextMorsel = new AtomicInteger();

  public RowsSource(
      List<DataType> types, List<List<Value>> rows, Random random, Workspace workspace) {
    this.types = types;
    this.workspace = workspace;
    int longest = Math.clamp(rows.size() / (1 + random.nextInt(20)), 1, Batch.MAX_ROWS);
    for (int from = 0, to; from < rows.size(); from = to) {
      to = Math.min(rows.size(), from + (random.nextInt(8) == 0 ? 0 : 1 + random.nextInt(longest)));
      morsels.add(rows.subList(from, to));
    }
  }

  @Override
  public int parallelism() {
    return morsels.size();
  }

  @Override
  public Reader open() {
    List<VectorBuilder> builders =
        types.stream().map(type -> new VectorBuilder(type.physical(), workspace)).toList();
    List<VectorBuilder> codes =
        types.stream().map(_ -> new VectorBuilder(PhysicalType.INTEGER, workspace)).toList();
    return () -> {
      int morsel = nextMorsel.getAndIncrement();
      if (morsel >= morsels.size()) {
        return Pull.FINISHED;
      }
      List<List<Value>> rows = morsels.get(morsel);
      if (rows.isEmpty()) {
        return new Pull.Progress(morsel);
      }
      List<Vector> columns = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        int column = i;
        List<Value> values = rows.stream().map(row -> row.get(column)).toList();
        columns.add(encode(values, (morsel + i) % 3, builders.get(i), codes.get(i)));
      }
      return new Pull.Rows(Batch.of(rows.size(), columns), morsel);
    };
  }

  /// @param form 0 for flat, 1 for a dictionary, 2 for a sorted one
  private static Vector encode(
      List<Value> values, int form, VectorBuilder builder, VectorBuilder codes) {
    if (form != 0 && values.stream().allMatch(values.getFirst()::equals)) {
      return new ConstantVector(fill(builder, values.subList(0, 1)), values.size());
    }
    List<Value> entries = values.stream().filter(value -> !value.isNull()).distinct().toList();
    if (form == 0) {
      return fill(builder, values);
    }
    boolean sorted = form == 2 && new TreeSet<>(entries).size() == entries.size();
    Map<Value, Value> codeOf = new HashMap<>(Map.of(Value.NULL, Value.NULL));
    List<Value> ordered = sorted ? entries.stream().sorted().toList() : entries;
    ordered.forEach(entry -> codeOf.put(entry, Value.of(codeOf.size() - 1)));
    return new DictionaryVector(
        new Dictionary(fill(builder, ordered), sorted),
        (IntegerVector) fill(codes, values.stream().map(codeOf::get).toList()));
  }

  private static FlatVector fill(VectorBuilder builder, List<Value> values) {
    builder.reset();
    values.forEach(builder::append);
    return builder.build();
  }
}
