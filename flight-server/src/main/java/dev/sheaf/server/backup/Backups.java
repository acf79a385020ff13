package dev.sheaf.server.backup;

import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.Buckets;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.planner.catalog.Address;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.server.catalog.BackupImage;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Database;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.upkeep.Rewriter;
import dev.sheaf.server.write.Committer;
import dev.sheaf.store.segment.SegmentStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/// Makes, lists and restores backups.
public final class Backups {
  private final Function<String, Path> places;
  private final Buckets buckets;
  private final SegmentStore store;
  private final Committer committer;
  private final Rewriter rewriter;
  private final MemoryBudget budget;

  /// @param places gives the path of a folder that SQL names, if that is allowed
  public Backups(
      Function<String, Path> places,
      Buckets buckets,
      SegmentStore store,
      Committer committer,
      Rewriter rewriter,
      MemoryBudget budget) {
    this.places = places;
    this.buckets = buckets;
    this.store = store;
    this.committer = committer;
    this.rewriter = rewriter;
    this.budget = budget;
  }

  /// Backs up a database or a table, and returns the number of its rows.
  ///
  /// @param catalog one that stays pinned meanwhile, which keeps its files on every node
  public long save(Catalog catalog, Securable source, Address folder, Runnable checkpoint) {
    Database database = catalog.database(source.database()).orElseThrow();
    BackupImage image =
        only(
            source,
            new BackupImage(
                catalog.time(),
                database.name(),
                true,
                catalog.tablesOf(database).toList(),
                List.copyOf(database.views().values())));
    try (BackupPlace backups = open(folder)) {
      backups.add(image, store, checkpoint);
    }
    return image.rows();
  }

  public SortedMap<Long, BackupImage> list(Address folder) {
    try (BackupPlace backups = open(folder)) {
      return new TreeMap<>(Maps.toMap(backups.numbers(), backups::read));
    }
  }

  /// Brings back all of the tables and views or none, and returns the number of their rows.
  public long restore(
      BoundStatement.Restore restore, long userId, Workspace workspace, Runnable checkpoint) {
    Securable target = restore.target();
    try (BackupPlace backups = open(restore.folder());
        Closer open = Closer.create()) {
      BackupImage image = find(backups, restore);
      if (committer.catalog().database(target.database()).isEmpty()) {
        committer.commit(Entry.By.of(userId, new Entry.CreateDatabase(target.database())));
      }
      List<TableRestore> tables = new ArrayList<>();
      // All names are checked before any file is copied.
      for (TableState table : image.tables()) {
        tables.add(open.register(new TableRestore(table, target, userId, committer)));
      }
      List<Entry> entries = new ArrayList<>();
      for (TableRestore table : tables) {
        entries.add(table.fill(backups, store, rewriter, workspace, checkpoint));
      }
      for (View view : image.views()) {
        entries.add(new Entry.PutView(view.movedTo(target.database(), userId), true, false));
      }
      checkpoint.run();
      committer.commit(new Entry.Together(entries));
      return image.rows();
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }

  private BackupPlace open(Address folder) {
    if (Storage.isInS3(folder.path())) {
      return new BackupBucket(
          folder.path(), buckets.connect(folder.properties()), buckets.staging(), budget);
    }
    if (!folder.properties().isEmpty()) {
      throw new SheafException(ErrorCode.INVALID_STATEMENT, "Only a folder in S3 takes properties");
    }
    return new BackupFolder(folder.path(), places, budget);
  }

  private static BackupImage find(BackupPlace backups, BoundStatement.Restore restore) {
    Securable source = restore.source();
    return backups.numbers().reversed().stream()
        .filter(number -> restore.backup() == 0 || restore.backup() == number)
        .map(number -> only(source, backups.read(number)))
        .filter(image -> Names.same(image.database(), source.database()))
        .filter(image -> source.relation().isEmpty() ? image.isWhole() : !image.tables().isEmpty())
        .findFirst()
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.NOT_FOUND,
                    "%s has no such backup of %s; SHOW BACKUPS FROM lists those that it has"
                        .formatted(restore.folder(), source)));
  }

  private static BackupImage only(Securable source, BackupImage image) {
    return source.relation().isEmpty()
        ? image
        : new BackupImage(
            image.time(),
            image.database(),
            false,
            image.tables().stream()
                .filter(table -> Names.same(table.definition().name(), source.relation()))
                .toList(),
            List.of());
  }
}
