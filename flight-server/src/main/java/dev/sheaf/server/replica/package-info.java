/// Copies segments to their replicas as they are written, and repairs and balances them afterwards.
@NullMarked
package dev.sheaf.server.replica;

import org.jspecify.annotations.NullMarked;
