/// What a materialized view stores, the plans that keep that, and the rewrite that reads it.
@NullMarked
package dev.sheaf.planner.view;

import org.jspecify.annotations.NullMarked;
