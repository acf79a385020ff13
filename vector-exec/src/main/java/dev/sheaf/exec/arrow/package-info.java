/// Between Sheaf's vectors and types and Arrow's.
@NullMarked
package dev.sheaf.exec.arrow;

import org.jspecify.annotations.NullMarked;
