/// Window functions and their frames, over partitions of any size.
@NullMarked
package dev.sheaf.exec.window;

import org.jspecify.annotations.NullMarked;
