/// The way in: from SQL text to a statement that is ready to run, with no I/O.
@NullMarked
package dev.sheaf.planner;

import org.jspecify.annotations.NullMarked;
