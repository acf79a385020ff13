package dev.sheaf.server.catalog;

import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.WorkloadGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.pcollections.TreePMap;

/// Applies the changes to accounts, rights, workload groups and quotas.
record AccessChanges(CatalogDraft catalog, NameChanges names) {
  void apply(AccessChange change) throws Refusal {
    switch (change) {
      case AccessChange.CreateUser(String name, String hash, List<String> roles) ->
          put(create(name, false).withPassword(hash, 0).withRoles(idsOf(roles)));
      case AccessChange.CreateRole(String name) -> put(create(name, true));
      case AccessChange.DropAccount(String name, boolean isRole) ->
          drop(unlessRoot(account(name, isRole)));
      case AccessChange.SetPassword(String user, String hash) ->
          put(account(user, false).withPassword(hash, catalog.takeIds(1)));
      case AccessChange.SetRoles roles -> setRoles(roles);
      case AccessChange.SetRights rights -> setRights(rights);
      case AccessChange.CreateCatalog(CatalogDefinition definition) -> {
        if (catalog.access.mounts().containsKey(Names.key(definition.name()))) {
          throw new Refusal(
              ErrorCode.ALREADY_EXISTS, "There is already a catalog " + definition.name());
        }
        catalog.access = catalog.access.with(new Mount(definition, TreePMap.empty()));
      }
      case AccessChange.DropCatalog(String name) ->
          catalog.access =
              catalog.access.withMounts(
                  catalog.access.mounts().minus(Names.key(mount(name).definition().name())));
      case AccessChange.PutGroup group -> putGroup(group);
      case AccessChange.DropGroup(String name) -> dropGroup(Names.key(group(name).name()));
      case AccessChange.AssignGroup(String user, String group) ->
          put(account(user, false).in(Names.key(group(group).name())));
      case AccessChange.SetQuota(String name, boolean ofReplicas, long most) -> {
        Database database = names.database(name);
        Quota old = database.quota();
        catalog.put(
            database.with(
                ofReplicas ? new Quota(old.bytes(), most) : new Quota(most, old.replicas())));
      }
    }
    catalog.access = catalog.access.revised();
  }

  private Account create(String name, boolean isRole) throws Refusal {
    Optional<Account> other = catalog.access.named(name);
    if (other.isPresent()) {
      // IF NOT EXISTS does not forgive taking a user for a role.
      throw new Refusal(
          other.get().isRole() == isRole ? ErrorCode.ALREADY_EXISTS : ErrorCode.INVALID_STATEMENT,
          "There is already a %s %s".formatted(kind(other.get().isRole()), name));
    }
    return Account.of(catalog.takeIds(1), name, isRole);
  }

  /// What it has in the recycle bin stays there, and means nothing.
  private void drop(Account account) {
    Predicate<Grants.Grant> isOwn = grant -> grant.accountId() == account.id();
    catalog.access = catalog.access.without(account).with(catalog.access.grants().minus(isOwn));
    catalog.databases.values().forEach(each -> catalog.put(each.with(each.grants().minus(isOwn))));
    for (Mount mount : catalog.access.mounts().values()) {
      Mount left = mount;
      for (String database : mount.grants().keySet()) {
        left = left.with(database, mount.grantsIn(database).minus(isOwn));
      }
      catalog.access = catalog.access.with(left);
    }
    for (Account user : catalog.access.accounts().values()) {
      if (user.roleIds().contains(account.id())) {
        put(user.withRoles(Collections2.filter(user.roleIds(), id -> id != account.id())));
      }
    }
  }

  private void setRoles(AccessChange.SetRoles change) throws Refusal {
    Account user = unlessRoot(account(change.user(), false));
    Set<Long> ids = new TreeSet<>(user.roleIds());
    if (change.adds()) {
      ids.addAll(idsOf(change.roles()));
    } else if (!ids.removeAll(idsOf(change.roles()))) {
      throw new Refusal(ErrorCode.NOT_FOUND, "User " + user.name() + " has no such role");
    }
    put(user.withRoles(ids));
  }

  private void setRights(AccessChange.SetRights change) throws Refusal {
    Account account =
        unlessRoot(
            catalog
                .access
                .named(change.account())
                .orElseThrow(() -> missing("user or role", change.account())));
    Securable on = change.on();
    if (on.isExternal()) {
      Mount mount = mount(on.catalog());
      catalog.access =
          catalog.access.with(
              mount.with(on.database(), changed(mount.grantsIn(on.database()), account, change)));
      return;
    }
    if (on.equals(Securable.EVERYTHING)) {
      catalog.access = catalog.access.with(changed(catalog.access.grants(), account, change));
      return;
    }
    Database database = names.database(on.database());
    if (!on.relation().isEmpty() && !database.has(on.relation())) {
      throw missing("table or view", on.toString());
    }
    catalog.put(database.with(changed(database.grants(), account, change)));
  }

  private static Grants changed(Grants old, Account account, AccessChange.SetRights change)
      throws Refusal {
    String relation = Names.key(change.on().relation());
    List<String> columns = Lists.transform(change.columns(), Names::key);
    if (change.adds()) {
      List<Grants.Grant> added = new ArrayList<>();
      for (String column : columns.isEmpty() ? List.of("") : columns) {
        change
            .privileges()
            .forEach(each -> added.add(new Grants.Grant(account.id(), relation, column, each)));
      }
      return old.plus(added);
    }
    Grants left =
        old.minus(
            grant ->
                grant.accountId() == account.id()
                    && grant.relation().equals(relation)
                    && change.privileges().contains(grant.privilege())
                    && (columns.isEmpty() || columns.contains(grant.column())));
    if (left.all().size() == old.all().size()) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "%s was granted no such right on %s itself; SHOW GRANTS lists what can be revoked"
              .formatted(account.name(), change.on()));
    }
    return left;
  }

  private void putGroup(AccessChange.PutGroup change) throws Refusal {
    String key = Names.key(change.name());
    if (change.isNew() && catalog.access.groups().containsKey(key)) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS, "There is already a workload group " + change.name());
    }
    WorkloadGroup old = change.isNew() ? WorkloadGroup.named(change.name()) : group(change.name());
    catalog.access =
        catalog.access.withGroups(catalog.access.groups().plus(key, old.with(change.properties())));
  }

  private void dropGroup(String key) throws Refusal {
    if (key.equals(WorkloadGroup.NORMAL.name())) {
      throw new Refusal(ErrorCode.INVALID_STATEMENT, "The group normal cannot be dropped");
    }
    for (Account user : catalog.access.accounts().values()) {
      if (user.group().equals(key)) {
        throw new Refusal(
            ErrorCode.INVALID_STATEMENT,
            "User %s is in the group; give it another first".formatted(user.name()));
      }
    }
    catalog.access = catalog.access.withGroups(catalog.access.groups().minus(key));
  }

  private Mount mount(String name) throws Refusal {
    return Optional.ofNullable(catalog.access.mounts().get(Names.key(name)))
        .orElseThrow(() -> missing("external catalog", name));
  }

  private WorkloadGroup group(String name) throws Refusal {
    return Optional.ofNullable(catalog.access.groups().get(Names.key(name)))
        .orElseThrow(() -> missing("workload group", name));
  }

  private Set<Long> idsOf(List<String> roles) throws Refusal {
    Set<Long> ids = new TreeSet<>();
    for (String role : roles) {
      ids.add(account(role, true).id());
    }
    return ids;
  }

  private Account account(String name, boolean isRole) throws Refusal {
    Account account = catalog.access.named(name).orElseThrow(() -> missing(kind(isRole), name));
    if (account.isRole() != isRole) {
      throw new Refusal(
          ErrorCode.INVALID_STATEMENT,
          "%s is a %s, not a %s".formatted(name, kind(!isRole), kind(isRole)));
    }
    return account;
  }

  private void put(Account account) {
    catalog.access = catalog.access.with(account);
  }

  private static Account unlessRoot(Account account) throws Refusal {
    if (account.id() == Rights.ROOT_ID) {
      throw new Refusal(ErrorCode.INVALID_STATEMENT, "root always exists, and has every right");
    }
    return account;
  }

  private static String kind(boolean isRole) {
    return isRole ? "role" : "user";
  }

  private static Refusal missing(String kind, String name) {
    return new Refusal(ErrorCode.NOT_FOUND, "There is no " + kind + " " + name);
  }
}
