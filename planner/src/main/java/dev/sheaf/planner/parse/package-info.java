/// From text to syntax, by way of the ANTLR grammar, within limits on size and depth.
@NullMarked
package dev.sheaf.planner.parse;

import org.jspecify.annotations.NullMarked;
