package dev.sheaf.server.upkeep;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.SnapshotFormat;
import dev.sheaf.server.catalog.TableHistory;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.Registration;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.scan.TableScan;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.ColumnSource;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/// Keeps the closed eras of tables' histories in files, and makes past states from them. An era's
/// file is a segment whose rows are its bytes, a piece each.
public final class Archive {
  private static final int PIECE_BYTES = 1 << 20;
  private static final int CACHED_STATES = 8;
  private static final StoredColumn PIECES = StoredColumn.plain(0, DataType.VARBINARY);
  private static final TabletSchema SCHEMA =
      new TabletSchema(List.of(PIECES), List.of(), dev.sheaf.store.schema.Compression.LZ4);

  private final Committer committer;
  private final SegmentStore store;
  private final MemoryBudget budget;

  /// A statement asks for its past several times, as it is planned and as it runs.
  private final Cache<Moment, TableState> states =
      CacheBuilder.newBuilder()
          .maximumSize(CACHED_STATES)
          .expireAfterAccess(Duration.ofMinutes(1))
          .build();

  private record Moment(long tableId, Instant time) {}

  public Archive(Committer committer, SegmentStore store, MemoryBudget budget) {
    this.committer = committer;
    this.store = store;
    this.budget = budget;
  }

  /// The rows that a statement's table stands for, which may be those of its past.
  public TableState stateOf(Catalog catalog, Table table) {
    Instant asOf = table.asOf();
    return asOf == null
        ? Committer.present(catalog, table.id())
        : stateAt(catalog, table.id(), asOf);
  }

  /// The table as it was at a time.
  ///
  /// @throws SheafException if its history does not reach that far
  public TableState stateAt(Catalog catalog, long tableId, Instant time) {
    TableState present = Committer.present(catalog, tableId);
    TableHistory history = catalog.histories().get(tableId);
    if (history == null) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "Table %s keeps no history; give it the property history_retention"
              .formatted(present.table().qualifiedName()));
    }
    TableHistory.Era era =
        history
            .eraAt(time)
            .orElseThrow(() -> tooEarly(present.table(), history.eras().getFirst().start()));
    if (!time.isBefore(history.lastChange())) {
      return present;
    }
    Moment moment = new Moment(tableId, time);
    TableState state = states.getIfPresent(moment);
    if (state == null) {
      state = stepsOf(era).stateAt(time);
      states.put(moment, state);
    }
    return state;
  }

  public static SheafException tooEarly(Table table, Instant earliest) {
    return new SheafException(
        ErrorCode.INVALID_VALUE,
        "The history of table %s goes back only to %s".formatted(table.qualifiedName(), earliest));
  }

  void archive(long tableId, TableHistory.Era era) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (MemoryScope memory = budget.newScope();
        Registration write = new Registration(committer, tableId)) {
      SnapshotFormat.writeEra(stepsOf(era), bytes);
      byte[] all = bytes.toByteArray();
      List<Value> pieces = new ArrayList<>();
      for (int from = 0; from < all.length; from += PIECE_BYTES) {
        pieces.add(
            Value.of(Arrays.copyOfRange(all, from, Math.min(all.length, from + PIECE_BYTES))));
      }
      Workspace workspace = new Workspace(memory, Kernels.BEST);
      Batch rows =
          Batch.of(pieces.size(), List.of(VectorBuilder.of(PhysicalType.BYTES, pieces, workspace)));
      SegmentInfo file =
          store
              .write(write.nextSegmentId(), SCHEMA, ColumnSource.of(rows), Crew.ALONE, workspace)
              .info();
      store.syncFolder();
      committer.replicate(
          Committer.present(committer.catalog(), tableId),
          Map.of(file, new TabletId(tableId, 0)),
          () -> {});
      committer.commit(new Entry.ArchiveEra(write.id(), tableId, era.start(), file));
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }

  private TableHistory.Steps stepsOf(TableHistory.Era era) {
    return switch (era.contents()) {
      case TableHistory.Steps steps -> steps;
      case TableHistory.Archived(SegmentInfo file) -> read(file);
    };
  }

  private TableHistory.Steps read(SegmentInfo file) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (MemoryScope memory = budget.newScope()) {
      List<PartRange> whole = List.of(PartRange.of(new Part.Stored(file), 0));
      TableScan.withRowIds(store, SCHEMA, whole, new Workspace(memory, Kernels.BEST))
          .forEachBatch(
              batch -> {
                for (int row = 0; row < batch.rows(); row++) {
                  bytes.writeBytes(batch.column(0).get(row).asBytes());
                }
              });
      return SnapshotFormat.readEra(new ByteArrayInputStream(bytes.toByteArray()));
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }
}
