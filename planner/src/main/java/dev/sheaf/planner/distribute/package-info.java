/// Cuts a plan into fragments, and spreads them over the nodes of a cluster.
@NullMarked
package dev.sheaf.planner.distribute;

import org.jspecify.annotations.NullMarked;
