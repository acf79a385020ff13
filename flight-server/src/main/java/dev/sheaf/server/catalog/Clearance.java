package dev.sheaf.server.catalog;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Securable;
import java.util.Set;

/// The rights that some work was found to have, to be checked again while it goes on.
///
/// @param revision that of the [Access] which gave them
/// @param isConcealed whether its plan has names or figures which the user may not see
public record Clearance(Login login, long revision, Set<Held> rights, boolean isConcealed) {
  /// A right of the session's user, or of a view's owner.
  public record Held(long userId, Privilege privilege, Securable on) {}

  /// Fails if a later catalog has taken one away.
  public void check(Catalog catalog) {
    if (catalog.access().revision() <= revision) {
      return;
    }
    var _ = catalog.rightsOf(login);
    for (Held held : rights) {
      if (!catalog.rightsOf(held.userId).holds(held.privilege, held.on)) {
        throw new SheafException(
            ErrorCode.PERMISSION_DENIED, "A right that the statement needs has been revoked");
      }
    }
  }
}
