/// Finds the rows that a write replaces in a table with unique keys.
@NullMarked
package dev.sheaf.store.keys;

import org.jspecify.annotations.NullMarked;
