/// HLL and BITMAP values.
@NullMarked
package dev.sheaf.exec.sketch;

import org.jspecify.annotations.NullMarked;
