package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BOOLEAN;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.map;
import static dev.sheaf.server.catalog.Codec.variant;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.WorkloadGroup;
import java.util.List;
import java.util.Map;
import org.pcollections.TreePMap;

/// The stored form of accounts, rights and workload groups, and of the changes to them.
final class AccessCodecs {
  private static final Codec<Privilege> PRIVILEGE = Codec.named(Privilege.class);

  static final Codec<Grants.Grant> GRANT =
      new Codec<>(
          (out, grant) ->
              out.put(LONG, grant.accountId())
                  .put(STRING, grant.relation())
                  .put(STRING, grant.column())
                  .put(PRIVILEGE, grant.privilege()),
          in -> new Grants.Grant(in.get(LONG), in.get(STRING), in.get(STRING), in.get(PRIVILEGE)));

  static final Codec<Grants> GRANTS =
      GRANT.list().map(Grants.NONE::plus, grants -> List.copyOf(grants.all()));

  private static final Codec<Account> ACCOUNT =
      new Codec<>(
          (out, account) ->
              out.put(LONG, account.id())
                  .put(STRING, account.name())
                  .put(BOOLEAN, account.isRole())
                  .put(STRING, account.passwordHash())
                  .put(LONG, account.passwordStamp())
                  .putAll(LONG, account.roleIds())
                  .put(STRING, account.group()),
          in ->
              new Account(
                  in.get(LONG),
                  in.get(STRING),
                  in.get(BOOLEAN),
                  in.get(STRING),
                  in.get(LONG),
                  in.getAll(LONG),
                  in.get(STRING)));

  private static final Codec<WorkloadGroup> GROUP =
      new Codec<>(
          (out, group) ->
              out.put(STRING, group.name())
                  .put(INT, group.cpuShare())
                  .put(INT, group.memoryPercent())
                  .put(INT, group.maxConcurrency())
                  .put(INT, group.maxQueueSize())
                  .put(INT, group.queueTimeoutMillis())
                  .put(INT, group.queryTimeoutSeconds()),
          in ->
              new WorkloadGroup(
                  in.get(STRING),
                  in.get(INT),
                  in.get(INT),
                  in.get(INT),
                  in.get(INT),
                  in.get(INT),
                  in.get(INT)));

  private static final Codec<CatalogDefinition> CATALOG =
      new Codec<>(
          (out, catalog) ->
              out.put(STRING, catalog.name())
                  .put(STRING, catalog.comment())
                  .put(map(STRING, STRING), catalog.properties()),
          in ->
              new CatalogDefinition(
                  in.get(STRING),
                  in.get(STRING),
                  ImmutableSortedMap.copyOf(in.get(map(STRING, STRING)))));

  private static final Codec<Mount> MOUNT =
      new Codec<>(
          (out, mount) ->
              out.put(CATALOG, mount.definition()).put(map(STRING, GRANTS), mount.grants()),
          in -> new Mount(in.get(CATALOG), TreePMap.from(in.get(map(STRING, GRANTS)))));

  static final Codec<Access> ACCESS =
      new Codec<>(
          (out, access) ->
              out.put(LONG, access.revision())
                  .putAll(ACCOUNT, access.accounts().values())
                  .put(GRANTS, access.grants())
                  .put(map(STRING, GROUP), access.groups())
                  .put(map(STRING, MOUNT), access.mounts()),
          in ->
              new Access(
                  in.get(LONG),
                  TreePMap.from(Maps.uniqueIndex(in.getAll(ACCOUNT), Account::id)),
                  in.get(GRANTS),
                  TreePMap.from(in.get(map(STRING, GROUP))),
                  TreePMap.from(in.get(map(STRING, MOUNT)))));

  /// Checked as they are read, since applying an entry must not fail.
  private static final Codec<Map<String, String>> GROUP_PROPERTIES =
      map(STRING, STRING)
          .map(
              properties -> {
                var _ = WorkloadGroup.NORMAL.with(properties);
                return properties;
              },
              properties -> properties);

  static final Codec<AccessChange> CHANGE =
      Codec.oneOf(
          AccessChange.class,
          List.of(
              variant(
                  0,
                  AccessChange.CreateUser.class,
                  (out, user) ->
                      out.put(STRING, user.name())
                          .put(STRING, user.passwordHash())
                          .putAll(STRING, user.roles()),
                  in ->
                      new AccessChange.CreateUser(
                          in.get(STRING), in.get(STRING), in.getAll(STRING))),
              variant(
                  1,
                  AccessChange.CreateRole.class,
                  (out, role) -> out.put(STRING, role.name()),
                  in -> new AccessChange.CreateRole(in.get(STRING))),
              variant(
                  2,
                  AccessChange.DropAccount.class,
                  (out, drop) -> out.put(STRING, drop.name()).put(BOOLEAN, drop.isRole()),
                  in -> new AccessChange.DropAccount(in.get(STRING), in.get(BOOLEAN))),
              variant(
                  3,
                  AccessChange.SetPassword.class,
                  (out, set) -> out.put(STRING, set.user()).put(STRING, set.passwordHash()),
                  in -> new AccessChange.SetPassword(in.get(STRING), in.get(STRING))),
              variant(
                  4,
                  AccessChange.SetRoles.class,
                  (out, set) ->
                      out.put(STRING, set.user())
                          .putAll(STRING, set.roles())
                          .put(BOOLEAN, set.adds()),
                  in ->
                      new AccessChange.SetRoles(
                          in.get(STRING), in.getAll(STRING), in.get(BOOLEAN))),
              variant(
                  5,
                  AccessChange.SetRights.class,
                  (out, set) ->
                      out.put(STRING, set.account())
                          .putAll(PRIVILEGE, set.privileges())
                          .put(STRING, set.on().database())
                          .put(STRING, set.on().relation())
                          .put(STRING, set.on().catalog())
                          .putAll(STRING, set.columns())
                          .put(BOOLEAN, set.adds()),
                  in ->
                      new AccessChange.SetRights(
                          in.get(STRING),
                          in.getAll(PRIVILEGE),
                          Securable.of(in.get(STRING), in.get(STRING)).in(in.get(STRING)),
                          in.getAll(STRING),
                          in.get(BOOLEAN))),
              variant(
                  6,
                  AccessChange.PutGroup.class,
                  (out, put) ->
                      out.put(STRING, put.name())
                          .put(GROUP_PROPERTIES, put.properties())
                          .put(BOOLEAN, put.isNew()),
                  in ->
                      new AccessChange.PutGroup(
                          in.get(STRING), in.get(GROUP_PROPERTIES), in.get(BOOLEAN))),
              variant(
                  7,
                  AccessChange.DropGroup.class,
                  (out, drop) -> out.put(STRING, drop.name()),
                  in -> new AccessChange.DropGroup(in.get(STRING))),
              variant(
                  10,
                  AccessChange.CreateCatalog.class,
                  (out, create) -> out.put(CATALOG, create.catalog()),
                  in -> new AccessChange.CreateCatalog(in.get(CATALOG))),
              variant(
                  11,
                  AccessChange.DropCatalog.class,
                  (out, drop) -> out.put(STRING, drop.name()),
                  in -> new AccessChange.DropCatalog(in.get(STRING))),
              variant(
                  8,
                  AccessChange.AssignGroup.class,
                  (out, assign) -> out.put(STRING, assign.user()).put(STRING, assign.group()),
                  in -> new AccessChange.AssignGroup(in.get(STRING), in.get(STRING))),
              variant(
                  9,
                  AccessChange.SetQuota.class,
                  (out, set) ->
                      out.put(STRING, set.database())
                          .put(BOOLEAN, set.ofReplicas())
                          .put(LONG, set.most()),
                  in -> new AccessChange.SetQuota(in.get(STRING), in.get(BOOLEAN), in.get(LONG)))));

  private AccessCodecs() {}
}
