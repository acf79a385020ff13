/// Pages: the choice of an encoding for each, and reading and filtering them while they are still
/// encoded.
@NullMarked
package dev.sheaf.store.encoding;

import org.jspecify.annotations.NullMarked;
