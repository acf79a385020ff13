package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// What one version of the catalog allows a user, directly and through roles.
///
/// @param accountIds the user's and its roles', or none if there is no such user
record UserRights(Catalog catalog, long userId, String userName, List<Long> accountIds)
    implements Rights {

  static Rights of(Catalog catalog, long userId) {
    if (userId == ROOT_ID) {
      return OF_ROOT;
    }
    Account user = catalog.access().accounts().get(userId);
    return user == null
        ? new UserRights(catalog, userId, "that was dropped", List.of())
        : new UserRights(
            catalog,
            userId,
            user.name(),
            Stream.concat(Stream.of(userId), user.roleIds().stream()).toList());
  }

  @Override
  public boolean holds(Privilege privilege, Securable on) {
    Grants everywhere = grantsAround(on);
    Grants within = grantsIn(on);
    String relation = Names.key(on.relation());
    for (long id : accountIds) {
      if (catalog.access().grants().has(id, "", "", Privilege.ADMIN)
          || everywhere.has(id, "", "", privilege)
          || within.has(id, "", "", privilege)
          || within.has(id, relation, "", privilege)
          || within.has(id, relation, Names.key(on.column()), privilege)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean sees(Securable on) {
    Grants within = grantsIn(on);
    String relation = Names.key(on.relation());
    String column = Names.key(on.column());
    for (long id : accountIds) {
      if (isAt(grantsAround(on).from(id, "", ""), "", "")
          || (on.database().isEmpty() && hasAnyIn(on, id))
          || isAt(within.from(id, "", ""), "", "")
          || isAt(within.from(id, relation, ""), relation, "")
          || within
              .from(id, relation, column)
              .filter(grant -> relation.isEmpty() || grant.relation().equals(relation))
              .filter(grant -> column.isEmpty() || grant.column().equals(column))
              .isPresent()) {
        return true;
      }
    }
    return isAdmin();
  }

  /// FILE is no right on any table.
  private static boolean isAt(Optional<Grants.Grant> grant, String relation, String column) {
    return grant
        .filter(each -> each.relation().equals(relation) && each.column().equals(column))
        .filter(each -> !each.privilege().isOfSystem())
        .isPresent();
  }

  private boolean hasAnyIn(Securable on, long id) {
    return mountOf(on).stream()
        .flatMap(mount -> mount.grants().values().stream())
        .anyMatch(grants -> grants.from(id, "", "").isPresent());
  }

  /// Those on its whole catalog. What is granted on `*.*` does not reach external ones.
  private Grants grantsAround(Securable on) {
    return on.isExternal()
        ? grantsIn(Securable.EVERYTHING.in(on.catalog()))
        : catalog.access().grants();
  }

  private Grants grantsIn(Securable on) {
    return (on.isExternal()
            ? mountOf(on).map(mount -> mount.grantsIn(on.database()))
            : catalog.database(on.database()).map(Database::grants))
        .orElse(Grants.NONE);
  }

  private Optional<Mount> mountOf(Securable on) {
    return Optional.ofNullable(catalog.access().mounts().get(Names.key(on.catalog())));
  }
}
