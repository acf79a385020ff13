/// Segment files: writing them, opening them, and the folder that holds them.
@NullMarked
package dev.sheaf.store.segment;

import org.jspecify.annotations.NullMarked;
