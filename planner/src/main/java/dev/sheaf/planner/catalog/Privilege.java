package dev.sheaf.planner.catalog;

import com.google.common.collect.Sets;
import java.util.EnumSet;
import java.util.Set;

/// Something that a user may be allowed to do.
public enum Privilege {
  SELECT,
  /// With whatever the table's key model makes of the rows.
  INSERT,
  UPDATE,
  DELETE,
  /// Of tables and views in a database, and of databases in the catalog.
  CREATE,
  ALTER,
  DROP,
  /// To pass on, and to take away, the other rights that one has on the same thing.
  GRANT,
  /// To read and write the server's files.
  FILE,
  /// Every other right, and the care of users, quotas and nodes.
  ADMIN;

  /// What `GRANT ALL` gives.
  public static final Set<Privilege> ALL = Sets.immutableEnumSet(EnumSet.range(SELECT, DROP));

  /// What whoever creates something has on it.
  public static final Set<Privilege> OF_OWNER = Sets.immutableEnumSet(EnumSet.range(SELECT, GRANT));

  public boolean isOfSystem() {
    return this == FILE || this == ADMIN;
  }
}
