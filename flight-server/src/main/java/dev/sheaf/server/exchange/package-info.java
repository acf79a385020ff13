/// Carries the work and the rows of a query between nodes.
@NullMarked
package dev.sheaf.server.exchange;

import org.jspecify.annotations.NullMarked;
