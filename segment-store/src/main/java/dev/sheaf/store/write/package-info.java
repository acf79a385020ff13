/// Sorts one tablet's rows, and cuts them into segments.
@NullMarked
package dev.sheaf.store.write;

import org.jspecify.annotations.NullMarked;
