package dev.sheaf.planner.syntax;

import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.Address;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Password;
import dev.sheaf.planner.catalog.Privilege;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A statement as it was written. A qualified name is the list of its parts, and one that was left
/// out is empty.
public sealed interface Statement {
  record Select(Query query) implements Statement {}

  /// `with` is what stands before the word INSERT, and `label` is empty if there is none.
  record Insert(
      Query.With with,
      List<Name> table,
      List<Name> partitions,
      InsertMode mode,
      String label,
      List<Name> columns,
      Query query)
      implements Statement {}

  /// INSERT INTO FILES, whose path is among its `options`.
  record Export(Map<String, String> options, Query query) implements Statement {}

  enum InsertMode {
    ADD,
    OVERWRITE,
    /// Overwrites only the partitions that get rows.
    OVERWRITE_WRITTEN
  }

  /// UPDATE, DELETE or MERGE, whose `condition` is the WHERE or the ON.
  record Change(
      Query.With with,
      Query.TableName table,
      @Nullable Name alias,
      Query.@Nullable Relation source,
      @Nullable Term condition,
      List<RowChange> changes,
      boolean isMerge)
      implements Statement {
    public boolean deletesAll() {
      return source == null
          && condition == null
          && changes.getFirst().action() == RowChange.Action.DELETE;
    }
  }

  record Truncate(List<Name> table, List<Name> partitions) implements Statement {}

  record Explain(Statement statement, boolean analyze, Location location) implements Statement {}

  record CreateDatabase(
      List<Name> name, boolean ifNotExists, List<TableClauses.Property> properties)
      implements Statement {}

  record DropDatabase(List<Name> name, boolean ifExists, boolean force) implements Statement {}

  record Use(List<Name> database) implements Statement {}

  record CreateCatalog(
      Name name, boolean ifNotExists, String comment, Map<String, String> properties)
      implements Statement {}

  record DropCatalog(Name name, boolean ifExists) implements Statement {}

  record SetCatalog(Name name) implements Statement {}

  /// Of a catalog, or of one of its tables.
  record RefreshExternal(Level level, List<Name> name) implements Statement {}

  record CreateTable(
      List<Name> name, boolean ifNotExists, TableClauses clauses, @Nullable Query query)
      implements Statement {}

  record CreateTableLike(List<Name> name, boolean ifNotExists, List<Name> model)
      implements Statement {}

  record DropTable(List<Name> name, boolean ifExists, boolean force) implements Statement {}

  record Decommission(List<String> nodes, boolean isCancelled) implements Statement {}

  record CreateUser(String name, Password password, List<String> roles, boolean ifNotExists)
      implements Statement {}

  /// An empty `user` is the session's own.
  record SetPassword(String user, Password password) implements Statement {}

  /// One that names no database or table. `isLenient` stands for IF EXISTS or IF NOT EXISTS.
  record Administer(AccessChange change, boolean isLenient) implements Statement {}

  /// What a name is the name of.
  enum Level {
    CATALOG,
    DATABASE,
    RELATION
  }

  /// GRANT, or unless it `adds`, REVOKE.
  record Grant(
      String account,
      List<Privilege> privileges,
      Level level,
      List<Name> name,
      List<Name> columns,
      boolean adds)
      implements Statement {}

  record SetQuota(List<Name> database, boolean ofReplicas, long most) implements Statement {}

  record Kill(long id) implements Statement {}

  record Backup(Level level, List<Name> name, Address folder) implements Statement {}

  /// `backup` is its number in the folder, or 0 for the latest.
  record Restore(Level level, List<Name> name, List<Name> newName, Address folder, long backup)
      implements Statement {}

  record RecoverDatabase(List<Name> name) implements Statement {}

  record RecoverTable(List<Name> name) implements Statement {}

  record RecoverPartition(List<Name> table, Name partition) implements Statement {}

  /// `sql` is the text of the query.
  record CreateView(
      List<Name> name,
      IfPresent ifPresent,
      List<ViewColumn> columns,
      String comment,
      String sql,
      Query query)
      implements Statement {}

  record ViewColumn(Name name, String comment) {}

  /// What becomes of a view that already has the name.
  enum IfPresent {
    FAIL,
    KEEP,
    REPLACE,
    /// Replaces it, and fails if there is none.
    ALTER
  }

  record DropView(List<Name> name, boolean ifExists) implements Statement {}

  record CreateMaterializedView(CreateView view, Refreshing refreshing, TableClauses clauses)
      implements Statement {}

  /// `every` is zero unless it is on a schedule.
  record Refreshing(Materialization.Refresh refresh, Duration every) {}

  record AlterMaterializedView(List<Name> name, Refreshing refreshing) implements Statement {}

  /// `table`, if it is named, is the one whose writes the view must follow.
  record DropMaterializedView(List<Name> name, boolean ifExists, List<Name> table)
      implements Statement {}

  /// With `force`, even what is fresh is worked out again.
  record RefreshView(List<Name> name, boolean force) implements Statement {}

  record Analyze(List<Name> table, List<Name> columns) implements Statement {}

  record AlterTable(List<Name> table, List<Alteration> alterations) implements Statement {}

  record Assign(List<Assignment> assignments) implements Statement {}

  /// One part of a SET, whose `value` is null for DEFAULT.
  record Assignment(Name name, @Nullable String value) {}

  /// A `pattern` keeps the rows whose first column is LIKE it.
  record Show(Listing listing, List<Name> name, boolean full, @Nullable String pattern)
      implements Statement {}

  enum Listing {
    CATALOGS,
    CREATE_CATALOG,
    DATABASES,
    TABLES,
    COLUMNS,
    CREATE_TABLE,
    CREATE_VIEW,
    FUNCTIONS,
    VARIABLES
  }

  /// A SHOW that takes WHERE, ORDER BY and LIMIT.
  ///
  /// @param argument a tablet's id, an account's name, a path, or a pattern of names
  /// @param query selects from the rows, though it has no FROM
  record ShowReport(
      Subject subject,
      List<Name> table,
      List<Name> partitions,
      String argument,
      Map<String, String> properties,
      Query query)
      implements Statement {}

  enum Subject {
    PARTITIONS,
    TABLETS,
    TABLET,
    PROC,
    DATA,
    INDEXES,
    RECYCLE_BIN,
    BACKENDS,
    FRONTENDS,
    REPLICA_STATUS,
    REPLICA_DISTRIBUTION,
    LOADS,
    GRANTS,
    ALL_GRANTS,
    USERS,
    ROLES,
    WORKLOAD_GROUPS,
    PROCESSES,
    BACKUPS,
    MATERIALIZED_VIEWS,
    SKEW,
    QUERIES,
    PROFILE,
    LAST_PROFILE,
    ADVICE
  }
}
