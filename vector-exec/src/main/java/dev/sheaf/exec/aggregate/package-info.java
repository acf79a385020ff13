/// Aggregate functions, and the tables that group rows for them, in memory or spilled.
@NullMarked
package dev.sheaf.exec.aggregate;

import org.jspecify.annotations.NullMarked;
