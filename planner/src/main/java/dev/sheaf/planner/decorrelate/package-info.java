/// Turns subqueries that read their enclosing query into joins.
@NullMarked
package dev.sheaf.planner.decorrelate;

import org.jspecify.annotations.NullMarked;
