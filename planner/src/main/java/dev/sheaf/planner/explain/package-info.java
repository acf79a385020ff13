/// Plans and definitions as text, for EXPLAIN and SHOW CREATE.
@NullMarked
package dev.sheaf.planner.explain;

import org.jspecify.annotations.NullMarked;
