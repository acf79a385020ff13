/// A table's columns, keys and indexes, as far as storage needs them.
@NullMarked
package dev.sheaf.store.schema;

import org.jspecify.annotations.NullMarked;
