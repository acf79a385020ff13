/// Which rowsets to merge, and the merge itself.
@NullMarked
package dev.sheaf.store.compaction;

import org.jspecify.annotations.NullMarked;
