/// The scan: it skips by each index in turn, filters encoded values, and only then reads the other
/// columns.
@NullMarked
package dev.sheaf.store.scan;

import org.jspecify.annotations.NullMarked;
