/// Reads ORC, through its own library.
@NullMarked
package dev.sheaf.external.orc;

import org.jspecify.annotations.NullMarked;
