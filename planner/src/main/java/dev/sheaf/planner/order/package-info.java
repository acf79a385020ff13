/// Chooses the order of joins by cost.
@NullMarked
package dev.sheaf.planner.order;

import org.jspecify.annotations.NullMarked;
