/// The rewrites, one to a file, and the order in which they are applied.
@NullMarked
package dev.sheaf.planner.optimize;

import org.jspecify.annotations.NullMarked;
