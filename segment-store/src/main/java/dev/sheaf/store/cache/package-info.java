/// The page cache, which lives on what the memory budget has to spare.
@NullMarked
package dev.sheaf.store.cache;

import org.jspecify.annotations.NullMarked;
