/// Backups: copies of tables in a folder, which share the segment files that have not changed.
@NullMarked
package dev.sheaf.server.backup;

import org.jspecify.annotations.NullMarked;
