package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.Source.Pull;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/// Runs an aggregation of boxed rows on three threads.
final class AggregationRig {
  private AggregationRig() {}

  /// An even seed makes it spill whenever it can.
  static List<List<Value>> run(
      List<List<List<Value>>> batches,
      List<DataType> types,
      List<Integer> keys,
      List<AggregateCall> calls,
      long seed) {
    List<List<Value>> output = Collections.synchronizedList(new ArrayList<>());
    try (MemoryBudget budget = new MemoryBudget(1 << 30);
        MemoryScope memory = budget.newScope();
        WorkerPool pool = new WorkerPool(3)) {
      if (seed % 2 == 0) {
        memory.spillAbove(1);
      }
      Workspace workspace = new Workspace(memory, seed % 3 == 0 ? Kernels.PLAIN : Kernels.SIMD);
      PipelineGraph graph = new PipelineGraph();
      Flow input = graph.from(new Batches(batches, types, workspace, seed), new Profile());
      Sink collector =
          () ->
              batch -> {
                List<Vector> columns =
                    IntStream.range(0, batch.columnCount()).mapToObj(batch::column).toList();
                IntStream.range(0, batch.rows())
                    .forEach(row -> output.add(columns.stream().map(c -> c.get(row)).toList()));
                return Sink.Push.NEEDS_INPUT;
              };
      Aggregation.add(input, keys, calls, types, workspace, new Profile())
          .into(collector, new Profile());
      pool.prepare(graph, 3).run();
    }
    return output;
  }

  /// Hands out the batches with each column flat, constant or coded, as chance has it.
  private static final class Batches implements Source {
    private final List<List<List<Value>>> batches;
    private final List<DataType> types;
    private final Workspace workspace;
    private final long seed;
    private final AtomicInteger next = new AtomicInteger();

    Batches(List<List<List<Value>>> batches, List<DataType> types, Workspace workspace, long seed) {
      this.batches = batches;
      this.types = types;
      this.workspace = workspace;
      this.seed = seed;
    }

    @Override
    public int parallelism() {
      return batches.size();
    }

    @Override
    public Reader open() {
      return () -> {
        int index = next.getAndIncrement();
        if (index >= batches.size()) {
          return Pull.FINISHED;
        }
        SplittableRandom random = new SplittableRandom(seed + index);
        List<Vector> columns = new ArrayList<>();
        for (DataType type : types) {
          int column = columns.size();
          List<Value> values = batches.get(index).stream().map(row -> row.get(column)).toList();
          columns.add(encode(values, type.physical(), random.nextBoolean()));
        }
        return new Pull.Rows(Batch.of(batches.get(index).size(), columns), index);
      };
    }

    private Vector encode(List<Value> values, PhysicalType type, boolean flat) {
      List<Value> entries = values.stream().filter(v -> !v.isNull()).distinct().sorted().toList();
      if (flat) {
        return VectorBuilder.of(type, values, workspace);
      }
      if (values.stream().distinct().count() == 1) {
        return workspace.newVectorBuffer().constant(values.getFirst(), type, values.size());
      }
      List<Value> codes =
          values.stream()
              .map(v -> v.isNull() ? v : Value.of(Collections.binarySearch(entries, v)))
              .toList();
      return new DictionaryVector(
          new Dictionary(VectorBuilder.of(type, entries, workspace), true),
          (IntegerVector) VectorBuilder.of(PhysicalType.INTEGER, codes, workspace));
    }
  }
}
