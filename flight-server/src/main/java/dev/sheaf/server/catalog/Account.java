package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.WorkloadGroup;
import java.util.Collection;
import java.util.List;

/// A user or a role.
///
/// @param passwordHash empty for a role, and for root while it has the password of its first start
/// @param passwordStamp grows with each new password
/// @param group the [Names#key] of a user's workload group
public record Account(
    long id,
    String name,
    boolean isRole,
    String passwordHash,
    long passwordStamp,
    List<Long> roleIds,
    String group) {

  static Account of(long id, String name, boolean isRole) {
    return new Account(id, name, isRole, "", 0, List.of(), WorkloadGroup.NORMAL.name());
  }

  public Login login() {
    return new Login(id, name, passwordStamp);
  }

  Account withPassword(String hash, long stamp) {
    return new Account(id, name, isRole, hash, stamp, roleIds, group);
  }

  Account withRoles(Collection<Long> ids) {
    return new Account(id, name, isRole, passwordHash, passwordStamp, List.copyOf(ids), group);
  }

  Account in(String otherGroup) {
    return new Account(id, name, isRole, passwordHash, passwordStamp, roleIds, otherGroup);
  }

  @Override
  public String toString() {
    return name;
  }
}
