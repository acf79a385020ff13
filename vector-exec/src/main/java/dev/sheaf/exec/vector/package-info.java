/// Batches and vectors: flat, constant or dictionary views of off-heap memory.
@NullMarked
package dev.sheaf.exec.vector;

import org.jspecify.annotations.NullMarked;
