/// The path of a write's rows: they are routed to tablets, buffered, sorted and encoded as
/// segments.
@NullMarked
package dev.sheaf.server.load;

import org.jspecify.annotations.NullMarked;
