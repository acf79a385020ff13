/// Statements as they were written, before any name is looked up.
@NullMarked
package dev.sheaf.planner.syntax;

import org.jspecify.annotations.NullMarked;
