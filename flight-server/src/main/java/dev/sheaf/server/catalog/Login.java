package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.Rights;

/// Who a session is. It holds until the user is dropped, or gets a newer password.
public record Login(long userId, String name, long passwordStamp) {
  /// For whoever runs the node in their own process, and so needs no password.
  public static final Login ROOT = new Login(Rights.ROOT_ID, Rights.ROOT_NAME, Long.MAX_VALUE);
}
