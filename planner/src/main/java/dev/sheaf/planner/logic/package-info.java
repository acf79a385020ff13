/// What is certain of a plan's rows, such as equal columns and unique keys, for rules to rely on.
@NullMarked
package dev.sheaf.planner.logic;

import org.jspecify.annotations.NullMarked;
