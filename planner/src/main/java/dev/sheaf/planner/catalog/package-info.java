/// The definitions of tables, views and rights, and the interfaces through which planning sees a
/// node.
@NullMarked
package dev.sheaf.planner.catalog;

import org.jspecify.annotations.NullMarked;
