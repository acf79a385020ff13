/// Sorting and top N, by runs that are merged in parallel and may spill.
@NullMarked
package dev.sheaf.exec.sort;

import org.jspecify.annotations.NullMarked;
