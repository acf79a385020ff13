/// Passes batches between threads and between nodes, in order where that is asked for.
@NullMarked
package dev.sheaf.exec.exchange;

import org.jspecify.annotations.NullMarked;
