/// A tablet's unflushed rows, in memory that only grows, so that a version is a row count.
@NullMarked
package dev.sheaf.store.buffer;

import org.jspecify.annotations.NullMarked;
