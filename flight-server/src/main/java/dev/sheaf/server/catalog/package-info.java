/// All mutable state as one immutable value, the log entries that change it, and the bytes of both.
@NullMarked
package dev.sheaf.server.catalog;

import org.jspecify.annotations.NullMarked;
