package dev.sheaf.planner.catalog;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;

/// What one user may do. Every way into a node asks this, and nothing else decides.
public interface Rights {
  long ROOT_ID = 0;
  String ROOT_NAME = "root";

  Rights OF_ROOT =
      new Rights() {
        @Override
        public long userId() {
          return ROOT_ID;
        }

        @Override
        public String userName() {
          return ROOT_NAME;
        }

        @Override
        public boolean holds(Privilege privilege, Securable on) {
          return true;
        }

        @Override
        public boolean sees(Securable on) {
          return true;
        }
      };

  long userId();

  String userName();

  boolean holds(Privilege privilege, Securable on);

  /// Whether the user has any right on it, or on a part of it. All else seems not to exist.
  boolean sees(Securable on);

  default boolean isAdmin() {
    return holds(Privilege.ADMIN, Securable.EVERYTHING);
  }

  /// Whether the user may see, and stop, what another has begun.
  default boolean oversees(long otherId) {
    return otherId == userId() || isAdmin();
  }

  default void require(Privilege privilege, Securable on) {
    if (!holds(privilege, on)) {
      throw new SheafException(
          ErrorCode.PERMISSION_DENIED,
          "User %s lacks the %s privilege%s"
              .formatted(userName(), privilege, privilege.isOfSystem() ? "" : " on " + on));
    }
  }
}
