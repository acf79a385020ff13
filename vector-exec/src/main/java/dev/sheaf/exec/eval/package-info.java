/// Compiles expressions into nodes that compute a batch at a time.
@NullMarked
package dev.sheaf.exec.eval;

import org.jspecify.annotations.NullMarked;
