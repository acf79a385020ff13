package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Numbered states of one aggregate, for code that finds its own groups, as a window does. Used by
/// one thread at a time.
///
/// It heeds the call's FILTER and ORDER BY, but not DISTINCT. Reading a state, or merging it into
/// another, leaves it as good as it was.
public final class AggregateStates {
  private final AggregateFunction function;
  private final Accumulators accumulators;
  private final Accumulators.Feed feed;
  private final Blobs blobs;
  private final Buffer memory;
  private final Buffer targets;
  private final Buffer sources;
  private States states;

  /// Starts with no states.
  ///
  /// @param inputTypes those of the batches that will be added
  public AggregateStates(AggregateCall call, List<DataType> inputTypes, Workspace workspace) {
    this.function = call.function();
    this.accumulators = new Accumulators(List.of(call), inputTypes, workspace);
    this.feed = Accumulators.Feed.of(0, call);
    this.blobs = new Blobs(workspace.memory());
    this.memory = workspace.newBuffer();
    this.targets = workspace.newBuffer();
    this.sources = workspace.newBuffer();
    this.states = new States(0, 0, 0, blobs);
  }

  /// Whether a state stays small however many rows it has seen, in whatever order. Merging any
  /// other costs as much as it holds.
  public boolean isCompact() {
    return switch (function) {
      case MIN, MAX, ANY_VALUE, MIN_BY, MAX_BY -> true;
      default -> !accumulators.grows();
    };
  }

  /// The memory that each state takes before it grows.
  public int bytesPerState() {
    return Long.BYTES * accumulators.words();
  }

  /// Forgets all states, and makes `count` that have seen no rows.
  public void reset(int count) {
    blobs.reset();
    long address = memory.reserveZeroed((long) count * bytesPerState());
    states = new States(address, bytesPerState(), Long.BYTES, blobs);
  }

  /// Adds each of up to [Batch#MAX_ROWS] rows to the state that `numbers` has in its place.
  public void add(int[] numbers, Batch rows) {
    accumulators.add(states, list(numbers, rows.rows(), targets), rows, feed);
  }

  /// Adds up to [Batch#MAX_ROWS] rows to one state.
  public void add(int number, Batch rows) {
    accumulators.add(states, Groups.consecutive(targets, number, 1), rows, feed);
  }

  /// For each `i` in turn, adds what `sourceNumbers[i]` of `from` has seen to `numbers[i]`, as
  /// later rows. `from` may be this object, or another thread's that is not changing, and the lists
  /// may be of any length. A state is never merged into itself.
  public void merge(int[] numbers, AggregateStates from, int[] sourceNumbers, int count) {
    accumulators.merge(
        states, list(numbers, count, targets), from.states, list(sourceNumbers, count, sources));
  }

  /// The results of the first `count` of `numbers`. Long strings may point into the states.
  public Vector results(int[] numbers, int count, VectorBuffer into) {
    return accumulators.results(0, states, list(numbers, count, targets), into);
  }

  public void release() {
    blobs.release();
    memory.release();
  }

  private static Groups list(int[] numbers, int count, Buffer buffer) {
    Groups groups = Groups.reserve(buffer, count);
    for (int i = 0; i < count; i++) {
      groups.set(i, numbers[i]);
    }
    return groups;
  }
}
