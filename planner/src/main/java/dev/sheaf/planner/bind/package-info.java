/// Gives names their meaning and expressions their types, checks rights, and makes the first plan.
@NullMarked
package dev.sheaf.planner.bind;

import org.jspecify.annotations.NullMarked;
