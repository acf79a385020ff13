package dev.sheaf.server.history;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.FileTables;
import dev.sheaf.external.file.Destination;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.scan.Tally;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Rights;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A node's loads: those under way, and the latest that have ended, with their bad rows. It is a
/// record for people, which no guarantee rests on, so it is not synced, and a torn line is passed
/// over.
public final class LoadHistory {
  private static final System.Logger LOG = System.getLogger(LoadHistory.class.getName());

  private static final int KEPT = 1000;
  private static final Duration LIFE = Duration.ofDays(3);
  private static final String REJECTED = ".rejected.jsonl";

  private final Path folder;
  private final InstantSource clock;
  private final MemoryBudget budget;
  private final SortedMap<Long, LoadRecord> open = new TreeMap<>();
  private final SequencedMap<Long, LoadRecord> ended = new LinkedHashMap<>();
  private boolean isRead;
  private int lines;
  private long lastId;

  public LoadHistory(Path folder, InstantSource clock, MemoryBudget budget) {
    this.folder = folder;
    this.clock = clock;
    this.budget = budget;
  }

  /// Ids rise with the clock, so that none is used again after a restart.
  public synchronized LoadRecord begin(
      long userId, String label, String database, String table, LoadRecord.Kind kind) {
    read();
    lastId = Math.max(lastId + 1, 1000 * clock.millis());
    LoadRecord record =
        new LoadRecord(
            lastId,
            userId,
            label,
            database,
            table,
            kind,
            LoadRecord.State.LOADING,
            Tally.Counts.NONE,
            0,
            clock.millis(),
            0,
            "");
    update(record);
    return record;
  }

  public synchronized void update(LoadRecord record) {
    open.put(record.id(), record);
    lastId = Math.max(lastId, record.id());
  }

  /// Ends a load.
  ///
  /// @param error null if it has committed
  public synchronized LoadRecord end(LoadRecord record, @Nullable String error) {
    read();
    LoadRecord last = record.endedAt(clock.millis(), error);
    open.remove(last.id());
    ended.put(last.id(), last);
    try {
      forgetOld();
      if (++lines > 2 * KEPT) {
        Files.write(file(), ended.values().stream().map(Json::write).toList());
        lines = ended.size();
      } else {
        Files.write(
            file(),
            ("\n" + Json.write(last)).getBytes(StandardCharsets.UTF_8),
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "The history of loads cannot be written", e);
    }
    return last;
  }

  /// In the order in which they began.
  public synchronized List<LoadRecord> all() {
    read();
    return Stream.concat(ended.values().stream(), open.values().stream())
        .sorted(Comparator.comparingLong(LoadRecord::id))
        .toList();
  }

  /// Of those that the user oversees, the latest in the database with this label or this id.
  public Optional<LoadRecord> find(Rights rights, @Nullable String database, String labelOrId) {
    return all().reversed().stream()
        .filter(load -> rights.oversees(load.userId()))
        .filter(
            load ->
                (database == null || Names.same(load.database(), database))
                    && (load.label().equals(labelOrId)
                        || Long.toString(load.id()).equals(labelOrId)))
        .findFirst();
  }

  /// Starts a load's list of bad rows afresh.
  public RejectedRows newRejectedRows(LoadRecord load) {
    return new RejectedRows(() -> rejectedFile(load.id()));
  }

  /// For a query over files, which is listed only if it meets bad rows.
  public Tally tallyOfQuery(long userId, String path, Workspace workspace) {
    AtomicReference<@Nullable LoadRecord> listed = new AtomicReference<>();
    RejectedRows rows =
        new RejectedRows(
            () -> {
              LoadRecord record = begin(userId, "", "", path, LoadRecord.Kind.FILES);
              listed.set(record);
              return rejectedFile(record.id());
            });
    Tally tally = new Tally(rows);
    workspace
        .memory()
        .onClose(
            () -> {
              LoadRecord record = listed.get();
              try (rows) {
                if (record != null) {
                  var _ = end(record.with(record.state(), tally.counts(), 0), tally.failure());
                }
              }
            });
    return tally;
  }

  /// The file of a load's bad rows, if it had any.
  public Optional<Path> rejectedFile(LoadRecord load) {
    return Optional.of(rejectedFile(load.id())).filter(Files::exists);
  }

  public Optional<ExternalTable> rejectedRows(LoadRecord load) {
    return rejectedFile(load)
        .map(
            file -> {
              List<String> names = Lists.transform(RejectedRows.FIELDS, Field::name);
              try (MemoryScope memory = budget.newScope()) {
                ReadRequest request =
                    new ReadRequest(
                        List.of(InputFile.of("rejected rows", file)),
                        ReadOptions.of(Map.of("format", "json")),
                        new Destination(RejectedRows.FIELDS, names, true, true),
                        true,
                        new Workspace(memory, Kernels.BEST),
                        Crew.ALONE,
                        () -> {});
                return FileTables.open(request, _ -> new Tally(_ -> {}));
              }
            });
  }

  public static List<Field> rejectedFields() {
    return RejectedRows.FIELDS;
  }

  private Path rejectedFile(long id) {
    return folder.resolve(id + REJECTED);
  }

  private Path file() {
    return folder.resolve("history.jsonl");
  }

  private void forgetOld() throws IOException {
    while (!ended.isEmpty()
        && (ended.size() > KEPT
            || ended.firstEntry().getValue().endMillis() < clock.millis() - LIFE.toMillis())) {
      Files.deleteIfExists(rejectedFile(ended.pollFirstEntry().getKey()));
    }
  }

  /// Not at the start, which most often has no use for it.
  private void read() {
    if (isRead) {
      return;
    }
    isRead = true;
    try {
      Files.createDirectories(folder);
      if (Files.exists(file())) {
        for (LoadRecord record :
            Json.soundLines(Files.readAllBytes(file()), LoadRecord.class).toList()) {
          lines++;
          ended.put(record.id(), record);
        }
      }
      lastId = ended.keySet().stream().reduce(lastId, Math::max);
      forgetOld();
      removeOrphans();
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "The history of loads cannot be read", e);
    }
  }

  /// A crash leaves the bad rows of loads that never ended.
  private void removeOrphans() throws IOException {
    Set<Path> known =
        Sets.union(ended.keySet(), open.keySet()).stream()
            .map(this::rejectedFile)
            .collect(Collectors.toSet());
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + REJECTED)) {
      for (Path file : files) {
        if (!known.contains(file)) {
          Files.delete(file);
        }
      }
    }
  }
}
