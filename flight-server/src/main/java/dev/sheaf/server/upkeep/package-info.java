/// Background work: flushes, compaction, expiry, and the deletion of files that nothing needs.
@NullMarked
package dev.sheaf.server.upkeep;

import org.jspecify.annotations.NullMarked;
