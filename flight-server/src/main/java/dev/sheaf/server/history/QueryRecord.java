package dev.sheaf.server.history;

import dev.sheaf.planner.catalog.Rights;

/// A statement that has read or written rows, once it has ended.
///
/// @param id the one that it had in SHOW PROCESSLIST
/// @param text without passwords and keys
/// @param startMillis since 1970
/// @param state `OK`, or an error's code
/// @param rows those of its result, or those that it had to write
/// @param isConcealed whether its plan has names or figures which its user may not see
public record QueryRecord(
    long id,
    long userId,
    String user,
    String database,
    String text,
    long startMillis,
    long nanos,
    String state,
    long rows,
    long peakBytes,
    boolean hasProfile,
    boolean isConcealed) {
  public static final String OK = "OK";

  public boolean showsProfileTo(Rights rights) {
    return hasProfile && (rights.isAdmin() || (rights.userId() == userId && !isConcealed));
  }

  QueryRecord withoutProfile() {
    return new QueryRecord(
        id,
        userId,
        user,
        database,
        text,
        startMillis,
        nanos,
        state,
        rows,
        peakBytes,
        false,
        isConcealed);
  }
}
