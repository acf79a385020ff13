/// The parts of a tablet, stored or buffered, and the marks on their deleted rows.
@NullMarked
package dev.sheaf.store.rowset;

import org.jspecify.annotations.NullMarked;
