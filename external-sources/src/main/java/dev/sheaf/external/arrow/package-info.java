/// Reads Arrow IPC files and streams.
@NullMarked
package dev.sheaf.external.arrow;

import org.jspecify.annotations.NullMarked;
