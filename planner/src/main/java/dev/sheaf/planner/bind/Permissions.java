package dev.sheaf.planner.bind;

import dev.sheaf.planner.catalog.Address;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.syntax.Alteration;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// Says which rights each kind of statement needs. What its queries read is checked apart, as each
/// table is bound: see [ReadRights].
record Permissions(CatalogNames names, ExternalNames externalNames, Rights rights) {
  static void check(Statement statement, Environment environment) {
    Rights rights = environment.rights();
    if (!rights.isAdmin()) {
      new Permissions(environment.catalog(), environment.externalNames(), rights).check(statement);
    }
  }

  private void check(Statement statement) {
    // An expression without a default, so that a statement without a rule does not compile.
    Stream<Need> needs =
        switch (statement) {
          case Statement.Select _,
              Statement.Use _,
              Statement.SetCatalog _,
              Statement.RefreshExternal _,
              Statement.Assign _,
              Statement.Kill _ ->
              none();
          case Statement.Explain explain -> {
            check(explain.statement());
            yield none();
          }
          case Statement.Show show -> of(show);
          case Statement.ShowReport show -> of(show);
          case Statement.Insert insert ->
              insert.mode() == Statement.InsertMode.ADD
                  ? on(table(insert.table()), Privilege.INSERT)
                  : on(table(insert.table()), Privilege.INSERT, Privilege.DELETE);
          case Statement.Change change -> of(change);
          case Statement.Truncate truncate -> on(table(truncate.table()), Privilege.DELETE);
          case Statement.Export export ->
              on(
                  Securable.EVERYTHING,
                  Address.privilegesFor(export.options()).toArray(Privilege[]::new));
          case Statement.CreateDatabase _, Statement.RecoverDatabase _ ->
              on(Securable.EVERYTHING, Privilege.CREATE);
          case Statement.DropDatabase drop ->
              names.findDatabase(drop.name()).stream()
                  .flatMap(found -> on(Securable.of(found), Privilege.DROP));
          case Statement.CreateTable create -> creating(create.name());
          case Statement.CreateTableLike create ->
              Stream.concat(creating(create.name()), on(table(create.model()), Privilege.SELECT));
          case Statement.RecoverTable recover -> creating(recover.name());
          case Statement.CreateView create -> of(create);
          case Statement.CreateMaterializedView create -> of(create.view());
          case Statement.AlterMaterializedView alter ->
              on(Securable.of(names.view(alter.name())), Privilege.ALTER);
          case Statement.RefreshView refresh ->
              on(Securable.of(names.view(refresh.name())), Privilege.ALTER);
          case Statement.DropMaterializedView drop ->
              drop.table().isEmpty()
                  ? dropping(drop.name())
                  : on(table(drop.table()), Privilege.ALTER);
          case Statement.DropTable drop -> dropping(drop.name());
          case Statement.DropView drop -> dropping(drop.name());
          case Statement.AlterTable alter -> of(alter);
          case Statement.RecoverPartition recover -> on(table(recover.table()), Privilege.ALTER);
          case Statement.Analyze analyze -> on(table(analyze.table()), Privilege.SELECT);
          case Statement.Grant grant -> of(grant);
          case Statement.SetPassword set ->
              set.user().isEmpty() || Names.same(set.user(), rights.userName()) ? none() : admin();
          case Statement.Backup backup ->
              Stream.concat(
                  on(
                      Securable.EVERYTHING,
                      Address.privilegesFor(backup.folder().properties())
                          .toArray(Privilege[]::new)),
                  on(names.securable(backup.level(), backup.name()), Privilege.SELECT));
          case Statement.Restore _,
              Statement.CreateUser _,
              Statement.CreateCatalog _,
              Statement.DropCatalog _,
              Statement.Administer _,
              Statement.SetQuota _,
              Statement.Decommission _ ->
              admin();
        };
    needs.forEach(need -> rights.require(need.privilege, need.on));
  }

  private record Need(Privilege privilege, Securable on) {}

  private Stream<Need> of(Statement.Show show) {
    return switch (show.listing()) {
      case CATALOGS, DATABASES, TABLES, COLUMNS, FUNCTIONS, VARIABLES -> none();
      case CREATE_CATALOG -> admin();
      // A view's text names things that its readers may not see.
      case CREATE_TABLE, CREATE_VIEW ->
          names
              .findView(show.name())
              .map(view -> on(Securable.of(view), Privilege.ALTER))
              .orElseGet(() -> on(table(show.name()), Privilege.SELECT));
    };
  }

  /// Those that need nothing list only what the user may see.
  private Stream<Need> of(Statement.ShowReport show) {
    return switch (show.subject()) {
      case PARTITIONS, TABLETS, INDEXES, REPLICA_STATUS, REPLICA_DISTRIBUTION, SKEW ->
          on(table(show.table()), Privilege.SELECT);
      case DATA -> show.table().isEmpty() ? none() : on(table(show.table()), Privilege.SELECT);
      // It tells of all users' queries.
      case ADVICE -> on(table(show.table()), Privilege.ALTER, Privilege.SELECT);
      case TABLET,
          PROC,
          QUERIES,
          PROFILE,
          LAST_PROFILE,
          RECYCLE_BIN,
          LOADS,
          GRANTS,
          USERS,
          ROLES,
          WORKLOAD_GROUPS,
          PROCESSES,
          MATERIALIZED_VIEWS ->
          none();
      case BACKENDS, FRONTENDS, ALL_GRANTS, BACKUPS -> admin();
    };
  }

  /// Conditions and counts tell of the rows, so all but a bare DELETE read them.
  private Stream<Need> of(Statement.Change change) {
    Securable table = table(change.table().name());
    Stream<Need> writes =
        change.changes().stream()
            .map(each -> new Need(Privilege.valueOf(each.action().name()), table));
    return change.deletesAll() ? writes : Stream.concat(writes, on(table, Privilege.SELECT));
  }

  private Stream<Need> of(Statement.CreateView create) {
    boolean replaces =
        create.ifPresent() == Statement.IfPresent.ALTER
            || (create.ifPresent() == Statement.IfPresent.REPLACE
                && names.findView(create.name()).isPresent());
    return replaces
        ? on(Securable.of(names.view(create.name())), Privilege.ALTER)
        : creating(create.name());
  }

  /// A change that the rows do not fit says which value it failed on.
  private Stream<Need> of(Statement.AlterTable alter) {
    Securable table = table(alter.table());
    return switch (alter.alterations().getFirst()) {
      case Alteration.Redefinition _, Alteration.AddPartitions _, Alteration.Compact _ ->
          on(table, Privilege.ALTER, Privilege.SELECT);
      case Alteration.DropPartitions _ ->
          on(table, Privilege.ALTER, Privilege.SELECT, Privilege.DELETE);
      case Alteration.DropRollup _ -> on(table, Privilege.ALTER);
      case Alteration.Rename _, Alteration.AddRollup _ ->
          Stream.concat(on(table, Privilege.ALTER), creating(alter.table()));
      // Rights stay with the names, so each table's rows go to the other's users.
      case Alteration.Swap(Name other) ->
          Stream.of(
                  table, table(List.of(new Name(table.database(), null, other.location()), other)))
              .flatMap(each -> on(each, Privilege.OF_OWNER.toArray(Privilege[]::new)));
    };
  }

  private Stream<Need> of(Statement.Grant grant) {
    Securable on =
        externalNames
            .securable(grant.level(), grant.name())
            .orElseGet(() -> names.securable(grant.level(), grant.name()));
    return Stream.concat(Stream.of(Privilege.GRANT), grant.privileges().stream())
        .map(
            each ->
                each.isOfSystem()
                    ? new Need(Privilege.ADMIN, Securable.EVERYTHING)
                    : new Need(each, on));
  }

  private Stream<Need> creating(List<Name> relation) {
    return on(
        Securable.of(names.writableDatabase(CatalogNames.qualifier(relation))), Privilege.CREATE);
  }

  /// The binder passes over what seems not to exist, unless the user could drop it if it did.
  private Stream<Need> dropping(List<Name> relation) {
    return names.findView(relation).isPresent() || names.findTable(relation).isPresent()
        ? on(names.securable(Statement.Level.RELATION, relation), Privilege.DROP)
        : none();
  }

  private Securable table(List<Name> name) {
    return Securable.of(names.table(name));
  }

  private static Stream<Need> admin() {
    return on(Securable.EVERYTHING, Privilege.ADMIN);
  }

  private static Stream<Need> none() {
    return Stream.empty();
  }

  private static Stream<Need> on(Securable on, Privilege... privileges) {
    return Arrays.stream(privileges).map(each -> new Need(each, on));
  }
}
