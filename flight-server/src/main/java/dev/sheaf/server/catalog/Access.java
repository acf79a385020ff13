package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.WorkloadGroup;
import java.util.List;
import java.util.Optional;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/// The accounts, workload groups and external catalogs. Rights within a database are kept by that.
///
/// @param revision grows with each change of rights or accounts
/// @param accounts by id, so that one which gets the name of a dropped one inherits nothing
/// @param grants those on everything
/// @param groups by [Names#key]
/// @param mounts likewise
public record Access(
    long revision,
    PSortedMap<Long, Account> accounts,
    Grants grants,
    PSortedMap<String, WorkloadGroup> groups,
    PSortedMap<String, Mount> mounts) {
  static final Access INITIAL =
      new Access(
          0,
          TreePMap.singleton(Rights.ROOT_ID, Account.of(Rights.ROOT_ID, Rights.ROOT_NAME, false)),
          Grants.NONE,
          TreePMap.singleton(WorkloadGroup.NORMAL.name(), WorkloadGroup.NORMAL),
          TreePMap.empty());

  public Optional<Account> named(String name) {
    return accounts.values().stream().filter(each -> Names.same(each.name(), name)).findFirst();
  }

  public Account root() {
    return requireNonNull(accounts.get(Rights.ROOT_ID));
  }

  public WorkloadGroup groupOf(long userId) {
    return requireNonNull(groups.get(accounts.getOrDefault(userId, root()).group()));
  }

  Access with(Account account) {
    return new Access(revision, accounts.plus(account.id(), account), grants, groups, mounts);
  }

  Access without(Account account) {
    return new Access(revision, accounts.minus(account.id()), grants, groups, mounts);
  }

  Access with(Grants others) {
    return new Access(revision, accounts, others, groups, mounts);
  }

  Access withGroups(PSortedMap<String, WorkloadGroup> others) {
    return new Access(revision, accounts, grants, others, mounts);
  }

  Access withMounts(PSortedMap<String, Mount> others) {
    return new Access(revision, accounts, grants, groups, others);
  }

  Access with(Mount mount) {
    return withMounts(mounts.plus(Names.key(mount.definition().name()), mount));
  }

  Access revised() {
    return new Access(revision + 1, accounts, grants, groups, mounts);
  }

  public List<CatalogDefinition> catalogsSeenWith(Rights rights) {
    return mounts.values().stream()
        .map(Mount::definition)
        .filter(each -> rights.sees(Securable.EVERYTHING.in(each.name())))
        .toList();
  }
}
