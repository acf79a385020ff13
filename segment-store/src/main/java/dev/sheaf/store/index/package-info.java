/// Zone maps, the prefix index, bitmaps and bloom filters.
@NullMarked
package dev.sheaf.store.index;

import org.jspecify.annotations.NullMarked;
