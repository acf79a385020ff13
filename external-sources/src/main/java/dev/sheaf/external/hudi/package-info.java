/// Hudi's timeline and file groups, through Hudi's own library.
@NullMarked
package dev.sheaf.external.hudi;

import org.jspecify.annotations.NullMarked;
