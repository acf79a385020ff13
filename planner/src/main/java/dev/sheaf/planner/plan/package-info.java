/// Plans, fragments and bound statements, as immutable records.
@NullMarked
package dev.sheaf.planner.plan;

import org.jspecify.annotations.NullMarked;
