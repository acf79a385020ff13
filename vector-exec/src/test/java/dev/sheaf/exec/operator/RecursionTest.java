package dev.sheaf.exec.operator;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.pipeline.Execution;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Walks a random graph, whose nodes are a number and a text, either of which may be NULL.
@Timeout(120)
class RecursionTest {
  private static final List<DataType> TYPES = List.of(DataType.BIGINT, DataType.VARCHAR);
  private static final int NODES = 40_000;

  private final PipelineRig rig = new PipelineRig();

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void everyReachableRowComesOutOnceAndInTheOrderOfItsDistance(boolean streams, boolean spills) {
    if (spills) {
      rig.workspace.memory().spillAbove(1);
    }
    Profile profile = new Profile();
    List<List<Value>> seed = List.of(node(1), node(2), node(1));
    Map<List<Value>, Integer> distances = new HashMap<>();
    Deque<List<Value>> queue = new ArrayDeque<>(seed);
    seed.forEach(row -> distances.put(row, 0));
    while (!queue.isEmpty()) {
      List<Value> row = queue.remove();
      int distance = requireNonNull(distances.get(row)) + 1;
      successors(row).stream()
          .filter(next -> distances.putIfAbsent(next, distance) == null)
          .forEach(queue::add);
    }

    List<List<Value>> rows = rig.collect(walk(seed, streams, profile), PipelineRig.THREADS);

    assertThat(rows.size()).isEqualTo(distances.size()).isGreaterThan(NODES / 2);
    assertThat(Set.copyOf(rows).equals(distances.keySet())).isTrue();
    assertThat(rows.stream().map(distances::get).toList()).isSorted();
    assertThat(profile.counters())
        .containsEntry("rounds", (long) Collections.max(distances.values()));
    assertThat(profile.counters().containsKey(Spill.SPILLED_BYTES)).isEqualTo(spills);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEndlessRecursionCanBeCancelledAndItsRoundsDoNotPileUp(boolean streams) {
    CompletableFuture<Void> deep = new CompletableFuture<>();
    AtomicLong rounds = new AtomicLong();
    Recursion recursion =
        new Recursion(
            List.of(DataType.BIGINT), false, Long.MAX_VALUE, rig.workspace, new Profile());
    AtomicLong heldWhenDeep = new AtomicLong();
    Recursion.Step step =
        (graph, memory) -> {
          memory.newBuffer().reserve(1 << 20);
          return graph
              .from(previous(recursion, streams, memory), new Profile())
              .through(
                  () ->
                      batch -> {
                        if (rounds.incrementAndGet() == 3_000) {
                          heldWhenDeep.set(rig.workspace.memory().peakBytes());
                          deep.complete(null);
                        }
                        return new Operator.Step.NeedsInput(batch);
                      },
                  new Profile());
        };
    recursion.add(rig.series(1), step).into(PipelineRig.sinkOf(_ -> {}), new Profile());
    Execution execution = rig.prepare(PipelineRig.THREADS);
    CompletableFuture<Void> done = execution.start();
    deep.join();
    execution.cancel();

    assertThatThrownBy(done::join).cause().hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
    assertThat(heldWhenDeep.get()).isLessThan(2 << 20);
  }

  private Flow walk(List<List<Value>> seed, boolean streams, Profile profile) {
    Recursion recursion = new Recursion(TYPES, true, 1000, rig.workspace, profile);
    return recursion.add(
        rig.from(new ValuesSource(TYPES, seed, rig.workspace)),
        (graph, memory) ->
            graph
                .from(previous(recursion, streams, memory), new Profile())
                .through(() -> new Successors(memory), new Profile()));
  }

  private static Source previous(Recursion recursion, boolean streams, Workspace memory) {
    return streams ? recursion.everyRound(memory) : recursion.previousRound(memory);
  }

  private static List<Value> node(int id) {
    Value text = id % 5 == 0 ? Value.NULL : Value.of("a node's long name " + id / 2);
    return List.of(id % 1000 == 0 ? Value.NULL : Value.of(id / 3), text);
  }

  private static List<List<Value>> successors(List<Value> row) {
    return new Random(row.toString().hashCode())
        .ints(3, 0, NODES)
        .mapToObj(RecursionTest::node)
        .toList();
  }

  /// Gives each row's first successor, then each one's second, and then each one's third.
  private static final class Successors implements Operator.Instance {
    private final ColumnsBuilder output;
    private int turn;

    Successors(Workspace workspace) {
      this.output = new ColumnsBuilder(TYPES, workspace);
    }

    @Override
    public Operator.Step process(Batch input) {
      output.reset();
      for (int row = 0; row < input.rows(); row++) {
        output.append(
            successors(List.of(input.column(0).get(row), input.column(1).get(row))).get(turn));
      }
      turn = (turn + 1) % 3;
      return turn == 0
          ? new Operator.Step.NeedsInput(output.build())
          : new Operator.Step.MoreOutput(output.build());
    }
  }
}
