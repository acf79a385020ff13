/// Guesses at the rows and the cost of each operator. No answer rests on them.
@NullMarked
package dev.sheaf.planner.estimate;

import org.jspecify.annotations.NullMarked;
