/// Sheaf and its peers behind one interface, each started with the same limits.
@NullMarked
package dev.sheaf.perf.engine;

import org.jspecify.annotations.NullMarked;
