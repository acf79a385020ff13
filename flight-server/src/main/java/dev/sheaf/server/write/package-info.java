/// From written segments to a commit: locks, the resolution of keys, views that follow, and the
/// entry in the log.
@NullMarked
package dev.sheaf.server.write;

import org.jspecify.annotations.NullMarked;
