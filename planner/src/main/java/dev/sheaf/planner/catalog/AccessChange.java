package dev.sheaf.planner.catalog;

import java.util.List;
import java.util.Map;

/// A change to who may do what, and with how much of the cluster. Users and roles are both
/// accounts, and no two have one name.
public sealed interface AccessChange {
  record CreateUser(String name, String passwordHash, List<String> roles) implements AccessChange {}

  record CreateRole(String name) implements AccessChange {}

  record DropAccount(String name, boolean isRole) implements AccessChange {}

  record SetPassword(String user, String passwordHash) implements AccessChange {}

  record SetRoles(String user, List<String> roles, boolean adds) implements AccessChange {}

  /// Grants or revokes.
  ///
  /// @param columns those of `on` that it is limited to, if any
  record SetRights(
      String account, List<Privilege> privileges, Securable on, List<String> columns, boolean adds)
      implements AccessChange {}

  /// Creates or alters a group, with properties as [WorkloadGroup#with] takes them.
  record PutGroup(String name, Map<String, String> properties, boolean isNew)
      implements AccessChange {}

  record DropGroup(String name) implements AccessChange {}

  record CreateCatalog(CatalogDefinition catalog) implements AccessChange {}

  /// The rights in it go too.
  record DropCatalog(String name) implements AccessChange {}

  record AssignGroup(String user, String group) implements AccessChange {}

  /// Limits a database's replicas, or else its bytes. [Long#MAX_VALUE] lifts the limit.
  record SetQuota(String database, boolean ofReplicas, long most) implements AccessChange {}
}
