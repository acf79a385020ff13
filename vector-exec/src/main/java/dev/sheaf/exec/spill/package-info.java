/// Batches as bytes, and files of them.
@NullMarked
package dev.sheaf.exec.spill;

import org.jspecify.annotations.NullMarked;
