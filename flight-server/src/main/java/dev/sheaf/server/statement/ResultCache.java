package dev.sheaf.server.statement;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Sink.Push;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.Source.Pull;
import dev.sheaf.exec.spill.BatchEncoder;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Outlines;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.server.catalog.TableState;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/// The SQL cache. A result is found by its plan and by the versions of all that it read, so it is
/// never stale; and only by one who could make that plan, so it needs no rights of its own.
public final class ResultCache implements MemoryBudget.Reclaimer, AutoCloseable {
  /// It takes at most one part in so many of the budget and of the heap, and a result of it.
  private static final int PARTS = 16;

  /// About what a key takes, for each character of its text.
  private static final int BYTES_PER_CHARACTER = 8;

  private final MemoryBudget budget;
  private final long limit;
  private final SequencedMap<Key, Result> results = new LinkedHashMap<>(16, 0.75f, true);
  private long heldBytes;

  /// @param versions of each scan, its table's definition, and then its partitions' ids and
  ///   versions
  record Key(List<Plan> fragments, List<List<Long>> versions, ZoneId zone) {}

  @SuppressWarnings("ArrayRecordComponent") // Blocks are never compared.
  private record Block(byte[] bytes, int rows) {}

  private record Result(List<Block> blocks, long bytes) {}

  public ResultCache(MemoryBudget budget) {
    this.budget = budget;
    this.limit = Math.min(budget.limit(), Runtime.getRuntime().maxMemory()) / PARTS;
    budget.addReclaimer(this);
  }

  /// Empty unless the result follows from stored tables and lakes' snapshots alone.
  static Optional<Key> keyOf(QueryPlan query, PinnedSnapshot rows, ZoneId zone) {
    QueryPlan plan = query.alone();
    List<Plan> roots = Lists.transform(plan.fragments(), Fragment::root);
    List<Plan.ExternalScan> external =
        roots.stream()
            .flatMap(
                root ->
                    Streams.stream(
                        Iterables.filter(Plans.operators(root), Plan.ExternalScan.class)))
            .toList();
    if ((plan.scans().isEmpty() && external.isEmpty())
        || !external.stream()
            .allMatch(
                scan -> scan.table() instanceof SourceTable source && source.snapshot().isPresent())
        || roots.stream()
            .flatMap(Outlines::expressions)
            .anyMatch(each -> !each.isDeterministic() || each.readsClock())) {
      return Optional.empty();
    }
    return Optional.of(
        new Key(
            roots.stream().map(Outlines::of).toList(),
            plan.scans().stream().map(scan -> versionsOf(scan, rows.state(scan.table()))).toList(),
            zone));
  }

  Optional<Source> find(Key key, int columns, Workspace workspace) {
    Result result;
    synchronized (this) {
      result = results.get(key);
    }
    return Optional.ofNullable(result)
        .map(
            found ->
                new Source() {
                  @Override
                  public int parallelism() {
                    return 1;
                  }

                  @Override
                  public Reader open() {
                    Iterator<Block> blocks = found.blocks.iterator();
                    Buffer buffer = workspace.newBuffer();
                    return () ->
                        blocks.hasNext()
                            ? new Pull.Rows(decode(blocks.next(), columns, buffer), 0)
                            : Pull.FINISHED;
                  }
                });
  }

  /// Passes a query's rows on, and keeps a copy of them while they are few enough.
  final class Recorder implements Sink {
    private final Key key;
    private final Sink next;
    private final Workspace workspace;
    private final List<Block> blocks = new ArrayList<>();
    private long bytes;
    private boolean isWhole = true;

    Recorder(Key key, Sink next, Workspace workspace) {
      this.key = key;
      this.next = next;
      this.workspace = workspace;
      this.bytes = (long) BYTES_PER_CHARACTER * key.toString().length();
    }

    @Override
    public Writer open() {
      Writer writer = next.open();
      BatchEncoder encoder = new BatchEncoder(workspace);
      return new Writer() {
        @Override
        public Push push(Batch batch) {
          if (isWhole && batch.rows() > 0) {
            record(batch, encoder);
          }
          Push push = writer.push(batch);
          isWhole &= !(push instanceof Push.Finished);
          return push;
        }

        @Override
        public void finish() {
          writer.finish();
        }
      };
    }

    @Override
    public void finish() {
      if (isWhole) {
        put(key, new Result(blocks, bytes));
      }
      next.finish();
    }

    private void record(Batch batch, BatchEncoder encoder) {
      long size = encoder.encode(batch);
      bytes += size;
      isWhole = bytes <= limit / PARTS && hasRoom(() -> workspace.memory().reserve(size));
      if (isWhole) {
        blocks.add(new Block(Memory.toArray(encoder.address(), (int) size), batch.rows()));
      } else {
        blocks.clear();
      }
    }
  }

  /// Forgets the result that was used longest ago.
  @Override
  public synchronized boolean reclaim() {
    Map.Entry<Key, Result> oldest = results.pollFirstEntry();
    if (oldest != null) {
      heldBytes -= oldest.getValue().bytes;
      budget.unreserve(oldest.getValue().bytes);
    }
    return oldest != null;
  }

  @Override
  public synchronized void close() {
    budget.removeReclaimer(this);
    budget.unreserve(heldBytes);
    heldBytes = 0;
    results.clear();
  }

  private void put(Key key, Result result) {
    if (result.bytes > limit / PARTS || !hasRoom(() -> budget.reserve(result.bytes))) {
      return;
    }
    synchronized (this) {
      Result old = results.put(key, result);
      heldBytes += result.bytes;
      if (old != null) {
        heldBytes -= old.bytes;
        budget.unreserve(old.bytes);
      }
      while (heldBytes > limit) {
        var _ = reclaim();
      }
    }
  }

  /// A query gets its answer whether or not there is room for a copy.
  private static boolean hasRoom(Runnable reservation) {
    try {
      reservation.run();
      return true;
    } catch (SheafException _) {
      return false;
    }
  }

  private static List<Long> versionsOf(Plan.Scan scan, TableState table) {
    List<Long> versions = new ArrayList<>(List.of((long) table.epochs().definition()));
    for (Partition partition : scan.tablets().partitions()) {
      versions.add(partition.id());
      versions.add(table.partition(partition.id()).version());
    }
    return versions;
  }

  private static Batch decode(Block block, int columns, Buffer buffer) {
    long address = buffer.grow(block.bytes.length);
    Memory.copy(block.bytes, 0, address, block.bytes.length);
    return BatchEncoder.decode(address, block.rows, columns);
  }
}
