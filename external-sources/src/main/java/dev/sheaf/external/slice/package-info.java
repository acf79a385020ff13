/// The part of a columnar file that one thread reads, whatever its format.
@NullMarked
package dev.sheaf.external.slice;

import org.jspecify.annotations.NullMarked;
