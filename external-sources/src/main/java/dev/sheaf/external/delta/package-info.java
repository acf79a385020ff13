/// Delta Lake's log, through Delta Kernel, as a list of data files and their deletions.
@NullMarked
package dev.sheaf.external.delta;

import org.jspecify.annotations.NullMarked;
