package dev.sheaf.exec.operator;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Signal;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.Task;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A recursive query: the seed's rows, then those that a step makes of the rows of the round
/// before, until a round gives none.
public final class Recursion {
  private final long maxDepth;
  private final Workspace workspace;
  private final Profile profile;
  private final RowStore result;
  private final @Nullable SeenRows seen;
  private final Workspace seenMemory;
  private RowStore previous;
  private RowStore next;
  private long depth = -1;
  private Workspace round;

  /// Builds the step's pipelines, anew each time.
  public interface Step {
    /// Adds one round to the graph. The workspace lasts as long as that does.
    Flow build(PipelineGraph graph, Workspace workspace);
  }

  /// @param distinct whether a row that has come out before is dropped
  /// @param maxDepth the most rounds, after the seed, that may give rows
  public Recursion(
      List<DataType> types, boolean distinct, long maxDepth, Workspace workspace, Profile profile) {
    this.maxDepth = maxDepth;
    this.workspace = workspace;
    this.profile = profile;
    Spill spill = new Spill(workspace, profile);
    this.result = new RowStore(types, spill);
    Spill rounds = new Spill(workspace, profile);
    this.previous = new RowStore(types, rounds);
    this.next = new RowStore(types, rounds);
    this.seenMemory = Spill.childOf(workspace);
    this.seen = distinct ? new SeenRows(types, seenMemory) : null;
    this.round = Spill.childOf(workspace);
  }

  /// Ends `seed`, and returns the rows of all rounds, earlier rounds first.
  public Flow add(Flow seed, Step step) {
    Pipeline seeded = seed.into(sink(round), profile);
    Task rounds = seed.graph().repeat(() -> nextGraph(step), seeded);
    return seed.graph().from(result.newSource(workspace), profile, rounds);
  }

  /// For a step: the rows of the round before.
  public Source previousRound(Workspace reader) {
    return previous.newSource(reader);
  }

  /// For a step that reads the round before in one place, streams those rows to its output, and
  /// treats each apart from the others. The source goes on from round to round, so the step's
  /// operators and join tables are made once, and a small round costs no more than a batch.
  public Source everyRound(Workspace reader) {
    return new Follower(reader);
  }

  private @Nullable PipelineGraph nextGraph(Step step) {
    round.memory().close();
    if (!advance()) {
      seenMemory.memory().close();
      profile.count("rounds", Math.max(0, depth));
      return null;
    }
    round = Spill.childOf(workspace);
    PipelineGraph graph = new PipelineGraph();
    step.build(graph, round).into(sink(round), profile);
    return graph;
  }

  /// Makes the latest rows the previous round's, and tells whether there are any.
  private boolean advance() {
    RowStore read = previous;
    read.clear();
    previous = next;
    next = read;
    if (previous.chunkCount() == 0) {
      return false;
    }
    if (++depth > maxDepth) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          ("The recursive query still gives rows after %d rounds; give it a condition that ends it,"
                  + " or raise recursive_cte_max_depth")
              .formatted(maxDepth));
    }
    return true;
  }

  private Sink sink(Workspace scratch) {
    return () -> {
      SeenRows.Sieve sieve = seen == null ? null : seen.new Sieve(scratch);
      return batch -> {
        Batch fresh = sieve == null ? batch : sieve.add(batch);
        if (fresh.rows() > 0) {
          result.append(fresh);
          next.append(fresh);
        }
        return Sink.Push.NEEDS_INPUT;
      };
    };
  }

  /// A reader is asked for a batch only when its last one has reached the sink. So a round is over
  /// when its chunks are all taken and no reader is busy.
  private final class Follower implements Source {
    private final Workspace buffers;
    private final Signal change = new Signal();
    private int nextChunk;
    private int busyReaders;
    private long morsel;
    private boolean ended;

    Follower(Workspace buffers) {
      this.buffers = buffers;
    }

    @Override
    public int parallelism() {
      return Integer.MAX_VALUE;
    }

    @Override
    public Reader open() {
      return new RoundReader();
    }

    private final class RoundReader implements Reader {
      private final Buffer buffer = buffers.newBuffer();
      private boolean busy;

      @Override
      public Pull next() {
        int chunk;
        long index;
        synchronized (Follower.this) {
          rest();
          if (!ended && nextChunk == previous.chunkCount()) {
            if (busyReaders > 0) {
              return new Pull.Blocked(change.next());
            }
            nextChunk = 0;
            ended = !advance();
            if (previous.chunkCount() != 1) {
              change.raise();
            }
          }
          if (ended) {
            return Pull.FINISHED;
          }
          busy = true;
          busyReaders++;
          chunk = nextChunk++;
          index = morsel++;
        }
        return new Pull.Rows(previous.read(chunk, buffer), index);
      }

      @Override
      public void close() {
        synchronized (Follower.this) {
          rest();
          change.raise();
        }
      }

      private void rest() {
        busyReaders -= busy ? 1 : 0;
        busy = false;
      }
    }
  }
}
